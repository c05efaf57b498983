#include "experiments/datasets/download.h"

#include "core/base/file.h"
#include "core/base/testing.h"
#include "experiments/datasets/testing.h"
#include "experiments/harness/digest.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string DownloadOf(const std::string& body, const std::vector<std::string>& urls) {
  return Download({.urls = urls, .sha256 = Sha256(body), .pause = {}});
}

TEST(Download, FollowsARedirectToTheExactBytes) {
  const std::string body = std::string(100'000, '\0') + "end";
  const LoopbackServer origin(HttpResponse("200 OK", body));
  const LoopbackServer front(HttpResponse("302 Found\r\nLocation: " + origin.url(), "moved"));
  EXPECT_TRUE(DownloadOf(body, {front.url()}) == body);
}

TEST(Download, AsksAgainOnlyWhereThatCanHelp) {
  const std::string whole = HttpResponse("200 OK", "body");
  for (const auto& [response, requests] : {std::pair(HttpResponse("403 Forbidden", ""), 4),
                                           {HttpResponse("503 Service Unavailable", ""), 4},
                                           {whole.substr(0, whole.size() - 1), 4},
                                           {"", 4},
                                           {HttpResponse("404 Not Found", "no"), 1},
                                           {HttpResponse("200 OK", "another"), 1}}) {
    const LoopbackServer server(response);
    EXPECT_THROW(DownloadOf("body", {server.url()}), DownloadError) << response;
    EXPECT_EQ(server.requests(), requests) << response;
  }
}

TEST(Download, OutlastsThreeRefusals) {
  const std::string refusal = HttpResponse("403 Forbidden", "");
  const LoopbackServer server(HttpResponse("200 OK", "body"), {refusal, refusal, refusal});
  EXPECT_EQ(DownloadOf("body", {server.url()}), "body");
}

TEST(Download, TurnsToTheNextAddressAndNamesEveryFailure) {
  const LoopbackServer refusing(HttpResponse("403 Forbidden", ""));
  const LoopbackServer wrong(HttpResponse("200 OK", "another"));
  const LoopbackServer right(HttpResponse("200 OK", "body"));
  EXPECT_EQ(DownloadOf("body", {refusing.url(), wrong.url(), right.url(), right.url()}), "body");
  EXPECT_EQ(right.requests(), 1);
  EXPECT_THAT(ErrorOf([&] { DownloadOf("body", {refusing.url(), wrong.url()}); }),
              AllOf(HasSubstr(refusing.url()), HasSubstr("403"), HasSubstr(wrong.url()),
                    HasSubstr("has SHA-256")));
}

TEST(Download, TakesOnlyWebAddresses) {
  const ScratchFolder folder;
  WriteFile(folder / "local", "content");
  EXPECT_THROW(DownloadOf("content", {"file://" + (folder / "local").string()}), DownloadError);
}

}  // namespace
}  // namespace boltzlab
