#include "cli/job_flags.h"

#include "cli/console.h"
#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {

void JobFlags::AddTo(Command& command) {
  std::vector<std::string> names;
  for (const Study& study : AllStudies()) names.push_back(study.name);
  command.flags.insert(
      command.flags.begin(),
      {{"profile",
        &job.profile,
        "Sizes: those of the papers, smoke (seconds) or deep (ten times the replicates)",
        {},
        {"smoke", "paper", "deep"}},
       {"only", &job.only, "Some of " + Join(names, ",")},
       {"seed", &job.seed, "The seed of every random stream"},
       {"config", &job.config, "A TOML file of settings"},
       {"set", &job.assignments, "KEY=VALUE, over the file; 'boltzlab settings' lists the keys"},
       {"vary", &job.variations,
        "KEY=V1,V2: also give the verdicts under each combination of these values"},
       {"corpus", &corpus, "A binary table of your own, in place of 20 Newsgroups"},
       {"data", &data, "A folder with the corpus, searched before $BOLTZLAB_DATA and the cache"},
       {"offline", &offline, "Never download the corpus"},
       {"require-data", &require_data, "Refuse to run on a synthetic stand-in for the corpus"},
       {"kernels",
        &kernels,
        "The widest vectors (auto), AVX2, or plain scalar code",
        {},
        {"auto", "avx2", "reference"}}});
}

Kernels JobFlags::ChosenKernels() const {
  const std::optional<Kernels> chosen = kernels == "avx2"        ? Kernels::Avx2()
                                        : kernels == "reference" ? Kernels::Reference()
                                                                 : Kernels::Best();
  if (!chosen) throw InputError("--kernels avx2 needs a processor with AVX2 and FMA");
  return *chosen;
}

DataOptions JobFlags::ChosenData() const {
  DataOptions options = DataOptionsFromEnvironment(data);
  options.corpus = corpus;
  options.offline = offline;
  options.require = require_data;
  options.notice = Notice;
  return options;
}

}  // namespace boltzlab
