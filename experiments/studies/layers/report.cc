#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/claims/analysis.h"
#include "experiments/studies/layers/layers.h"

namespace boltzlab::layers {
namespace {

std::string MeanWithHalfWidth(const Draws& draws, int digits) {
  const Interval mean = MeanInterval(draws);
  if (draws.size() < 2) return fmt::format("{:+.{}f}", mean.value, digits);
  return fmt::format("{:+.{}f} ± {:.{}f}", mean.value, digits, mean.high - mean.value, digits);
}

std::string NameOf(const SettingRows& setting) {
  return (setting.mnist ? "MNIST, " : "") + Trial{setting.choices}.setting();
}

Grid GainsOfCif(const std::vector<SettingRows>& settings) {
  Grid grid{{"Setting", "Edges", "Over random", "Over narrow dense", "Over largest weights",
             "Over all edges"}};
  for (const SettingRows& setting : settings) {
    const Table cif = setting.rows.Where({{"arm", "cif"}});
    for (const double share : Levels(cif, "share")) {
      std::vector<Text>& row = grid.rows.emplace_back();
      row = {NameOf(setting), cif.Where({{"share", share}}).Text(0, "edges")};
      for (const std::string_view other : {"rand", "narrow", "weight", "full"}) {
        row.emplace_back(
            MeanWithHalfWidth(Gains(setting.rows, "cif", share, other, other == "full" ? 1 : share),
                              setting.mnist ? 1 : 3));
      }
    }
  }
  return grid;
}

// Between the forward and the reverse estimate.
std::string WidestGap(const SettingRows& setting) {
  double widest = 0;
  for (size_t r = 0; setting.mnist && r < setting.rows.size(); ++r) {
    widest = std::max(widest, std::abs(setting.rows.Number(r, "log_z_reverse") -
                                       setting.rows.Number(r, "log_z_forward")));
  }
  return widest == 0 ? "exact" : fmt::format("{:.2f}", widest);
}

Grid FullAndTested(const std::vector<SettingRows>& settings) {
  Grid grid{{"Setting", "All edges", "Their log-likelihood", "Edges of CIF-Htest", "Its gain",
             "Converged", "Widest gap in ln Z"}};
  for (const SettingRows& setting : settings) {
    const Table& rows = setting.rows;
    const Table full = rows.Where({{"arm", "full"}});
    const int digits = setting.mnist ? 1 : 3;
    grid.rows.push_back(
        {NameOf(setting), full.Text(0, "edges"),
         MeanWithHalfWidth(ByReplicate(full, "loglik_test"), digits),
         fmt::format("{:.0f}", MeanOf(rows.Where({{"arm", "htest"}}), "edges").value),
         MeanWithHalfWidth(Gains(rows, "htest", Cell(), "full", 1), digits),
         fmt::format("{} of {}", rows.Where({{"converged", 1}}).size(), rows.size()),
         WidestGap(setting)});
  }
  return grid;
}

}  // namespace

std::vector<Block> Headline(const Results& results) {
  const std::vector<SettingRows> settings = SettingsIn(results);
  std::string text =
      "What layers chosen by CIF gain in log-likelihood, in nats a row, with 95% intervals over "
      "replicates. The first three rivals have as many edges.";
  if (std::ranges::none_of(settings, &SettingRows::mnist)) {
    text += results.settings.Count("layers.mnist_small_replicates") +
                        results.settings.Count("layers.mnist_wide_replicates") ==
                    0
                ? " MNIST was left out, since the settings give it no replicates."
                : " MNIST was left out: no data folder has both mnist.train.data.gz and "
                  "mnist.test.data.gz.";
  }
  return {Paragraph{text}, GainsOfCif(settings)};
}

Section ReportSection(const Results& results) {
  Article article{
      "layers", "CIF layer by layer in a deep machine",
      "Section VI proposes to see a deep Boltzmann machine as CIF applied to each layer in turn, "
      "and "
      "to choose its topology by CIF-Htest. It gives no procedure and no experiment.",
      "Each of two hidden layers is pre-trained as a dense RBM. Its edges are then ranked by their "
      "confidence, with drawn hidden states as data, and the rest are cut before the next layer is "
      "added. The rivals cut at random, keep the largest weights, or have fewer units in the first "
      "layer and every edge. All are then trained jointly. Small machines of ten variables are "
      "scored exactly under their targets. On MNIST, ln Z is annealed unless the first layer is "
      "small, and replicates share their rows, so intervals are over runs of training alone."};
  article.we_found = Headline(results);
  article.we_found.emplace_back(Paragraph{
      "The machine with every edge, and what CIF-Htest keeps of it. A small fit has converged if "
      "its moments match its sample's, and a score on MNIST if its annealing has. The gap is "
      "between the forward and the reverse estimate."});
  article.we_found.emplace_back(FullAndTested(SettingsIn(results)));
  return article.ToSection();
}

}  // namespace boltzlab::layers
