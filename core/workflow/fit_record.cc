// A fit's options and outcome in its model file, and the options read back from there.
#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "core/base/text.h"
#include "core/data/clusters.h"
#include "core/data/row_weights.h"
#include "core/select/selector.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/fit_outcome.h"

namespace boltzlab {
namespace {

template <class Value>
RecordedValue Recorded(const Value& value) {
  return value;
}
template <class Number>
RecordedValue Recorded(const std::optional<Number>& number) {
  return number ? RecordedValue(*number) : RecordedValue();
}
RecordedValue Recorded(const std::string& text) { return text.empty() ? RecordedValue() : text; }
RecordedValue Recorded(const std::vector<std::string>& list) { return Join(list, ","); }
RecordedValue Recorded(std::vector<uint64_t> list) { return Recorded(ValueText(&list)); }

template <class Value>
void Restore(const RecordedValue& recorded, Value* target) {
  if (const auto* value = std::get_if<Value>(&recorded)) *target = *value;
}
template <class Number>
void Restore(const RecordedValue& recorded, std::optional<Number>* target) {
  if (const auto* value = std::get_if<Number>(&recorded)) *target = *value;
}
void Restore(const RecordedValue& /*recorded*/, std::vector<std::string>* /*target*/) {}
void Restore(const RecordedValue& recorded, std::vector<uint64_t>* target) {
  const auto* text = std::get_if<std::string>(&recorded);
  if (text == nullptr) return;
  for (const std::string& part : Split(*text, ','))
    target->push_back(std::strtoull(part.c_str(), nullptr, 10));
}

bool Records(const FitRecord& record, const std::string& key, const RecordedValue& value) {
  const auto found = record.outcome.find(key);
  return found != record.outcome.end() && found->second == value;
}

void RecordTuning(const Tuning& tuning, RecordedValues& outcome) {
  outcome["selector"] = std::string("tuned");
  outcome["tune_budget"] = tuning.budget;
  outcome["tune_spent"] = tuning.spent;
  outcome["validation_rows"] = uint64_t{tuning.validation_rows};
  outcome["validation_held_out"] = tuning.held_out;
  for (size_t k = 0; k < tuning.trials.size(); ++k) {
    const TuningTrial& trial = tuning.trials[k];
    const std::string text =
        fmt::format("{} {}={:.4f}", trial.settings, trial.verified ? "loglik" : "unverified_loglik",
                    trial.likelihood);
    outcome[fmt::format("tune_trial_{:02}", k + 1)] = text;
    if (k == tuning.best) outcome["tune_chosen"] = text;
  }
}

}  // namespace

FitRecord RecordOf(const Learned& fit, FitOptions options, const Observations& data,
                   const Tuning& tuning) {
  FitRecord record{BOLTZLAB_VERSION};
  for (const Option& option : Declare(options)) {
    record.options[option.name] =
        std::visit([](const auto* value) { return Recorded(*value); }, option.target);
  }
  RecordedValues& outcome = record.outcome;
  const Observations known = data.WithoutBlankRows();
  outcome["rows"] = uint64_t{known.rows()};
  if (known.weighted()) {
    outcome["weights"] = std::string("survey");
    outcome["effective_rows"] = EffectiveRows(known);
  }
  if (known.clustered()) outcome["clusters"] = uint64_t{Clusters(known).size()};
  outcome["selector"] = std::string(SelectorFor(options).name);
  if (const std::optional<DensityChoice>& choice = options.density) {
    outcome["density"] = std::string(choice->dense ? "dense" : "sparse");
    if (choice->gain) {
      outcome["dense_gain"] = *choice->gain;
      outcome["dense_gain_error"] = choice->gain_error;
    }
  }
  if (fit.learner != nullptr) {
    outcome["learner"] = std::string(fit.learner->name);
    outcome["l2"] = fit.l2;
    if (fit.hidden_threshold > 0) outcome["hidden_threshold"] = fit.hidden_threshold;
    if (fit.edge_penalty) {
      outcome["edge_l2"] = fit.edge_penalty->l2;
      outcome["edge_threshold"] = fit.edge_penalty->threshold;
    }
  }
  if (options.validation) outcome["validation_rows"] = uint64_t{options.validation->rows()};
  if (StoppedEarly(fit, options)) outcome["steps"] = uint64_t{fit.summary.iterations};
  if (options.start) outcome["continued"] = true;
  if (options.tune) RecordTuning(tuning, outcome);
  const std::optional<MomentCheck>& check = fit.summary.check;
  if (check && check->undecided) outcome["check"] = std::string("unchecked");
  if (check && !check->undecided) {
    outcome["moments_exact"] = check->exact;
    outcome["moments_rms"] = check->errors.rms;
    outcome["moments_worst"] = check->errors.worst;
    outcome["moments_limit"] = check->errors.limit;
    outcome["beyond_row_sums"] = check->beyond_row_sums;
    outcome["missed_share"] = check->missed.share;
    outcome["row_sum_sd_data"] = check->missed.data_spread;
    outcome["row_sum_sd_model"] = check->missed.model_spread;
  }
  return record;
}

std::string VerdictOf(const NamedModel& model) {
  if (model.fit && model.fit->converged) return "passed";
  return model.fit && model.fit->outcome.contains("moments_rms") ? "failed" : "unchecked";
}

FitOptions RecordedOptions(const FitRecord& record, const BoltzmannMachine& machine) {
  FitOptions options;
  for (const Option& option : Declare(options)) {
    if (const auto found = record.options.find(option.name); found != record.options.end())
      std::visit([&](auto* target) { Restore(found->second, target); }, option.target);
  }
  if (Records(record, "selector", std::string("given"))) options.graph = machine.edges();
  if (Records(record, "selector", std::string("l1-ebic")) && options.select.empty())
    options.refit = true;
  if (Records(record, "selector", std::string("auto"))) {
    options.density = {.dense = Records(record, "density", std::string("dense")),
                       .hidden = machine.hidden()};
    if (const auto l2 = record.outcome.find("l2"); l2 != record.outcome.end())
      Restore(l2->second, &options.density->l2);
  }
  return options;
}

}  // namespace boltzlab
