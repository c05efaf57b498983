// Fits a model to a table, and prints its edges, its score and a few samples.
#include <boltzlab/boltzlab.h>

#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: fit_and_sample DATA\n";
    return 2;
  }
  const boltzlab::Data data = boltzlab::Data::Read(argv[1]);
  for (const std::string& notice : data.notices()) std::cerr << notice << '\n';

  boltzlab::Model::Options options;
  options.select = "cif-conditional";
  const boltzlab::Model model = boltzlab::Model::Fit(data, options);

  const std::vector<std::string> names = model.variables();
  for (size_t a = 0; a < names.size(); ++a) {
    for (size_t b = a + 1; b < names.size(); ++b) {
      if (model.weight(a, b) == 0) continue;
      std::cout << names[a] << " -- " << names[b] << ": " << model.weight(a, b) << '\n';
    }
  }
  std::cout << "log-likelihood: " << model.Evaluate(data).log_likelihood << '\n';

  const boltzlab::Data samples = model.Sample(3);
  for (size_t row = 0; row < samples.rows(); ++row) {
    for (size_t i = 0; i < names.size(); ++i) std::cout << samples.at(row, i).value_or(false);
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
