// The caller's options and columns, as core/ takes them.
#include <fmt/format.h>

#include "core/base/check.h"
#include "core/io/graph_file.h"
#include "core/io/table_options.h"
#include "state.h"

namespace boltzlab {

ReadOptions ReadOptionsOf(const Data::Options& options) {
  TableOptions table{.columns = options.columns,
                     .drop = options.drop,
                     .threshold = options.thresholds,
                     .na = options.na,
                     .skip = options.skip,
                     .transpose = options.transpose,
                     .one = options.one,
                     .zero = options.zero,
                     .header_rows = options.header_rows,
                     .weights = options.weights,
                     .cluster = options.cluster};
  if (options.threshold) table.threshold.push_back(fmt::format("{}", *options.threshold));
  table.missing = options.missing.value_or(table.missing);
  table.header = options.header.value_or(table.header);
  table.blank = options.blank.value_or(table.blank);
  if (!options.paired.empty() && (options.by.empty() || options.by == options.paired)) {
    throw InputError({.code = "bad-input",
                      .option = "paired",
                      .message = "needs another column that names the groups",
                      .remedies = {{"by"}}});
  }
  for (const std::string& column : {options.by, options.paired}) {
    if (!column.empty()) table.label_columns.push_back(column);
  }
  ReadOptions parsed = Parsed(table);
  if (options.keep_blank_rows && parsed.drop_incomplete) {
    throw InputError({.code = "bad-input",
                      .option = "missing",
                      .message = "cannot drop rows where the result has a row for each"});
  }
  parsed.keep_blank_rows = options.keep_blank_rows;
  parsed.may_lack = options.may_lack;
  parsed.partial = options.partial;
  return parsed;
}

Frame FrameOf(const std::vector<Data::Column>& columns, size_t rows) {
  Frame frame{.rows = rows};
  for (const Data::Column& column : columns) {
    Require(rows == 0 || std::visit([](auto* cells) { return cells != nullptr; }, column.cells),
            "Data::Column '{}' has no cells", column.name);
    frame.columns.push_back(
        {column.name, column.cells, column.stride, column.labels, column.categorical});
    for (const auto& [low, high] : column.missing)
      frame.columns.back().missing.push_back({low, high});
  }
  return frame;
}

FitOptions FitOptionsOf(const Model::Options& given, std::span<const Variable> variables) {
  FitOptions options{.select = given.select,
                     .hidden = given.hidden,
                     .learner = given.learner,
                     .l2 = given.l2,
                     .alpha = given.alpha,
                     .refit = given.refit,
                     .rate = given.rate,
                     .epochs = given.epochs,
                     .bootstrap = given.bootstrap,
                     .seed = given.seed};
  options.gamma = given.gamma.value_or(options.gamma);
  options.rule = given.rule.value_or(options.rule);
  options.folds = given.folds.value_or(options.folds);
  options.candidates = given.candidates.value_or(options.candidates);
  options.batch = given.batch.value_or(options.batch);
  options.layers.assign(given.layers.begin(), given.layers.end());
  options.tune = given.tune;
  options.budget = given.budget;
  if (given.graph) options.graph = EdgesNamed(*given.graph, variables);
  return options;
}

InferenceOptions InferenceOptionsOf(const Model::Inference& given) {
  InferenceOptions options{.seed = given.seed};
  options.precision = given.precision.value_or(options.precision);
  options.method = given.method.value_or(options.method);
  return options;
}

Controls ControlsOf(const Model::Control& control) {
  Controls controls{.threads = control.threads, .should_stop = control.should_stop};
  if (control.on_progress) {
    controls.on_progress = [show = control.on_progress](const StageProgress& progress) {
      show({std::string(progress.stage), progress.share, progress.elapsed_s});
    };
  }
  return controls;
}

}  // namespace boltzlab
