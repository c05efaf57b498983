#include "experiments/datasets/download.h"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace boltzlab {
namespace {

constexpr size_t kLargestBody = 64 << 20;

size_t Receive(const char* data, size_t /*one*/, size_t size, void* destination) {
  std::string& body = *static_cast<std::string*>(destination);
  if (body.size() + size > kLargestBody) return 0;
  body.append(data, size);
  return size;
}

}  // namespace

std::string Download(const std::string& url) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw DownloadError("libcurl did not start");
  std::string body;
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_MAXREDIRS, 5L);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, 5L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1000L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, 30L);
  curl_easy_setopt(curl.get(), CURLOPT_USERAGENT, "boltzlab");
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, Receive);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
    throw DownloadError(detail[0] != '\0' ? detail.data() : curl_easy_strerror(code));
  }
  return body;
}

}  // namespace boltzlab
