#include "experiments/datasets/download.h"

#include <curl/curl.h>

#include <array>
#include <memory>
#include <thread>

#include "core/base/text.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

constexpr size_t kLargestBody = 64 << 20;
constexpr int kMostRequests = 4;

size_t Receive(const char* data, size_t /*one*/, size_t size, void* destination) {
  std::string& body = *static_cast<std::string*>(destination);
  if (body.size() + size > kLargestBody) return 0;
  body.append(data, size);
  return size;
}

struct Reply {
  std::string body;
  std::string failure;  // Empty if the body is whole.
  bool transient = false;
};

Reply Request(const std::string& url) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw DownloadError("libcurl did not start");
  Reply reply;
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
#if CURL_AT_LEAST_VERSION(7, 85, 0)
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "http,https");
#else
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_MAXREDIRS, 5L);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, 5L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1000L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, 30L);
  curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "boltzlab");
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, Receive);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &reply.body);
  const CURLcode code = curl_easy_perform(curl.get());
  if (code == CURLE_OK) return reply;
  reply.failure = detail[0] != '\0' ? detail.data() : curl_easy_strerror(code);
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  // A host that limits its traffic may say so with 403.
  reply.transient = status == 403 || status == 408 || status == 429 || status >= 500 ||
                    code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING ||
                    code == CURLE_RECV_ERROR;
  return reply;
}

}  // namespace

std::string Download(const RemoteFile& file) {
  std::vector<std::string> failures;
  for (const std::string& url : file.urls) {
    Reply reply = Request(url);
    for (int requests = 1; reply.transient && requests < kMostRequests; ++requests) {
      std::this_thread::sleep_for(file.pause);
      reply = Request(url);
    }
    if (reply.failure.empty()) {
      const std::string sha256 = Sha256(reply.body);
      if (sha256 == file.sha256) return std::move(reply.body);
      reply.failure = "the file has SHA-256 " + sha256 + ", not " + file.sha256;
    }
    failures.push_back(url + ": " + reply.failure);
  }
  throw DownloadError(Join(failures, "; "));
}

}  // namespace boltzlab
