// The paragraph that says how a result was made, for the methods section of a paper.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "core/base/text.h"
#include "core/io/value.h"
#include "report/page.h"
#include "report/phrases.h"

namespace boltzlab {
namespace {

struct Citation {
  std::string_view in_text;
  std::string_view in_full;
};

// A paragraph cites a paper by having its `in_text` in brackets.
constexpr auto kCitations = std::to_array<Citation>({
    {"Benjamini & Hochberg, 1995",
     "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A practical and "
     "powerful approach to multiple testing. Journal of the Royal Statistical Society, Series B, "
     "57(1), 289–300."},
    {"Berrett et al., 2020",
     "Berrett, T. B., Wang, Y., Barber, R. F., & Samworth, R. J. (2020). The conditional "
     "permutation test for independence while controlling for confounders. Journal of the Royal "
     "Statistical Society, Series B, 82(1), 175–197."},
    {"Epskamp et al., 2018",
     "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating psychological networks and "
     "their accuracy: A tutorial paper. Behavior Research Methods, 50(1), 195–212."},
    {"Epskamp et al., 2012",
     "Epskamp, S., Cramer, A. O. J., Waldorp, L. J., Schmittmann, V. D., & Borsboom, D. (2012). "
     "qgraph: Network visualizations of relationships in psychometric data. Journal of Statistical "
     "Software, 48(4), 1–18."},
    {"Jones et al., 2021",
     "Jones, P. J., Ma, R., & McNally, R. J. (2021). Bridge centrality: A network approach to "
     "understanding comorbidity. Multivariate Behavioral Research, 56(2), 353–367."},
    {"Robinaugh et al., 2016",
     "Robinaugh, D. J., Millner, A. J., & McNally, R. J. (2016). Identifying highly influential "
     "nodes in the complicated grief network. Journal of Abnormal Psychology, 125(6), 747–757."},
    {"van Borkulo et al., 2014",
     "van Borkulo, C. D., Borsboom, D., Epskamp, S., Blanken, T. F., Boschloo, L., Schoevers, R. "
     "A., & Waldorp, L. J. (2014). A new method for constructing networks from binary data. "
     "Scientific Reports, 4, 5918."},
    {"van Borkulo et al., 2023",
     "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, J. J., Tio, P., Schoevers, R. "
     "A., Borsboom, D., & Waldorp, L. J. (2023). Comparing network structures on three aspects: A "
     "permutation test. Psychological Methods, 28(6), 1273–1285."},
    {"van de Geer et al., 2014",
     "van de Geer, S., Bühlmann, P., Ritov, Y., & Dezeure, R. (2014). On asymptotically optimal "
     "confidence regions and tests for high-dimensional models. The Annals of Statistics, 42(3), "
     "1166–1202."},
    {"Westfall & Young, 1993",
     "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple testing: Examples and "
     "methods for p-value adjustment. Wiley."},
    {"Zhao et al., 2015",
     "Zhao, X., Hou, Y., Song, D., & Li, W. (2015). A confident information first principle for "
     "parametric reduction and model selection of Boltzmann machines. arXiv:1502.01705."},
});

using Models = std::span<const NamedModel* const>;
using Sentences = std::vector<std::string>;

const FitRecord& RecordIn(const NamedModel& model) { return model.fit.value(); }

// Empty if there is none.
std::string Entry(const RecordedValues& values, const std::string& key, int digits = 6) {
  const auto found = values.find(key);
  if (found == values.end()) return "";
  const RecordedValue* value = &found->second;
  if (const auto* text = std::get_if<std::string>(value)) return *text;
  if (const auto* count = std::get_if<uint64_t>(value)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(value))
    return fmt::format("{:.{}g}", *number, digits);
  return "";
}

std::vector<std::string> OutcomeOfEach(Models models, const std::string& key, int digits = 3) {
  std::vector<std::string> values;
  for (const NamedModel* model : models)
    values.push_back(Entry(RecordIn(*model).outcome, key, digits));
  return values;
}

// The same, or just one if all are equal.
std::vector<std::string> Outcomes(Models models, const std::string& key) {
  std::vector<std::string> values = OutcomeOfEach(models, key);
  if (std::ranges::count(values, values[0]) == std::ssize(values)) values.resize(1);
  return values;
}

void DescribeData(const DataTable& data, Models models, Sentences& sentences) {
  const size_t hidden = models[0]->machine.hidden();
  const std::vector<std::string> rows = OutcomeOfEach(models, "rows");
  sentences.push_back(
      fmt::format("{} of {}{}, in 0/1 coding, was fitted to {}{} observations.",
                  hidden > 0 ? "A Boltzmann machine" : "An Ising model",
                  Count(data.variables.size(), "binary variable"),
                  hidden > 0 ? " and " + Count(hidden, "hidden unit") : "",
                  models.size() > 1 ? fmt::format("each of {} groups, of ", models.size()) : "",
                  InWords(rows, rows.size())));
  auto left_out = static_cast<double>(data.cells.rows());
  for (const std::string& fitted : rows) left_out -= ParseNumber(fitted).value_or(left_out);
  if (left_out >= 1) {
    sentences.push_back(fmt::format("This leaves out {} without any known cell{}.",
                                    Count(static_cast<size_t>(left_out), "row"),
                                    models.size() > 1 ? ", or without a place in the groups" : ""));
  }
  bool blank_is_zero = false;
  std::map<double, size_t> thresholds;
  for (const Variable& variable : data.variables) {
    const Coding coding = variable.coding.value_or(Coding());
    if (coding.threshold) ++thresholds[*coding.threshold];
    blank_is_zero = blank_is_zero || coding.zero.empty();
  }
  for (const auto& [threshold, count] : thresholds) {
    sentences.push_back(fmt::format("In {}, a value of {} or more was coded as 1.",
                                    Count(count, "variable"), threshold));
  }
  if (blank_is_zero) sentences.emplace_back("Blank cells were coded as 0.");
  size_t missing = 0;
  size_t cells = 0;
  for (size_t r = 0; r < data.cells.rows(); ++r) {
    if (data.cells.MissingIn(r) == data.cells.columns()) continue;
    missing += data.cells.MissingIn(r);
    cells += data.cells.columns();
  }
  if (missing > 0) {
    sentences.push_back(fmt::format(
        "Missing cells ({}, or {:.3g}%) were taken to be missing at random, and all known cells "
        "were used.",
        missing, 100 * static_cast<double>(missing) / static_cast<double>(cells)));
  } else if (data.cells.complete() &&
             std::ranges::count(data.diagnostics, "missing-cells", &Diagnostic::code) > 0) {
    sentences.emplace_back("Rows with a missing cell had been left out.");
  }
  if (data.cells.weighted()) {
    sentences.push_back(
        fmt::format("Observations had survey weights, with an effective sample size (Kish) of {}.",
                    InWords(OutcomeOfEach(models, "effective_rows", 5), models.size())));
  }
  if (data.cells.clustered()) {
    sentences.push_back(
        fmt::format("Observations came in clusters ({}), which resamples and folds kept whole.",
                    InWords(Outcomes(models, "clusters"), models.size())));
  }
  if (data.cells.weighted() || data.cells.clustered())
    sentences.emplace_back("Any test of an edge used the sandwich variance of its score.");
}

std::string LearnerInWords(const std::string& learner, const RecordedValues& options) {
  const std::map<std::string, std::string> titles = {
      {"", "their means alone"},
      {"ml", "exact maximum likelihood"},
      {"mcml", "Monte Carlo maximum likelihood"},
      {"ip", "iterative projection"},
      {"pl", "maximum pseudo-likelihood"},
      {"mpf", "minimum probability flow"},
      {"rise",
       "regularised interaction screening, whose own L1 penalty on the couplings of p spins was "
       "0.4 sqrt(ln(p²/0.05) / observations)"},
      {"cd", "contrastive divergence"},
      {"counts", "smoothed counts"},
      {"cpcd", "centred persistent contrastive divergence"},
      {"pcd", "persistent contrastive divergence"}};
  std::string title = titles.contains(learner) ? titles.at(learner) : learner;
  if (learner != "cd" && learner != "pcd") return title;
  std::vector<std::string> settings;
  for (const char* option : {"rate", "epochs", "batch"}) {
    const std::string value = Entry(options, option);
    settings.push_back(fmt::format("{} {}", option, value.empty() ? "by default" : value));
  }
  return fmt::format("{} ({})", title, Join(settings, ", "));
}

bool UsesLassoGraph(const FitRecord& record) {
  return Entry(record.outcome, "selector") == "l1-ebic" ||
         Entry(record.outcome, "density") == "sparse";
}

std::string LearningSentence(Models models) {
  const FitRecord& record = RecordIn(*models[0]);
  if (std::ranges::all_of(models, [](const NamedModel* model) { return IsShrunken(*model); })) {
    return "A weight is the mean of its two lasso estimates; the weights were not refitted, and so "
           "are shrunken towards zero.";
  }
  std::vector<std::string> learners;
  for (const std::string& learner : Outcomes(models, "learner"))
    learners.push_back(LearnerInWords(learner, record.options));
  const std::vector<std::string> penalties = Outcomes(models, "l2");
  std::string penalty = ", with no penalty";
  if (penalties[0] != "0" || penalties.size() > 1) {
    penalty = fmt::format(
        ", with a ridge penalty (λ/2 times the sum of the squared weights, taken "
        "from the mean over rows; λ = {})",
        InWords(penalties, models.size()));
  }
  if (record.outcome.contains("hidden_threshold"))
    penalty += " and a sparsity penalty on the edges to hidden units";
  const bool converged = std::ranges::all_of(
      models, [](const NamedModel* model) { return RecordIn(*model).converged; });
  return fmt::format(
      "The parameters were {} by {}{}. The fitted moments {} the data's within sampling error.",
      UsesLassoGraph(record) && Entry(record.outcome, "learner") != "rise"
          ? "then refitted without the lasso's shrinkage,"
          : "estimated",
      InWords(learners, models.size()), penalties[0].empty() ? "" : penalty,
      converged ? "matched" : "could not be shown to match");
}

std::string LayersSentences(const std::vector<size_t>& layers, const FitRecord& record) {
  std::vector<std::string> sizes;
  for (const size_t size : layers) sizes.push_back(std::to_string(size));
  const std::string tested = fmt::format(
      "the edges that passed a test of each pair alone, at the nominal level {} (Zhao et al., "
      "2015)",
      Entry(record.options, "alpha"));
  return fmt::format(
      "The hidden units formed {} of {}, and adjacent layers were joined by {}. Each layer "
      "was pre-trained as a restricted Boltzmann machine.",
      Count(layers.size(), "layer"), InWords(sizes, sizes.size()),
      Entry(record.options, "select") == "cif-htest" ? tested : "every edge");
}

std::string SelectionSentences(const FitRecord& record, bool hidden) {
  const std::string selector = Entry(record.outcome, "selector");
  const auto option = [&](const char* name) { return Entry(record.options, name); };
  if (Entry(record.outcome, "density") == "dense") {
    return fmt::format(
        "{} was fitted, because the sparse graph of node-wise lasso regressions (van Borkulo et "
        "al., 2014) left out too much of the dependence. In cross-validation, its gain over the "
        "sparse graph was {} nats an observation. Its edges were not tested{}.",
        hidden ? "A Chow-Liu forest with hidden units" : "A dense graph with shrunken weights",
        Entry(record.outcome, "dense_gain", 2), hidden ? "" : ", and most of them are weak");
  }
  if (UsesLassoGraph(record)) {
    return fmt::format(
        "Edges were selected by node-wise lasso logistic regressions with the extended Bayesian "
        "information criterion, with γ = {} and the {} rule (van Borkulo et al., 2014).{}",
        option("gamma"), option("rule") == "or" ? "OR" : "AND",
        record.outcome.contains("dense_gain") ? " In cross-validation, a dense graph with shrunken "
                                                "weights did not predict clearly better."
                                              : "");
  }
  if (selector == "cif-conditional") {
    return fmt::format(
        "Edges were selected by testing their confidence (Zhao et al., 2015) given all other "
        "variables, at a false discovery rate of {} (Benjamini & Hochberg, 1995).",
        option("alpha"));
  }
  if (selector == "cif-htest") {
    return fmt::format(
        "Edges were selected by a test of each pair alone, where twice the p-value had to be below "
        "{} (Zhao et al., 2015).",
        option("alpha"));
  }
  if (selector == "cif-cv" || selector == "rand-cv") {
    return fmt::format(
        "Edges were taken in {}, and their number was chosen among {} by {}-fold cross-validation "
        "(Zhao et al., 2015).",
        selector == "cif-cv" ? "order of confidence" : "random order", option("candidates"),
        option("folds"));
  }
  if (selector == "tuned" && record.outcome.contains("stopped"))
    return "The machine was the best of an unfinished search.";
  if (selector == "tuned") {
    std::string search = fmt::format(
        "The machine was chosen by a search for the best likelihood of {} validation observations.",
        Entry(record.outcome, "validation_rows"));
    if (Entry(record.outcome, "tune_chosen").find("threshold") == std::string::npos) return search;
    return search + " Edges between variables had a concave sparsity penalty" +
           (option("l2").empty() ? ", and no other." : " as well.");
  }
  if (selector == "full") return "Every pair of variables had an edge.";
  if (selector == "none") return "No pair of variables had an edge.";
  if (selector == "chow-liu") return "The edges were those of a Chow-Liu forest.";
  if (selector == "given") return "The edges were specified in advance.";
  return fmt::format("Edges were selected by the method {}.", selector);
}

}  // namespace

bool IsShrunken(const NamedModel& model) {
  return model.fit && Entry(model.fit->outcome, "selector") == "l1-ebic" &&
         !model.fit->outcome.contains("learner");
}

std::string CentralitySentence(const Communities& communities) {
  std::vector<std::string> indices = {"strength", "closeness", "betweenness (Epskamp et al., 2012)",
                                      "expected influence (Robinaugh et al., 2016)"};
  if (!communities.empty())
    indices.emplace_back("bridge indices over given communities (Jones et al., 2021)");
  return fmt::format("Centrality was measured by {}.", InWords(indices));
}

std::string ComposeMethods(const DataTable& data, Models models,
                           std::span<const std::string> analysis, const Diagnostics& diagnostics) {
  const FitRecord& record = RecordIn(*models[0]);
  const std::vector<size_t>& layers = models[0]->machine.layers();
  Sentences sentences;
  DescribeData(data, models, sentences);
  if (!layers.empty()) sentences.push_back(LayersSentences(layers, record));
  if (const std::string selector = Entry(record.outcome, "selector");
      layers.empty() || (selector != "full" && selector != "cif-htest"))
    sentences.push_back(SelectionSentences(record, models[0]->machine.hidden() > 0));
  if (!Join(Outcomes(models, "edges_dropped"), "").empty())
    sentences.emplace_back("Some of the selected edges were left out to allow an exact fit.");
  sentences.push_back(LearningSentence(models));
  for (const auto& [key, sentence] :
       {std::pair("probabilities",
                  "Values between 0 and 1 were probabilities, and the observations were drawn from "
                  "them."),
        {"continued", "Learning went on from an earlier model, and kept its edges."},
        {"stopped", "Learning was stopped before its end, and the model was not checked."}}) {
    if (record.outcome.contains(key)) sentences.emplace_back(sentence);
  }
  if (record.outcome.contains("steps") && !record.outcome.contains("tune_budget")) {
    sentences.push_back(fmt::format(
        "Learning was stopped early, by how well the model predicted {} other observations{}.",
        Entry(record.outcome, "validation_rows"),
        Entry(record.outcome, "steps") == "0" ? ", which no step improved: the model is untrained"
                                              : ""));
  }
  sentences.insert(sentences.end(), analysis.begin(), analysis.end());
  if (std::ranges::count(diagnostics, "refit-learner", &Diagnostic::code) > 0) {
    sentences.emplace_back(
        "The repeated fits, and any statistic that was compared with them, used maximum "
        "pseudo-likelihood, with the same selection and penalty.");
  }
  sentences.push_back(fmt::format("The analysis used boltzlab {}, with the random seed {}.",
                                  record.version, Entry(record.options, "seed")));
  std::string text = ReplaceAll(Join(sentences, " "), "\n", " ") + "\n";
  for (const auto& [in_text, in_full] : kCitations) {
    if (text.find(fmt::format("({})", in_text)) != std::string::npos)
      text += fmt::format("\n{}\n", in_full);
  }
  return text;
}

}  // namespace boltzlab
