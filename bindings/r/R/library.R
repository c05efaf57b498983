# The one way into the library, which api/call.h describes. It has the options' types, defaults and
# ranges. Its diagnostics become R's conditions.

# Runs an operation, and raises its warnings and its error. `...` are its other inputs.
call_library <- function(operation, options = list(), ..., verbose = NULL) {
  inputs <- list(options = as_option(options), ...)
  answer <- watched(function(show) .Call(native_call, operation, inputs, show), verbose)
  for (diagnostic in answer$diagnostics) {
    if (diagnostic$warning) warning(as_condition(diagnostic, "warning"))
  }
  if (!is.null(answer$failure)) stop(as_condition(answer$failure, "error"))
  answer
}

# With text, factors and names as UTF-8.
as_option <- function(x) {
  labels <- names(x)
  if (is.list(x)) x <- lapply(x, as_option)
  if (is.character(x) || is.factor(x)) x <- as_utf8(x)
  if (!is.null(labels)) names(x) <- as_utf8(labels)
  x
}

# Without a seed, R's generator draws one.
as_seed <- function(seed) if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed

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

as_notes <- function(diagnostics) {
  member <- function(name, type) vapply(diagnostics, `[[`, type, name)
  data.frame(code = member("code", ""), warning = member("warning", NA),
             message = member("message", ""))
}

# Long work gets a line of progress once it has taken a second.
watched <- function(work, verbose) {
  if (!is.null(verbose) && !isTRUE(verbose) && !isFALSE(verbose)) {
    refuse("verbose", "must be TRUE or FALSE")
  }
  wanted <- isTRUE(c(verbose, getOption("boltzlab.progress", interactive()))[1])
  start <- proc.time()[["elapsed"]]
  shown <- ""
  write_line <- function(line) {
    if (line == shown) return()
    message("\r", formatC(line, width = -nchar(shown)), if (line == "") "\r", appendLF = FALSE)
    shown <<- line
  }
  show <- function(line) if (wanted && proc.time()[["elapsed"]] - start >= 1) write_line(line)
  tryCatch(work(show), finally = write_line(""))
}
