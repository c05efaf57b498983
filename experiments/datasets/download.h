// Fetches a published file over http or https.
#ifndef BOLTZLAB_EXPERIMENTS_DATASETS_DOWNLOAD_H_
#define BOLTZLAB_EXPERIMENTS_DATASETS_DOWNLOAD_H_

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace boltzlab {

// No address could be reached, or none gave the file. A run can go on without it.
class DownloadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct RemoteFile {
  std::vector<std::string> urls;  // Copies of it, in the order of preference.
  std::string sha256;
  std::chrono::milliseconds pause{1000};  // Before asking a server again.
};

// The body at the first address that gives one with the file's digest. A server that refuses for
// now or breaks off is asked four times in all; one that cannot be reached, once. It gives up on
// 5 s without a connection, on a stall of 30 s, and on more than 64 MiB.
std::string Download(const RemoteFile& file);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_DATASETS_DOWNLOAD_H_
