"""The bugs: slips that compile, and that a reader of the change could miss."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mutant:
    name: str
    bug: str
    file: str
    right: str  # It stands in the file once.
    wrong: str

    @property
    def layer(self) -> str:
        return self.file.split("/")[1]


MUTANTS = [
    Mutant("gibbs-skips", "a Gibbs sweep skips its last unit", "core/kernels/gibbs.cc",
           "(kUnitsPerTile, rows.columns - first)", "(kUnitsPerTile, rows.columns - first - 1)"),
    Mutant("counts-drop-rows", "pair counts drop the rows of a partial word",
           "core/kernels/cooccurrence.cc",
           "rows.Slice(first, kChunkRows);",
           "rows.Slice(first, std::min(kChunkRows, (rows.rows - first) / 64 * 64));"),
    Mutant("hamming-one-block", "the nearest row is sought in the first block alone",
           "core/kernels/hamming.cc",
           "candidates.Slice(from, rows_at_once)", "candidates.Slice(from, 64)"),
    Mutant("tiny-rate", "small models learn at a rate of 1e-5", "core/learn/small_models.cc",
           "DecayedRate(options.rate,", "DecayedRate(1e-5,"),
    Mutant("frozen-biases", "small models never learn their biases", "core/learn/small_models.cc",
           "fit.mask[places[p]] = 1;", "fit.mask[places[p]] = p >= machine.units();"),
    Mutant("summed-gradient", "CD sums a batch's gradient, and does not average it",
           "core/learn/trainer.cc",
           "rate / static_cast<double>(count)", "rate"),
    Mutant("loose-newton", "the exact fit stops far too early", "core/geometry/moment_matching.cc",
           "gain < options.tolerance", "gain < 0.1"),
    Mutant("ranking-reversed", "edges are ranked from the least confident",
           "core/select/confidence.cc", "scores, std::greater(),", "scores, std::less(),"),
    Mutant("one-sided-test", "the test of an edge forgets to double its p-value",
           "core/select/confidence.cc", "2 * score.p_value()", "score.p_value()"),
    Mutant("folds-leak", "held-out rows stay in the training rows",
           "core/select/cross_validation.cc",
           "Slice(end, data.rows())", "Slice(first, data.rows())"),
    Mutant("worst-candidate", "cross-validation picks the worst size",
           "core/select/cross_validation.cc", "max_element(totals)", "min_element(totals)"),
    Mutant("weights-summed", "the L1 selector adds an edge's two weights, and takes no mean",
           "core/select/ebic_path.cc", "WeightOf(edge.a)) / 2;", "WeightOf(edge.a));"),
]
