// The public C++ interface of boltzlab: read a binary table, fit a Boltzmann machine to it, and
// query and analyse the result. It needs C++17 and the standard library only. docs/library.md says
// what stays the same from one version to the next.
//
// Its classes are immutable values: cheap to copy, and safe to share between threads.
// Whatever fails throws a std::exception whose what() names the place and the cause.
#ifndef BOLTZLAB_BOLTZLAB_H_
#define BOLTZLAB_BOLTZLAB_H_

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)
namespace boltzlab {

// Rows of binary variables, in which some cells may be missing.
class Data {
 public:
  // Options by the names of their flags, with values as typed after those: {"gamma", "0.5"}. A flag
  // without a value takes "true". They overrule the members, and reach an option that has none.
  using Named = std::vector<std::pair<std::string, std::string>>;

  // As the flags of the same names. New members will come last.
  struct Options {
    std::vector<std::string> columns;
    std::vector<std::string> drop;
    std::optional<double> threshold;
    bool transpose = false;
    std::vector<std::string> thresholds{};  // For single columns, as "NAME=T".
    std::vector<std::string> na{};
    std::optional<std::string> missing{};
    std::optional<std::string> header{};
    std::size_t skip = 0;
    bool coded = false;  // For Model::ReadWith and ReadColumns.
    std::vector<std::string> one{};
    std::vector<std::string> zero{};
    std::optional<std::string> blank{};
    std::optional<std::size_t> header_rows{};
    std::string weights{};  // Where they count rows, the Data has each row that often.
    std::optional<std::string> weight_kind{};
    std::string by{};  // This and the next are for Analysis::Compare.
    std::string paired{};
    // For a model's queries: rows without a known cell are kept, and so line up with the source.
    bool keep_blank_rows = false;
    std::vector<std::string> may_lack{};  // Variables of the model that are missing if absent.
    std::string cluster{};
    bool partial = false;  // Whether any variable of the model may be absent, as for `predict`.
    Named named{};
    bool probabilities = false;  // Whether values between 0 and 1 are, for a fit or Transform.
  };

  // A notice, with what a program needs to act on it.
  struct Diagnostic {
    std::string code;  // Such as "constant-column". It stays when the wording changes.
    bool warning = false;
    std::string place;                 // Such as a line of a file; may be empty.
    std::vector<std::string> options;  // Those that would cure it.
    std::string text;                  // The whole of it, as in notices().

    // The parts of the text: "PLACE: SUBJECT MESSAGE; use REMEDY, or REMEDY".
    struct Remedy {
      std::string option;
      std::string value;  // Empty if the person must choose it, or there is none.
      std::string purpose;
    };
    std::string subject{};  // An option; may be empty.
    std::string message{};
    std::vector<Remedy> remedies{};

    // The text for a front end that has its own way to write an option, and a value unless empty.
    std::string Worded(std::string (*spell)(std::string_view option, std::string_view value)) const;
    // Of whatever the library has thrown.
    static Diagnostic Of(const std::exception& error);
  };

  // A column of a data frame, in the caller's memory. It is read by the rules for a file.
  struct Column {
    std::string name;
    // The first cell. NaN is missing, and so is the smallest int32_t, as in R.
    std::variant<const double*, const std::int32_t*, const std::uint8_t*> cells;
    std::ptrdiff_t stride = 1;               // From one row to the next, in cells.
    std::map<double, std::string> labels{};  // What numbers stand for, as 1 for "Yes".
    // Whether the numbers only index the labels. One without a label is then missing.
    bool categorical = false;
    std::vector<std::pair<double, double>> missing{};  // Closed ranges that mean missing.
  };

  // How a variable's cells became bits: by two labels, or as 1 from a threshold up.
  struct Coding {
    std::string zero = "0";
    std::string one = "1";
    std::optional<double> threshold{};
  };

  // A table of results, with the columns of the program's CSV. More may come, so find them by name.
  struct Table {
    struct Column {
      std::string name;
      std::variant<std::vector<double>, std::vector<std::string>> cells;  // NaN is missing.
      bool whole = false;  // Whether it holds counts, or 0 and 1 for no and yes.
    };

    std::vector<Column> columns;
    std::vector<Diagnostic> diagnostics;

    const std::vector<double>& numbers(const std::string& column) const;
    const std::vector<std::string>& texts(const std::string& column) const;
    std::string ToCsv() const;
  };

  // Any file that the program reads, but for those of Excel, SPSS and Stata.
  static Data Read(const std::string& path);
  static Data Read(const std::string& path, const Options& options);
  static Data FromColumns(const std::vector<Column>& columns, std::size_t rows,
                          const Options& options);
  // `cells` holds row after row, with a cell for each variable; nullopt is a missing one.
  Data(const std::vector<std::string>& variables, const std::vector<std::optional<bool>>& cells);
  // From contiguous arrays of rows x variables.size() cells, row after row. A value is 0 or 1.
  // Where `missing` is given and not 0, the cell is missing and its value is ignored.
  static Data FromArray(const std::vector<std::string>& variables, std::size_t rows,
                        const std::uint8_t* values, const std::uint8_t* missing = nullptr);

  std::vector<std::string> variables() const;
  std::size_t rows() const;
  std::optional<bool> at(std::size_t row, std::size_t variable) const;
  // The arrays that FromArray takes. A missing cell has the value 0.
  std::vector<std::uint8_t> values() const;
  std::vector<std::uint8_t> missing() const;
  // What was guessed in reading the file. Show these to a person.
  std::vector<std::string> notices() const;
  std::vector<Diagnostic> diagnostics() const;

  // As `boltzlab sample` prints: 0 and 1, or with `labels` the variables' own. NA is missing.
  std::string ToCsv(bool labels = false) const;

 private:
  friend class Model;
  struct State;
  explicit Data(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

// p(x) in proportion to exp(sum_i bias_i x_i + sum_{i<j} weight_ij x_i x_j) over x in {0, 1}^n,
// times a factor for the hidden units if there are any.
class Model {
 public:
  struct Progress {
    std::string stage;  // Such as "choosing edges".
    double share = 0;   // Of that stage. Its last report has 1.
    double elapsed_seconds = 0;
    double seconds_left = 0;  // Of the whole call, as an estimate. 0 while it is too early to say.
  };

  // How long work runs; it never changes a result. The callbacks come from any thread, but one at a
  // time, and must not throw. Once should_stop returns true, the call throws std::runtime_error.
  struct Control {
    std::size_t threads = 0;  // At most; 0 for all.
    std::function<void(const Progress&)> on_progress{};
    std::function<bool()> should_stop{};
  };

  // As the flags of `boltzlab fit`, whose defaults stand for those unset. New members will come
  // last.
  struct Options {
    std::string select;  // Empty for the default.
    std::string learner = "auto";
    std::optional<std::size_t> hidden{};
    std::optional<double> l2;
    double alpha = 0.05;
    std::uint64_t seed = 0;
    std::optional<double> gamma{};
    std::optional<std::string> rule{};
    bool refit = false;
    std::optional<std::size_t> folds{};
    std::optional<std::size_t> candidates{};
    std::optional<double> rate{};
    std::optional<std::size_t> epochs{};
    std::optional<std::size_t> batch{};
    std::size_t bootstrap = 0;
    Control control{};
    // Pairs of names: the edges to fit, instead of chosen ones.
    std::optional<std::vector<std::pair<std::string, std::string>>> graph{};
    std::vector<std::string> communities{};     // Of each variable; or none.
    std::optional<std::size_t> subsamples{};    // For Analysis::Stability.
    std::optional<std::size_t> permutations{};  // For Analysis::Compare.
    std::vector<std::size_t> layers{};
    bool tune = false;
    std::optional<double> budget{};
    std::optional<Data> validation{};   // With the same variables, in order.
    std::optional<std::string> null{};  // For Analysis::Compare.
    Data::Named named{};
    std::optional<double> max_seconds{};
    // Whether should_stop, too, ends the fit with its best model so far, and does not throw.
    bool keep_when_stopped = false;
    bool curve = false;
    bool partial = false;
  };

  // As the flags of `boltzlab score`, `sample` and the other queries. New members will come last.
  struct Inference {
    std::uint64_t seed = 0;
    std::optional<double> precision{};
    Control control{};
    std::map<std::string, std::string> given{};  // For SampleWith: 0, 1 or a label, by variable.
    std::vector<std::string> targets{};          // For Predict; empty for all variables.
    bool labels = false;                         // Whether the values of `given` are all labels.
    std::string log_z{};  // For Evaluate: an earlier log_z_token, so as not to find ln Z again.
    std::optional<std::string> method{};  // "auto", "exact" or "annealing".
    Data::Named named{};
    std::optional<Data> start{};  // For SampleWith, if `named` has "sweeps".
  };

  // A number for each row of some data and each of `columns`, row after row.
  struct Estimates {
    std::vector<std::string> columns;
    std::vector<double> values;
    std::vector<double> errors;  // Their standard errors; empty if all are exact.
    bool converged = true;       // If not, neither can be trusted.
    std::vector<Data::Diagnostic> diagnostics;
    std::string log_z_token;  // From EvaluateRows.
  };

  struct Score {
    double log_likelihood = 0;  // The mean over the rows, in nats.
    double error = 0;           // The standard error from annealing; 0 if it is exact.
    bool exact = true;
    bool converged = true;  // If not, neither of the first two can be trusted.
    double log_z = 0;
    double rows_se = 0;  // The standard error of the mean over the rows, as a sample.
    double log_z_forward = 0;
    double log_z_reverse = 0;
    const char* method = "";  // Such as "elimination" or "annealing".
  };

  struct Samples {
    Data rows;
    bool exact = true;
    bool converged = true;  // If not, the model's modes may have the wrong shares.
    const char* method = "";
    std::vector<double> energies{};  // Of each row, if `named` has "energy".
  };

  // What a bootstrap says of an edge: a 95% percentile interval, and the share of the resamples
  // that had the edge.
  struct Interval {
    double low = 0;
    double high = 0;
    double kept = 0;
  };

  struct Edge {
    std::size_t a = 0;  // Less than b.
    std::size_t b = 0;
    double weight = 0;
    std::optional<Interval> interval{};
  };

  class Analysis;

  static Model Fit(const Data& data);
  static Model Fit(const Data& data, const Options& options);
  // As --init: a fit that goes on from this model. Read `data` with Read, or as the first table.
  Model Continue(const Data& data, const Options& options) const;
  // Both also read UAI, QUBO and spins files. Save writes those if the path ends in .uai, .qubo or
  // .csv.
  static Model Load(const std::string& path);
  static Model FromJson(const std::string& text);
  void Save(const std::string& path) const;
  // The energy is -sum_i fields_i t_i - sum of weight t_a t_b over the couplings, for t = -1 or +1.
  static Model FromIsing(const std::vector<double>& fields, const std::vector<Edge>& couplings);

  std::vector<std::string> variables() const;
  std::vector<Data::Coding> codings() const;  // Of each variable.
  // Each variable's label for 1, or "" if that is a plain yes or the variable has a threshold; and
  // its name with that label, as figures show it: "sex = Male".
  std::vector<std::string> labels_of_one() const;
  std::vector<std::string> shown_names() const;
  std::size_t hidden() const;
  double bias(std::size_t variable) const;
  // 0 if there is no such edge.
  double weight(std::size_t a, std::size_t b) const;
  // Matrices are contiguous, with a row for each variable.
  std::vector<double> biases() const;
  std::vector<double> weights() const;  // A column for each variable; symmetric.
  std::vector<double> hidden_biases() const;
  std::vector<double> hidden_weights() const;  // A column for each hidden unit.
  std::vector<Edge> edges() const;             // Among the variables.
  std::vector<Edge> hidden_edges() const;      // Among the hidden units, numbered from 0.

  // Where the figures put each variable and then each hidden unit: x and y, in the unit square.
  std::vector<double> Layout() const;

  // Whether the model's moments match those of the data that it was fitted to. False for a model
  // file that does not say.
  bool converged() const;
  // "passed", "failed", or "unchecked" if the check was not made or could not decide.
  std::string check() const;
  // As --curve, after a fit with that option; otherwise it has no columns.
  Data::Table curve() const;
  // What Fit chose, why it stopped, and what it warns of.
  std::vector<std::string> notices() const;
  std::vector<Data::Diagnostic> diagnostics() const;

  // The contents of the files of `boltzlab fit`: -o, --edges, --graphml and --spins.
  std::string ToJson() const;
  std::string EdgesCsv() const;
  std::string GraphMl() const;
  std::string SpinsCsv() const;
  // As --report and --methods; only for a model from Fit. They fit again, to score held-out rows.
  std::string ReportHtml(const Control& control) const;
  std::string MethodsText(const Control& control) const;
  // As --figure KIND=. "network", "weights" and "centrality" are for any model, and the others only
  // for one from Fit. Without `communities`, it has those of the fit.
  std::string FigureSvg(const std::string& kind, const std::vector<std::string>& communities,
                        const Control& control) const;
  // The figure "filters" or "samples" of any model, with images of this size.
  std::string ImagesSvg(const std::string& kind, std::size_t height, std::size_t width,
                        const Control& control) const;
  // Only after a bootstrap: the table of --pairs, --centrality, --differences or --draws, by that
  // word.
  Data::Table Resampled(const std::string& table, const Control& control) const;

  // Reads a second file with the model's variables and codings.
  Data Read(const std::string& path) const;
  Data ReadWith(const std::string& path, const Data::Options& options) const;
  Data ReadColumns(const std::vector<Data::Column>& columns, std::size_t rows,
                   const Data::Options& options) const;
  // `data` must have the model's variables, in order: as from Read, or as it was fitted to.
  Score Evaluate(const Data& data, std::uint64_t seed = 0) const;
  Score EvaluateWith(const Data& data, const Inference& options) const;
  Data Sample(std::size_t rows, std::uint64_t seed = 0) const;
  Samples SampleWith(std::size_t rows, const Inference& options) const;

  // The log-likelihood of each row's known cells, in nats.
  Estimates EvaluateRows(const Data& data, const Inference& options) const;
  // P(target = 1 | the row's other known cells).
  Estimates Predict(const Data& data, const Inference& options) const;
  // P(hidden unit = 1 | the row's known cells).
  Estimates Transform(const Data& data, const Inference& options) const;
  // `draws` completed copies of the data, one under another.
  Samples Impute(const Data& data, std::size_t draws, const Inference& options) const;
  // As `boltzlab centrality`; with data, it has the predictability too.
  Data::Table Centrality() const;
  Data::Table Centrality(const std::vector<std::string>& communities,
                         const std::optional<Data>& data, const Control& control) const;

 private:
  struct State;
  explicit Model(std::shared_ptr<const State> state);
  static Model FitFrom(std::shared_ptr<const State> start, const Data& data,
                       const Options& options);

  std::shared_ptr<const State> state_;
};

// What one of four commands finds, as named tables. docs/library.md lists them.
class Model::Analysis {
 public:
  static Analysis Stability(const Data& data, const Options& options);
  // `data` must have been read with `by`.
  static Analysis Compare(const Data& data, const Options& options);
  static Analysis Describe(const Model& model, const std::optional<Data>& data,
                           const Inference& options);
  static Analysis Minimize(const Model& model, const std::optional<Data>& data,
                           const Inference& options);

  std::vector<std::string> tables() const;
  Data::Table table(const std::string& name) const;
  // The model of all rows, or those of the groups in the order of the table "groups".
  std::vector<Model> models() const;
  std::vector<Data::Diagnostic> diagnostics() const;

  // As --figure KIND=, --report and --methods, if the command has them. An empty kind is the first.
  std::vector<std::string> figures() const;
  std::string FigureSvg(const std::string& kind) const;
  std::string ReportHtml() const;
  std::string MethodsText() const;

 private:
  struct State;
  explicit Analysis(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace boltzlab
#pragma GCC visibility pop

#endif  // BOLTZLAB_BOLTZLAB_H_
