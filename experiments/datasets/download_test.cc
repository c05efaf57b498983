#include "experiments/datasets/download.h"

#include "core/base/file.h"
#include "core/base/testing.h"
#include "experiments/datasets/testing.h"

namespace boltzlab {
namespace {

TEST(Download, FollowsARedirectToTheExactBytes) {
  const std::string body = std::string(100'000, '\0') + "end";
  const LoopbackServer origin(HttpResponse("200 OK", body));
  const LoopbackServer front(HttpResponse("302 Found\r\nLocation: " + origin.url(), "moved"));
  EXPECT_TRUE(Download(front.url()) == body);
}

TEST(Download, FailsOnAnErrorPageAndOnABodyThatEndsEarly) {
  const std::string whole = HttpResponse("200 OK", "0123456789");
  for (const std::string& response :
       {HttpResponse("404 Not Found", "no"), whole.substr(0, whole.size() - 1), std::string()}) {
    const LoopbackServer server(response);
    EXPECT_THROW(Download(server.url()), DownloadError) << response;
  }
}

TEST(Download, TakesOnlyWebAddresses) {
  const ScratchFolder folder;
  WriteFile(folder / "local", "content");
  EXPECT_THROW(Download("file://" + (folder / "local").string()), DownloadError);
}

}  // namespace
}  // namespace boltzlab
