# Base graphics without transparency, which every device can draw.

plot.boltz_fit <- function(x, layout = NULL, communities = x$communities, main = NULL, ...,
                           type = "network", image_shape = NULL) {
  if (!is_name(type) || !type %in% c("network", "weights", "curve", "filters", "samples")) {
    refuse("type", "must be \"network\", \"weights\", \"curve\", \"filters\" or \"samples\"")
  }
  if (type == "weights") return(draw_weights(x, main, ...))
  if (type == "curve") return(draw_curve(x$curve, main, ...))
  if (type != "network") return(draw_images(x, type, image_shape, main, ...))
  layout <- as_layout(layout, x)
  draw_network(x, layout, communities, max(0, abs(links_of(x)$weight)), main, ...)
  invisible(layout)
}

plot.boltz_comparison <- function(x, layout = NULL, ...) {
  links <- lapply(x$models, links_of)
  layout <- as_layout(layout, x$models[[which.max(vapply(links, nrow, 0))]])
  largest <- max(0, abs(unlist(lapply(links, `[[`, "weight"))))
  old <- graphics::par(mfrow = rev(grDevices::n2mfrow(length(x$models))))
  on.exit(graphics::par(old))
  for (i in seq_along(x$models)) {
    draw_network(x$models[[i]], layout, x$models[[i]]$communities, largest, names(x$models)[i], ...)
  }
  invisible(layout)
}

plot.boltz_stability <- function(x, xlab = "Share of rows dropped",
                                 ylab = "Correlation with all rows", ylim = c(-1, 1), ...) {
  indices <- split(x$levels, factor(x$levels$index, unique(x$levels$index)))
  colours <- grDevices::hcl.colors(length(indices), "Dark 3")
  plot(x$levels$dropped, x$levels$mean, type = "n", xlab = xlab, ylab = ylab, ylim = ylim, ...)
  graphics::abline(h = 0.7, col = "grey")
  for (i in seq_along(indices)) {
    graphics::matlines(indices[[i]]$dropped, indices[[i]][c("mean", "low", "high")],
                       type = c("o", "l", "l"), lty = c(1, 3, 3), pch = i, col = colours[i])
  }
  graphics::legend("bottomleft", names(indices), col = colours, pch = seq_along(indices), lty = 1,
                   bty = "n")
  invisible(x)
}

draw_curve <- function(curve, main, ...) {
  if (NROW(curve) == 0) refuse("type", "needs a model that was fitted with `curve = TRUE`")
  means <- Filter(function(column) !anyNA(column), curve[c("training", "validation")])
  graphics::matplot(curve$step, means, type = "o", pch = 1:2, xlab = "Step",
                    ylab = "Log-likelihood, nats a row", main = main, ...)
  graphics::legend("bottomright", names(means), col = 1:2, lty = 1:2, pch = 1:2, bty = "n")
  invisible(curve)
}

draw_weights <- function(model, main, ...) {
  links <- links_of(model)
  units <- c(shown_names(model), names(model$hidden$thresholds))
  weights <- matrix(0, length(units), length(units), dimnames = list(units, units))
  weights[cbind(c(links$a, links$b), c(links$b, links$a))] <- links$weight
  largest <- max(abs(weights))
  at <- seq_along(units)
  edges <- c(0, at) + 0.5
  graphics::image(edges, edges, weights, zlim = c(-1, 1) * largest, ylim = rev(range(edges)),
                  col = grDevices::hcl.colors(101, "Blue-Red 3", rev = TRUE), axes = FALSE,
                  ann = FALSE)
  for (side in 1:2) graphics::axis(side, at, units, tick = FALSE, las = 2, cex.axis = 0.7)
  graphics::mtext(sprintf("Weights from %.3g (red) to %.3g (blue)", -largest, largest), cex = 0.8)
  graphics::title(main, ...)
  invisible(weights)
}

as_image_shape <- function(shape, pixels) {
  if (is.null(shape)) shape <- if (sqrt(pixels) %% 1 == 0) rep(sqrt(pixels), 2) else c(1, pixels)
  if (!is.numeric(shape) || length(shape) != 2 || !isTRUE(prod(shape) == pixels) ||
        !all(shape %in% seq_len(pixels))) {
    refuse("image_shape", "must be a height and a width whose product is ", pixels)
  }
  shape
}

# Each filter has its own scale, on which grey is 0.
filters_of <- function(model) {
  weights <- model$hidden$weights
  weights <- weights[, utils::head(which(colSums(weights != 0) > 0), 100), drop = FALSE]
  if (ncol(weights) == 0) refuse("type", "needs a model with hidden units")
  0.5 + sweep(weights, 2, 2 * apply(abs(weights), 2, max), "/")
}

# The variables are the pixels, line by line.
draw_images <- function(model, type, shape, main, ...) {
  shape <- as_image_shape(shape, length(model$thresholds))
  images <- if (type == "samples") t(simulate(model, 100, labels = FALSE)) else filters_of(model)
  columns <- ceiling(sqrt(ncol(images) * shape[1] / shape[2]))
  left <- (seq_len(ncol(images)) - 1) %% columns * (shape[2] + 1)
  top <- -((seq_len(ncol(images)) - 1) %/% columns) * (shape[1] + 1)
  old <- graphics::par(mar = c(0, 0, if (is.null(main)) 0 else 2, 0))
  on.exit(graphics::par(old))
  graphics::plot.new()
  graphics::plot.window(c(0, max(left) + shape[2]), c(min(top) - shape[1], 0), asp = 1)
  for (k in seq_along(left)) {
    graphics::rasterImage(matrix(images[, k], shape[1], byrow = TRUE), left[k], top[k] - shape[1],
                          left[k] + shape[2], top[k], interpolate = FALSE)
  }
  graphics::title(main, ...)
  invisible(images)
}

units_of <- function(model) c(names(model$thresholds), names(model$hidden$thresholds))

# Every edge, between positions in units_of(), the weakest first.
links_of <- function(model) {
  variables <- names(model$thresholds)
  among <- function(edges, units, before) {
    data.frame(a = before + match(edges$a, units), b = before + match(edges$b, units),
               weight = edges$weight)
  }
  between <- model$hidden$weights
  links <- rbind(
    among(model$edges, variables, 0),
    data.frame(a = c(row(between)), b = length(variables) + c(col(between)), weight = c(between)),
    among(model$hidden$edges, names(model$hidden$thresholds), length(variables))
  )
  links <- links[links$weight != 0, ]
  links[order(abs(links$weight)), ]
}

as_layout <- function(layout, model) {
  units <- units_of(model)
  if (is.null(layout)) {
    layout <- matrix(call_library("layout", model = model$json)$places, ncol = 2, byrow = TRUE)
  }
  if (!identical(dim(layout), c(length(units), 2L)) || !is.numeric(layout) ||
        !all(is.finite(layout))) {
    refuse("layout", "must be a matrix of numbers with 2 columns and ", length(units), " rows")
  }
  if (setequal(rownames(layout), units)) layout <- layout[units, , drop = FALSE]
  structure(layout, dimnames = list(units, c("x", "y")))
}

# An edge of the weight `largest` is the widest.
draw_network <- function(model, layout, communities, largest, main, ...) {
  variables <- names(model$thresholds)
  hidden <- seq_len(nrow(layout)) > length(variables)
  fill <- ifelse(hidden, "grey80", "white")
  if (!is.null(communities)) {
    groups <- factor(as_communities(communities, variables))
    colours <- grDevices::hcl.colors(nlevels(groups), "Set 3")
    fill[!hidden] <- colours[groups]
  }
  old <- graphics::par(mar = c(0, 0, if (is.null(main)) 0 else 2, 0))
  on.exit(graphics::par(old))
  graphics::plot.new()
  graphics::plot.window(grDevices::extendrange(layout[, 1], f = 0.1),
                        grDevices::extendrange(layout[, 2], f = 0.1), asp = 1)
  links <- links_of(model)
  share <- abs(links$weight) / largest
  graphics::segments(layout[links$a, 1], layout[links$a, 2], layout[links$b, 1], layout[links$b, 2],
                     col = grDevices::hcl(ifelse(links$weight > 0, 250, 20), 25 + 50 * share,
                                          80 - 40 * share),
                     lty = ifelse(links$weight > 0, 1, 2), lwd = 0.5 + 4.5 * share)
  size <- min(2.5, 12 / sqrt(nrow(layout)))
  graphics::points(layout, pch = ifelse(hidden, 22, 21), bg = fill, cex = size)
  if (length(variables) <= 100) {
    graphics::text(layout[!hidden, , drop = FALSE], shown_names(model), pos = 3,
                   offset = 0.3 * size, cex = min(0.9, 0.5 * size), xpd = NA)
  }
  if (!is.null(communities)) {
    graphics::legend("bottomright", levels(groups), pch = 21, pt.bg = colours, pt.cex = 1.5,
                     cex = 0.8, bty = "n")
  }
  graphics::title(main, ...)
}
