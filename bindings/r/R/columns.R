# Describes the columns of a data frame or matrix to the library, which reads them where they are,
# and by its rules for a file.

# haven's columns are known by their attributes, so haven need not be there.
labelled_column <- function(x) {
  labels <- attr(x, "labels", exact = TRUE)
  labels <- labels[!is.na(labels)]
  declared <- attr(x, "na_values", exact = TRUE)
  range <- attr(x, "na_range", exact = TRUE)
  if (is.character(x)) {
    x <- as.character(unclass(x))
    if (length(range) == 2) declared <- c(declared, x[x >= range[1] & x <= range[2]])
    x[x %in% declared & !is.na(x)] <- "NA"  # Missing, even where an empty cell is 0.
    known <- x %in% labels
    x[known] <- names(labels)[match(x[known], labels)]
    return(text_column(x))
  }
  list(cells = x, codes = as.double(labels), labels = as_utf8(names(labels)),
       lows = as.double(c(declared, range[1])), highs = as.double(c(declared, range[2])))
}

factor_column <- function(codes, levels) {
  known <- which(!is.na(levels))
  list(cells = codes, codes = known, labels = as_utf8(levels[known]), categorical = TRUE)
}

# The intervals of cut() have an order even where the factor has none.
levelled_column <- function(x) {
  if (nlevels(x) > 2) x <- droplevels(x)
  column <- factor_column(x, levels(x))
  ordered <- is.ordered(x) || all(grepl("^[[(].+,.+[])]$", levels(x), useBytes = TRUE))
  c(column, list(order = if (ordered) column$labels))
}

text_column <- function(x) {
  levels <- unique(x)
  factor_column(match(x, levels), levels)
}

plain_column <- function(x) {
  if (is.logical(x)) {
    return(list(cells = x, codes = 0:1, labels = c("FALSE", "TRUE"), categorical = TRUE))
  }
  if (is.raw(x)) return(list(cells = as.integer(x)))
  if (!is.numeric(x)) return(text_column(as.character(x)))
  list(cells = if (is.object(x)) as.double(x) else x)  # The bits of an integer64 are no double.
}

frame_column <- function(x, name, argument) {
  if (inherits(x, "POSIXlt")) x <- as.character(x)
  if (!is.atomic(x) || length(x) != NROW(x)) {
    refuse(argument, "has a column '", name, "' that is a list or a table, and not a vector")
  }
  if (is.factor(x)) return(levelled_column(x))
  if (inherits(x, "haven_labelled")) labelled_column(x) else plain_column(x)
}

# Columns without names are a model's `variables`, in their order.
column_names <- function(data, variables) {
  names <- if (is.null(colnames(data))) character(ncol(data)) else as_utf8(colnames(data))
  names[is.na(names)] <- ""
  if (any(names != "") || is.null(variables)) return(names)
  if (length(names) == length(variables)) return(variables)
  numbered <- paste0("V", seq_along(names))  # The fit may have left some out.
  if (all(variables %in% numbered)) numbered else names
}

columns_of <- function(data, argument, variables) {
  if (!is.data.frame(data) && !(is.matrix(data) && is.atomic(data))) {
    refuse(argument, "must be a data frame or a matrix, and is of class ", class(data)[1])
  }
  if (nrow(data) == 0) refuse(argument, "has no rows")
  if (ncol(data) == 0) refuse(argument, "has no columns")
  names <- column_names(data, variables)
  if (is.data.frame(data)) {
    columns <- Map(frame_column, as.list(data), names, argument)
  } else if (is.numeric(data) || is.logical(data)) {
    whole <- plain_column(data)
    columns <- lapply(nrow(data) * (seq_along(names) - 1), function(at) c(whole, offset = at))
  } else {
    columns <- lapply(seq_along(names), function(j) plain_column(data[, j]))
  }
  Map(c, columns, name = names)
}

# The `data` and the `options` of a call. `weights`, `cluster`, `by` and `paired` each name a
# column, or are added as one.
table_of <- function(data, options, argument, variables = NULL) {
  columns <- columns_of(data, argument, variables)
  for (role in c("weights", "cluster", "by", "paired")) {
    value <- options[[role]]
    if (is.null(value) || (is.character(value) && length(value) == 1)) next
    if (!is.atomic(value) || length(value) != nrow(data)) {
      refuse(role, "must name a column, or have a value for each of the ", nrow(data), " rows")
    }
    options[[role]] <- paste0("(", role, ")")
    columns <- c(columns, list(c(frame_column(value, role, role), name = options[[role]])))
  }
  borrowed <- lapply(unname(columns), function(column) {
    column$cells <- structure(list(column$cells, sum(column$offset)), class = "boltzlab_cells")
    column
  })
  list(data = list(rows = nrow(data), columns = borrowed), options = options)
}
