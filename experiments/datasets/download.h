#ifndef BOLTZLAB_EXPERIMENTS_DATASETS_DOWNLOAD_H_
#define BOLTZLAB_EXPERIMENTS_DATASETS_DOWNLOAD_H_

#include <stdexcept>
#include <string>

namespace boltzlab {

// The address could not be reached, or did not give the file. A run can go on without it.
class DownloadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The body at an http or https address. It gives up on a server that takes 5 s to connect or stalls
// for 30 s, and on more than 64 MiB.
std::string Download(const std::string& url);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_DATASETS_DOWNLOAD_H_
