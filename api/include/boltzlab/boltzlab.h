// The public C++ interface of boltzlab: read a binary table, fit a Boltzmann machine to it, and
// score and sample the result. It needs C++17 and the standard library only. Code that compiles
// against it will compile against every later version; docs/library.md says more.
//
// Data and Model are immutable values: cheap to copy, and safe to share between threads. Whatever
// fails throws a std::exception whose what() names the place and the cause.
#ifndef BOLTZLAB_BOLTZLAB_H_
#define BOLTZLAB_BOLTZLAB_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace boltzlab {

// Rows of binary variables, in which some cells may be missing.
class Data {
 public:
  // As the flags of the same names. New members will come last.
  struct Options {
    std::vector<std::string> columns;
    std::vector<std::string> drop;
    std::optional<double> threshold;
    bool transpose = false;
  };

  // Any file that the program reads.
  static Data Read(const std::string& path);
  static Data Read(const std::string& path, const Options& options);
  // `cells` holds row after row, with a cell for each variable; nullopt is a missing one.
  Data(const std::vector<std::string>& variables, const std::vector<std::optional<bool>>& cells);

  std::vector<std::string> variables() const;
  std::size_t rows() const;
  std::optional<bool> at(std::size_t row, std::size_t variable) const;
  // What was guessed in reading the file. Show these to a person.
  std::vector<std::string> notices() const;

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
  // As the flags of `boltzlab fit`. New members will come last.
  struct Options {
    std::string select;  // Empty for the default.
    std::string learner = "auto";
    std::size_t hidden = 0;
    std::optional<double> l2;
    double alpha = 0.05;
    std::uint64_t seed = 0;
  };

  struct Score {
    double log_likelihood = 0;  // The mean over the rows, in nats.
    double error = 0;           // The standard error from annealing; 0 if it is exact.
  };

  static Model Fit(const Data& data);
  static Model Fit(const Data& data, const Options& options);
  static Model Load(const std::string& path);
  void Save(const std::string& path) const;

  std::vector<std::string> variables() const;
  double bias(std::size_t variable) const;
  // 0 if there is no such edge.
  double weight(std::size_t a, std::size_t b) const;
  // What Fit chose, why it stopped, and what it warns of.
  std::vector<std::string> notices() const;

  // Reads a second file with the model's variables and codings.
  Data Read(const std::string& path) const;
  // `data` must have the model's variables, in order: as from Read, or as it was fitted to.
  Score Evaluate(const Data& data, std::uint64_t seed = 0) const;
  Data Sample(std::size_t rows, std::uint64_t seed = 0) const;

 private:
  struct State;
  explicit Model(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace boltzlab
#pragma GCC visibility pop

#endif  // BOLTZLAB_BOLTZLAB_H_
