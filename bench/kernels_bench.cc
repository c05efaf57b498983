// Each kernel over a range of sizes.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <memory>

#include "bench/inputs.h"
#include "bench/suite.h"
#include "core/bounds/objective.h"
#include "core/kernels/cholesky.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/energy.h"
#include "core/kernels/gibbs.h"
#include "core/kernels/hamming.h"
#include "core/kernels/transform.h"
#include "core/select/confidence.h"

namespace boltzlab {
namespace {

// A model and rows of its visible units.
struct RandomNetwork {
  RandomNetwork(size_t visible, size_t hidden, size_t count)
      : machine(DenseMachine(visible, hidden)),
        couplings(machine.WeightMatrix(), machine.units()),
        bias(machine.biases().begin(), machine.biases().end()),
        rows(CoinFlips(count, visible, Rng(3))),
        energies(count) {}

  BoltzmannMachine machine;
  Couplings couplings;
  std::vector<float> bias;
  BitMatrix rows;
  std::vector<float> energies;
};

Work Gibbs(size_t units) {
  constexpr size_t kChains = 512;
  const size_t sweeps = DivideUp(1000, units);
  const auto net = std::make_shared<RandomNetwork>(units, 0, kChains);
  const double updates = kChains * sweeps * units;
  return {{{"updates", updates}, {"fma32", updates * units}, {"permuted_weights", updates * units}},
          [=](const Kernels& kernels) {
            GibbsSweeps(kernels, net->couplings, net->bias, {.sweeps = sweeps}, Rng(4),
                        net->rows.mutable_view());
          }};
}

Work Energy(size_t visible, size_t hidden, size_t rows) {
  const auto net = std::make_shared<RandomNetwork>(visible, hidden, rows);
  const double products = rows * net->machine.edges().size();
  return {{{"rows", rows}, {"fma32", products}, {"permuted_weights", products}},
          [=](const Kernels& kernels) {
            FreeEnergies(kernels, net->couplings, net->bias, net->rows.view(), net->energies);
          },
          [=](const NpyFolder& folder) {
            folder.Save("rows", net->rows);
            folder.Save("weights", net->machine.WeightMatrix());
            folder.Save("bias", net->bias);
            folder.Save("answer", net->energies);
          }};
}

Work Hamming(const BitMatrix& queries, const BitMatrix& candidates) {
  const auto nearest = std::make_shared<std::vector<uint32_t>>();
  const double pairs = queries.rows() * candidates.rows();
  return {{{"pairs", pairs}, {"popcount_bits", pairs * 64 * queries.view().words()}},
          [=](const Kernels& kernels) {
            *nearest = NearestHamming(kernels, queries.view(), candidates.view());
          }};
}

// The reference kernel takes rows of any width. This is the loop that one would write for 128 bits.
BOLTZLAB_SCALAR_POPCOUNT void NearestOfTwoWords(BitRows queries, BitRows candidates) {
  for (const uint64_t* q = queries.data; q < queries.data + 2 * queries.rows; q += 2) {
    int best = 128;
    for (const uint64_t* c = candidates.data; c < candidates.data + 2 * candidates.rows; c += 2) {
      best = std::min(best, std::popcount(q[0] ^ c[0]) + std::popcount(q[1] ^ c[1]));
    }
    benchmark::DoNotOptimize(best);
  }
}

void AddHamming(const Suite& suite) {
  const size_t posts = BenchCorpus().rows.rows();
  Rng rng(5);
  const BitMatrix samples = BitMatrix::Random(posts, BenchCorpus().rows.ColumnMeans(), rng);
  suite.Add("hamming/corpus", [=] { return Hamming(BenchCorpus().rows, samples); });
  for (const auto& [rows, columns] :
       {std::pair<size_t, size_t>(posts, 100), {100, 100}, {4000, 16}, {4000, 1000}}) {
    const BitMatrix queries = CoinFlips(rows, columns, Rng(6));
    const BitMatrix candidates = CoinFlips(rows, columns, Rng(7));
    const std::string name = fmt::format("hamming/{}x{}", rows, columns);
    suite.Add(name, [=] { return Hamming(queries, candidates); });
    if (rows != posts) continue;
    suite.AddOne(name, Kernels::Reference(), "popcnt", [=] {
      return Work{{{"pairs", posts * posts}},
                  [=](const Kernels&) { NearestOfTwoWords(queries.view(), candidates.view()); }};
    });
  }
}

Work Confidences(size_t rows, size_t columns) {
  const auto data = std::make_shared<BitMatrix>(CoinFlips(rows, columns, Rng(8)));
  const auto scores = std::make_shared<std::vector<EdgeScore>>();
  const size_t cells = rows * columns * (columns - 1) / 2;
  return {{{"rows", rows}, {"popcount_bits", cells}},
          [=](const Kernels& kernels) { *scores = ScoreEdges(kernels, *data); },
          [=](const NpyFolder& folder) {
            std::vector<double> confidences;
            for (const EdgeScore& score : *scores) confidences.push_back(score.confidence);
            folder.Save("rows", *data);
            folder.Save("answer", confidences);
          }};
}

Work Counts(size_t rows, size_t columns) {
  const auto data = std::make_shared<BitMatrix>(CoinFlips(rows, columns, Rng(8)));
  return {{{"rows", rows}, {"popcount_bits", rows * columns * (columns + 1) / 2}},
          [=](const Kernels& kernels) { Cooccurrences(kernels, data->view()); }};
}

// There and back, so that the table stays finite. At best it is read once each way.
Work Transforms(size_t variables) {
  const auto table = std::make_shared<std::vector<double>>(size_t{1} << variables, 1);
  const char* level = variables <= 12 ? "l1_bytes" : variables <= 16 ? "l2_bytes" : "memory_bytes";
  return {{{"entries", 2 * table->size()}, {level, 2 * sizeof(double) * table->size()}},
          [=](const Kernels& kernels) {
            Apply(kernels, Transform::kSubsetSum, *table);
            Apply(kernels, Transform::kSubsetMoebius, *table);
          }};
}

// Each solve overwrites the matrix, so filling it in is part of the work.
Work Cholesky(size_t size) {
  const auto solver = std::make_shared<CholeskySolver>(size);
  const size_t products = size * size * size / 6;
  return {{{"calls", 1}, {"fma64", products}}, [=](const Kernels& kernels) {
            for (size_t i = 0; i < size; ++i) {
              std::fill(solver->Row(i) + i, solver->Row(i) + size, 0.5);
              solver->Row(i)[i] = 1;
            }
            std::vector<double> v(size, 1);
            solver->Solve(kernels, v);
          }};
}

// `products` is how many multiply-adds each row costs for each weight.
Work Rademacher(FunctionClass function, size_t products, size_t k, size_t m) {
  constexpr size_t kRows = 200;
  const auto sample =
      std::make_shared<SignedSample>(CoinFlips(kRows, k, Rng(9)), std::vector(kRows, 1.0));
  RbmVector rbm(k, m);
  Rng rng(10);
  for (double& value : rbm.values) value = 0.3 * rng.Normal();
  const double rows = sample->rows().x.columns();
  return {{{"rows", 16 * rows}, {"fma64", 16 * rows * products * k * m}},
          [=](const Kernels& kernels) {
            SignedObjective objective(kernels, function, *sample, m);
            RbmVector gradient(k, m);
            for (int call = 0; call < 16; ++call) objective(rbm, gradient);
          }};
}

}  // namespace

void AddKernelBenchmarks(const Suite& suite) {
  for (const size_t units : {10, 30, 100, 1000}) {
    suite.Add(fmt::format("gibbs/{}", units), [=] { return Gibbs(units); });
  }
  for (const size_t units : {10, 100, 1000}) {
    const size_t rows = units < 1000 ? 4096 : 512;
    suite.Add(fmt::format("energy/{}", units), [=] { return Energy(units, 0, rows); });
    suite.Add(fmt::format("free_energy/{0}x{0}", units),
              [=] { return Energy(units, units, rows); });
  }
  AddHamming(suite);
  for (const size_t columns : {100, 1000}) {
    suite.Add(fmt::format("cooccurrence/100000x{}", columns),
              [=] { return Counts(100'000, columns); });
    suite.Add(fmt::format("confidences/100000x{}", columns),
              [=] { return Confidences(100'000, columns); });
  }
  for (const size_t variables : {10, 16, 24}) {
    suite.Add(fmt::format("transform/{}", variables), [=] { return Transforms(variables); });
  }
  for (const size_t size : {55, 351}) {  // The parameters of 10 and of 26 variables.
    suite.Add(fmt::format("cholesky/{}", size), [=] { return Cholesky(size); });
  }
  for (const size_t k : {10, 40}) {
    suite.Add(fmt::format("rademacher_fe/{}x8", k),
              [=] { return Rademacher(FunctionClass::kFreeEnergy, 2, k, 8); });
    suite.Add(fmt::format("rademacher_cd/{}x8", k),
              [=] { return Rademacher(FunctionClass::kMeanFieldCd, 8, k, 8); });
  }
}

}  // namespace boltzlab
