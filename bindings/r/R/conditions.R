# The library's diagnostics, as R's conditions, and its progress.

as_condition <- function(diagnostic, kind) {
  code <- diagnostic$code
  structure(
    list(message = diagnostic$message, call = NULL, code = code, arguments = diagnostic$arguments),
    class = c(paste0("boltzlab_", unique(c(chartr("-", "_", code), kind))), kind, "condition")
  )
}

refuse <- function(argument, ...) {
  text <- paste0("`", argument, "` ", ...)
  stop(as_condition(list(code = "bad-option", message = text, arguments = argument), "error"))
}

caution <- function(code, ...) {
  diagnostic <- list(code = code, message = paste0(...), arguments = character())
  warning(as_condition(diagnostic, "warning"))
}

# What a function of src/calls.cc has answered, once its error or its warnings have been raised.
raised <- function(answer) {
  if (!is.null(answer$failure)) stop(as_condition(answer$failure, "error"))
  for (diagnostic in answer$diagnostics) {
    if (diagnostic$warning) warning(as_condition(diagnostic, "warning"))
  }
  answer
}

as_notes <- function(diagnostics) {
  member <- function(name, type) vapply(diagnostics, `[[`, type, name)
  data.frame(code = member("code", ""), warning = member("warning", NA),
             message = member("message", ""))
}

# The same for long work, which gets a line of progress once it has taken a second.
watched <- function(work, ..., verbose = NULL) {
  wanted <- isTRUE(c(verbose, getOption("boltzlab.progress", interactive()))[1])
  start <- proc.time()[["elapsed"]]
  shown <- ""
  write_line <- function(line) {
    if (line == shown) return()
    message("\r", formatC(line, width = -nchar(shown)), if (line == "") "\r", appendLF = FALSE)
    shown <<- line
  }
  show <- function(stage, share) {
    if (wanted && nzchar(stage) && proc.time()[["elapsed"]] - start >= 1) {
      write_line(sprintf("%s: %.0f%%", stage, floor(100 * share)))
    }
  }
  raised(tryCatch(work(..., show), finally = write_line("")))
}
