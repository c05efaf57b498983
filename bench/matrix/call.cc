// Runs one job of the matrix through the installed C++ interface. runs.py describes the arguments.
#include <boltzlab/boltzlab.h>

#include <chrono>
#include <ctime>
#include <iostream>

int main(int argc, char** argv) try {
  using boltzlab::Data, boltzlab::Model;
  constexpr int kNotOffered = 4;
  const std::vector<std::string> words(argv, argv + argc);
  const std::string &command = words.at(2), &model_file = words.at(3), &data_file = words.at(4);
  Data::Named named;
  // The interface takes these in other ways than as named options.
  std::map<std::string, std::string> own = {{"by", ""}, {"n", ""}, {"threads", "0"}};
  for (size_t w = 5; w + 1 < words.size(); w += 2) {
    if (own.contains(words[w])) own[words[w]] = words[w + 1];
    if (!own.contains(words[w])) named.emplace_back(words[w], words[w + 1]);
  }
  const Model::Control control{std::stoul(own["threads"])};
  const Model::Options fit{.control = control, .named = named};
  const Model::Inference query{.control = control, .named = named};

  const auto start = std::chrono::steady_clock::now();
  const std::clock_t start_cpu = std::clock();
  const auto table = [&] { return Data::Read(data_file, {.by = own["by"]}); };
  const auto model = model_file.empty() ? std::nullopt : std::optional(Model::Load(model_file));
  const auto rows = [&] { return model.value().ReadWith(data_file, {.keep_blank_rows = true}); };
  const auto any_rows = [&] { return data_file.empty() ? std::nullopt : std::optional(rows()); };
  const std::map<std::string, std::function<void()>> calls = {
      {"fit", [&] { Model::Fit(table(), fit); }},
      {"stability", [&] { Model::Analysis::Stability(table(), fit); }},
      {"compare", [&] { Model::Analysis::Compare(table(), fit); }},
      {"score", [&] { model.value().EvaluateWith(rows(), query); }},
      {"predict", [&] { model.value().Predict(rows(), query); }},
      {"transform", [&] { model.value().Transform(rows(), query); }},
      {"impute", [&] { model.value().Impute(rows(), 1, query); }},
      {"sample", [&] { model.value().SampleWith(std::stoul(own["n"]), query); }},
      {"describe", [&] { Model::Analysis::Describe(model.value(), any_rows(), query); }},
      {"minimize", [&] { Model::Analysis::Minimize(model.value(), any_rows(), query); }},
      {"centrality", [&] { model.value().Centrality({}, any_rows(), control); }}};
  if (!calls.contains(command)) return kNotOffered;
  calls.at(command)();
  std::cout << static_cast<double>(std::clock() - start_cpu) / CLOCKS_PER_SEC << ' '
            << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
