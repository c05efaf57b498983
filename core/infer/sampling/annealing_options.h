// The constants that tune annealing. The calibration study tests them together.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_ANNEALING_OPTIONS_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_ANNEALING_OPTIONS_H_

#include <cstddef>
#include <optional>

#include "core/infer/method.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

struct AnnealingOptions {
  // The defaults, with the precision and the cap of `asked`. A loose precision or a low cap gets a
  // narrower search, and fewer chains.
  static AnnealingOptions For(const CompiledModel& model, const InferOptions& asked);
  // Where so many rows share the cap that even their first rounds would take `brief_seconds`, or
  // a row's model has one mode, it first gets these: a narrow search, and short rounds.
  static std::optional<AnnealingOptions> Brief(const CompiledModel& model,
                                               const InferOptions& asked);

  // These, for when all that is wanted is so many `draws`, over all rows; 0 stands for anything
  // else. A few draws cannot show a small error in the modes' shares, so the run is smaller, and
  // ends sooner after its checks have passed. The search, the checks and the cap stay as they are.
  AnnealingOptions ForDraws(double draws) const;

  // ---- When to stop.

  // The standard error of ln Z, in nats.
  double precision = 0;
  // The cap, in sweeps of one chain. It is lower where that many would take longer than
  // `most_seconds` on one core.
  double most_sweeps = 0x1p25;
  double most_seconds = 120;
  double brief_seconds = 0.5;
  // With fewer effective families, nothing has converged.
  double least_families = 25;
  // The reverse estimate may exceed the forward one by this many standard errors.
  double most_gap = 2;
  // No result that has not converged states a smaller error, in nats. It is the error of a result
  // that has only just enough families.
  double least_unconverged_error = 0.2;
  // The families' own error is trusted to stop on if the relative variance of their weights is at
  // most `even_variance`, or if there are `many_families`.
  double even_variance = 3;
  double many_families = 400;
  // Above this variance, the rounds grow fourfold instead of twofold.
  double very_uneven_variance = 12;
  // The independent runs and the reverse runs each give a second, noisier estimate of the error.
  // One that is this many times the families' replaces it.
  double overruling_ratio = 2;
  // A round that missed the heavy weights has a small error and a low sum, so the one that stops is
  // biased. That shows in a mean over many rows, whose sums therefore come from one more run.
  bool repeat = false;
  // A run for draws needs so many effective families for each.
  double families_for_draw = 2;
  size_t fewest_chains = 256;

  // ---- The population.

  // Of the first round. A pilot with half the steps comes before it.
  size_t first_steps = 64;
  size_t first_chains = 1024;
  // Beyond this many steps, a population that needs resampling grows as fast as its schedule.
  size_t long_schedule = 1024;
  // From a broad base, a run is resampled when the effective share of its chains falls below this.
  double resample_below = 0.3;
  // From a broad base, each round puts its steps where the last one needed them, but for this
  // share.
  double even_steps = 0.2;
  // The steps between jumps from mode to mode.
  size_t jump_every = 4;

  // ---- The search for modes, and the base distribution.

  // Each way of searching makes a few times this many attempts.
  size_t breadth = 64;
  // The Gibbs sweeps in which a start falls into its mode.
  size_t relaxing_sweeps = 16;
  // Whether to describe the surroundings of states that a known mode already explains, too.
  bool exhaustive = true;
  // A state is explained if ln of its importance weight is at most this far above those of the
  // mode's own states.
  double outside = 5;
  // A mode is new if its means describe its states better than any others, by this many nats. The
  // list ends after so many tries that gave no new one.
  double least_gain = 2;
  size_t fruitless_tries = 32;
  // The most modes that are described. Each hidden unit makes room for one more heavy one.
  size_t most_modes = 96;
  // A block with more modes than this is rugged: the search may have missed heavier ones.
  size_t most_components = 16;
  // The broad base has the log odds of the states found, moved this far towards 0. What is left is
  // what nearly all of them share, and no trace of which modes happened to be found.
  double broadening = 1;
  // If the list of modes looks complete, a broad base whose weights are very uneven is given up
  // after a round of this many steps, or after this share of the cap.
  size_t trial_steps = 256;
  double trial_share = 1.0 / 16;
  // A mode this many nats lighter than the heaviest gets no component.
  double negligible = 15;
  // A mode this many nats lighter than Z cannot matter. Any sharp one above that gets a component.
  double too_light = 7;
  // A block joins another if the others pull on it by more than this many nats, and by more than
  // this share of what holds it together.
  double weak_pull = 3;
  double weak_share = 0.25;
  // When the mixture is refitted, a component's share follows this power of its mass: too few
  // chains in a light one would do more harm than too many. Its present means count as so many
  // rows.
  double flattening = 0.6;
  double prior_rows = 50;
  // This share is spread over all components, in case a mode is heavier than it has seemed.
  double reserve = 0.25;
  // A missed mode gets the lasting share. A sharp one keeps that, and starts with the fair share.
  double lasting_share = 0.1;
  double fair_share = 0.3;

  // ---- The reverse check.

  // The most reverse runs from the forward population, in one round.
  size_t most_typical = 256;
  // A probe is missed if its work is above the typical by `missed_sds` standard deviations and
  // `missed_nats` more.
  double missed_sds = 4;
  double missed_nats = 3;
  // A lesser excess may be chance, or a light mode. It earns a better base in only so many rounds.
  size_t most_doubts = 2;
  // Of the missed probes of one round, the most whose modes are described, and are then added.
  size_t most_examined = 24;
  size_t most_added = 4;
  // A diffuse mode is weighed by a short annealing of its own, once the schedule is that long. It
  // is dropped if it is `light` nats below Z. Only `most_diffuse` that are below Z are ever added.
  size_t local_steps = 256;
  size_t local_chains = 32;
  double light = 4;
  size_t most_diffuse = 4;
  // A product over blocks can hide a mode that takes all of them at once. After this many rounds
  // with a miss, the blocks become one.
  size_t most_misses_with_blocks = 3;

  // ---- Samples.

  // Drawing them may take this share of the cap again.
  double sampling_share = 0.25;
  // The sweeps in which the copies of one chain drift apart.
  size_t separating_sweeps = 16;
  // Chains are read at a gap over which no column keeps a higher correlation.
  double forgotten = 0.1;
  // That gap exceeds the schedule only while each doubling lowers the correlation by this much.
  double least_fall = 0.02;
  // If they keep more than this, they stay in their modes, and more forward runs are made.
  double stuck = 0.5;
  // If samples may have weights, this share of them is drawn from the chains regardless of theirs.
  // So a light mode, which has more chains than its share, keeps some of that lead.
  // Chains that are slow but not stuck spread the same share evenly over their distances from the
  // heaviest mode, again and again. A distance with less than `least_split_mass` gets less.
  double unweighted_share = 0.3;
  size_t split_every = 4;
  double least_split_mass = 1e-6;
  // Weighted samples steer fits, which need the slowest mode's share. They may take this many times
  // the cap, up to so many sweeps.
  double weighted_caps = 2;
  double weighted_sweeps = 0x1p21;

  // ---- Flips of known cells.

  // Samples are reweighted for a flip only while the weights' mean square is at most this many
  // times their squared mean.
  double most_moment = 16;
  // Nor if a mode that is `rare` nats below Z gains `favoured` nats more than the samples do, and
  // is then not too light to matter.
  double rare = 3;
  double favoured = 1.5;
  // A flip that could gain over `safe_reach` nats more than the samples show may open a new mode.
  // Chains look for that, after a push with the flip's weights times `push`.
  double safe_reach = 4;
  double push = 8;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_ANNEALING_OPTIONS_H_
