# The arguments that are no options of the library: paths, graphs and communities.

# Text that is not valid in its own encoding keeps its bytes, which the library takes for UTF-8.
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

is_name <- function(x) is.character(x) && length(x) == 1 && !is.na(x) && x != ""

as_values <- function(x, name) {
  if (!is.atomic(x) || anyNA(x)) refuse(name, "must be a vector of values, without NA")
  as_utf8(x)
}

check_model <- function(model) {
  if (!inherits(model, "boltz_fit")) refuse("model", "must come from boltz_fit() or boltz_load()")
}

as_path <- function(file) {
  if (!is_name(file)) refuse("file", "must be one string, not empty")
  enc2native(path.expand(file))
}

# The names at the two ends of each edge.
as_graph <- function(graph, variables) {
  if (is.null(graph)) return(NULL)
  if (is.matrix(graph) && !is.character(graph)) return(adjacent_pairs(graph, variables))
  if (length(dim(graph)) != 2 || ncol(graph) < 2) {
    refuse("graph", "must be an adjacency matrix, or a table whose first two columns hold names")
  }
  ends <- as.data.frame(graph)
  list(a = as_values(ends[[1]], "graph"), b = as_values(ends[[2]], "graph"))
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
  list(a = ends[pairs[, 1]], b = ends[pairs[, 2]])
}

# The community of each variable, in their order.
as_communities <- function(communities, variables) {
  if (is.null(communities)) return(NULL)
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
    if (all(group %in% seq_along(variables))) return(variables[group])
    refuse("communities", "must have positions from 1 to ", length(variables))
  })
  labels <- if (is.null(names(groups))) seq_along(groups) else names(groups)
  stats::setNames(rep(labels, lengths(members)), unlist(members))
}
