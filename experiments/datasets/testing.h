// A hand-made archive and a server to fetch it from, for tests only.
#ifndef BOLTZLAB_EXPERIMENTS_DATASETS_TESTING_H_
#define BOLTZLAB_EXPERIMENTS_DATASETS_TESTING_H_

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/check.h"

namespace boltzlab {

// Of files given as path and content, in that order.
inline std::string TarGz(const std::vector<std::pair<std::string, std::string>>& files) {
  std::string bytes(4 << 20, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter_gzip(writer);
  archive_write_set_format_ustar(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [path, content] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, static_cast<int64_t>(content.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

inline std::string HttpResponse(const std::string& status, const std::string& body) {
  return fmt::format("HTTP/1.1 {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}", status,
                     body.size(), body);
}

// Answers on a free loopback port: with each of `first` in turn, and then always with `response`.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::string response, std::vector<std::string> first = {})
      : responses_(std::move(first)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    responses_.push_back(std::move(response));
    setenv("no_proxy", "127.0.0.1", 1);  // Or libcurl would send the request to the user's proxy.
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof(address);
    Require(bind(listener_, generic, size) == 0 && listen(listener_, 4) == 0 &&
                getsockname(listener_, generic, &size) == 0,
            "cannot listen on the loopback interface");
    url_ = fmt::format("http://127.0.0.1:{}/corpus.tar.gz", ntohs(address.sin_port));
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0; close(client))
        Answer(client);
    });
  }
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  const std::string& url() const { return url_; }
  int requests() const { return requests_; }

 private:
  void Answer(int client) {
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n") && read(client, &letter, 1) == 1;)
      request += letter;
    const std::string& response = responses_[std::min<size_t>(requests_++, responses_.size() - 1)];
    send(client, response.data(), response.size(), MSG_NOSIGNAL);
  }

  std::vector<std::string> responses_;
  int listener_;
  std::string url_;
  std::atomic<int> requests_ = 0;
  std::thread thread_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_DATASETS_TESTING_H_
