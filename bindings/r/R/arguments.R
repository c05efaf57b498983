# Checks the types of arguments, and puts them as src/from_r.cc takes them. The library has their
# defaults and ranges.

# Text that is not valid in its own encoding keeps its bytes, which the library reads as a file's.
as_utf8 <- function(x) {
  x <- as.character(x)
  native <- Encoding(x) == "unknown"
  x[!native] <- enc2utf8(x[!native])
  converted <- iconv(x[native], "", "UTF-8")
  x[native][!is.na(converted)] <- converted[!is.na(converted)]
  x
}

# Without the spaces around them, as the library names columns.
as_names <- function(x) {
  trimmed <- gsub("^[ \t\r\n]+|[ \t\r\n]+$", "", as_utf8(x), useBytes = TRUE)
  if (length(trimmed) > 0) Encoding(trimmed) <- ifelse(validUTF8(trimmed), "UTF-8", "unknown")
  trimmed
}

is_single <- function(x) is.atomic(x) && length(x) == 1 && !is.na(x)

as_word <- function(x, name) {
  if (!is_single(x) || !is.character(x) || x == "") refuse(name, "must be one string, not empty")
  as_utf8(x)
}

as_flag <- function(x, name) {
  if (!is_single(x) || !is.logical(x)) refuse(name, "must be TRUE or FALSE")
  x
}

as_number <- function(x, name) {
  if (!is_single(x) || !is.numeric(x) || !is.finite(x)) refuse(name, "must be one finite number")
  as.double(x)
}

as_count <- function(x, name, low = 0, high = 2^53) {
  x <- as_number(x, name)
  if (x != round(x) || x < low || x > high) {
    refuse(name, sprintf("must be a whole number from %.0f to %.0f", low, high))
  }
  x
}

as_counts <- function(x, name) {
  if (!is.numeric(x) || length(x) == 0) refuse(name, "must be a vector of whole numbers")
  vapply(x, as_count, 0, name)
}

# Unlike as.character(), it loses no digit of a number.
as_values <- function(x, name) {
  single <- function(value) {
    if (!is_single(value)) refuse(name, "must be a vector of values, without NA")
    text <- as.character(value)
    if (is.numeric(value) && as.double(text) != value) sprintf("%.17g", value) else text
  }
  as_utf8(vapply(if (is.atomic(x) || is.list(x)) as.list(x) else list(x), single, ""))
}

as_variables <- function(x, name) {
  if (length(x) == 0) refuse(name, "is empty")
  as_names(as_values(x, name))
}

# VALUE for every column, and NAME=VALUE for one. A list may have several values for a name.
as_assignments <- function(x, name) {
  if (is.list(x) && all(vapply(x, is.atomic, NA))) {
    x <- stats::setNames(do.call(c, lapply(unname(x), as.list)), rep(names(x), lengths(x)))
  }
  columns <- as_names(names(x))
  paste0(columns, ifelse(nzchar(columns), "=", ""), as_values(x, name))
}

as_thresholds <- function(x, name) {
  assignments <- as_assignments(x, name)
  if (anyDuplicated(if (is.null(names(x))) character(length(x)) else names(x))) {
    refuse(name, "takes one number for all columns and one for each named column, as in ",
           "c(3, age = 65)")
  }
  assignments
}

as_blank <- function(x, name) as_word(as_values(x, name), name)

as_given <- function(x, name) {
  values <- as_values(x, name)
  variables <- as_names(names(x))
  if (sum(nzchar(unique(variables))) != length(values)) {
    refuse(name, "must name each of its variables once, as in list(worry = 1)")
  }
  list(variables, values)
}

converters <- list(
  select = as_word, learner = as_word, rule = as_word, missing = as_word, weight_kind = as_word,
  refit = as_flag, coded = as_flag, labels = as_flag, verbose = as_flag,
  l2 = as_number, alpha = as_number, gamma = as_number, rate = as_number, precision = as_number,
  hidden = as_count, folds = as_count, candidates = as_count, epochs = as_count, batch = as_count,
  bootstrap = as_count, subsamples = as_count, permutations = as_count, seed = as_count,
  threads = as_count, layers = as_counts, tune = as_flag, budget = as_number,
  threshold = as_thresholds, one = as_assignments, zero = as_assignments,
  na = as_assignments, target = as_variables, columns = as_variables, drop = as_variables,
  null = as_word, method = as_word, blank = as_blank, given = as_given
)

# Arguments that depend on the data pass as they are. Without a seed, R's generator draws one.
as_options <- function(arguments) {
  options <- Filter(Negate(is.null), arguments)
  for (name in intersect(names(options), names(converters))) {
    options[[name]] <- converters[[name]](options[[name]], name)
  }
  if ("seed" %in% names(arguments) && is.null(arguments[["seed"]])) {
    options$seed <- as.double(sample.int(.Machine$integer.max, 1))
  }
  options
}

# A method must take `...`, where a misspelt argument would vanish.
check_dots <- function(dots, known = character()) {
  given <- if (is.null(names(dots))) character(length(dots)) else names(dots)
  if (!all(nzchar(given))) refuse("...", "has an argument without a name")
  for (name in setdiff(given, known)) refuse(name, "is not an argument of this function")
  for (name in given[duplicated(given)]) refuse(name, "is given twice")
}

check_model <- function(model) {
  if (!inherits(model, "boltz_fit")) refuse("model", "must come from boltz_fit() or boltz_load()")
}

as_path <- function(file) {
  as_word(file, "file")
  if (file == "-") "./-" else enc2native(path.expand(file))  # Not standard input.
}

# The names at the two ends of each edge.
as_graph <- function(graph, variables) {
  if (is.matrix(graph) && !is.character(graph)) return(adjacent_pairs(graph, variables))
  if (length(dim(graph)) != 2 || ncol(graph) < 2) {
    refuse("graph", "must be an adjacency matrix, or a table whose first two columns hold names")
  }
  lapply(as.data.frame(graph)[1:2], function(ends) as_names(as_values(ends, "graph")))
}

adjacent_pairs <- function(graph, variables) {
  if (!mode(graph) %in% c("numeric", "logical") || anyNA(graph) || nrow(graph) != ncol(graph)) {
    refuse("graph", "must be a square matrix of numbers without NA, or hold pairs of names")
  }
  ends <- unique(lapply(Filter(Negate(is.null), dimnames(graph)), as_names))
  if (length(ends) > 1) refuse("graph", "must have the same names for its rows and its columns")
  if (length(ends) == 0 && nrow(graph) != length(variables)) {
    refuse("graph", "has no names, and ", nrow(graph), " rows for ", length(variables),
           " variables")
  }
  ends <- c(ends, list(variables))[[1]]
  pairs <- which(upper.tri(graph) & (graph != 0 | t(graph) != 0), arr.ind = TRUE)
  list(ends[pairs[, 1]], ends[pairs[, 2]])
}

# The community of each variable, in their order.
as_communities <- function(communities, variables) {
  if (is.list(communities)) communities <- ungrouped(communities, variables)
  values <- as_values(communities, "communities")
  if (is.null(names(communities))) {
    if (length(values) == length(variables)) return(values)
    refuse("communities", "has ", length(values), " values for ", length(variables), " variables")
  }
  named <- as_names(names(communities))
  for (name in named[duplicated(named)]) refuse("communities", "has '", name, "' twice")
  for (name in setdiff(variables, named)) refuse("communities", "lacks the variable '", name, "'")
  values[match(variables, named)]
}

# From the names or positions of each community's variables, as qgraph takes its groups.
ungrouped <- function(groups, variables) {
  members <- lapply(groups, function(group) {
    if (!is.numeric(group)) return(as_values(group, "communities"))
    variables[vapply(group, as_count, 0, "communities", 1, length(variables))]
  })
  labels <- if (is.null(names(groups))) seq_along(groups) else names(groups)
  stats::setNames(rep(labels, lengths(members)), unlist(members))
}
