#include "core/io/non_answers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// Each may go on, as in "refused to answer". Apostrophes are left out.
constexpr auto kNonAnswerOpenings = std::to_array<std::string_view>(
    {"dont know",       "do not know",     "does not know",   "doesnt know",
     "dont remember",   "do not remember", "dont recall",     "cant remember",
     "cant say",        "cannot say",      "cant choose",     "cannot choose",
     "refused",         "refusal",         "declined to",     "decline to",
     "prefer not to",   "prefers not to",  "rather not say",  "no answer",
     "not answered",    "no response",     "no opinion",      "not asked",
     "not ascertained", "not stated",      "not in universe", "item not applicable",
     "weiss nicht",     "keine angabe",    "ne sait pas",     "no sabe",
     "no contesta"});

// These must stand alone: "not applicable at all" and "missing teeth" are answers.
constexpr auto kNonAnswerPhrases = std::to_array<std::string_view>({"dk",
                                                                    "dkna",
                                                                    "rf",
                                                                    "iap",
                                                                    "nap",
                                                                    "inap",
                                                                    "inapplicable",
                                                                    "not applicable",
                                                                    "does not apply",
                                                                    "refuse",
                                                                    "declined",
                                                                    "missing",
                                                                    "missing data",
                                                                    "missing value",
                                                                    "unknown",
                                                                    "not known",
                                                                    "not sure",
                                                                    "unsure",
                                                                    "skipped",
                                                                    "skip",
                                                                    "legitimate skip",
                                                                    "valid skip",
                                                                    "skipped on web",
                                                                    "not available",
                                                                    "not reported",
                                                                    "no data",
                                                                    "nonresponse",
                                                                    "non response"});

}  // namespace

bool MeansNoAnswer(std::string_view label) {
  std::string text = ReplaceAll(CleanText(label), "\u00B4", "");
  for (const char* apostrophe : {"'", "`", "\u2019"}) text = ReplaceAll(text, apostrophe, "");
  text = ReplaceAll(ReplaceAll(Folded(text), " or ", "/"), " - ", "/");
  for (char& letter : text) {
    if (letter == '_' || letter == '-') letter = ' ';
    if (std::string_view("0123456789.,:;=()[]").find(letter) != std::string_view::npos)
      letter = '/';
  }
  return std::ranges::any_of(Split(text, '/'), [](const std::string& padded) {
    std::string_view part = Trim(padded);
    for (const std::string_view subject : {"i ", "would "}) {
      if (part.starts_with(subject)) part.remove_prefix(subject.size());
    }
    const auto opens = [&](std::string_view opening) { return part.starts_with(opening); };
    return std::ranges::any_of(kNonAnswerOpenings, opens) ||
           std::ranges::count(kNonAnswerPhrases, part) > 0;
  });
}

void NonAnswers::Add(const std::string& column, const std::map<double, std::string>& labels) {
  if (!labels.empty()) columns_.push_back(column);
  for (const auto& [number, label] : labels) {
    numbers_.insert(number);
    labels_.insert(CleanText(label));
  }
}

void NonAnswers::Refuse(const std::string& source,
                        const std::function<bool(double)>& is_answer) const {
  if (columns_.empty()) return;
  const std::string numbers = fmt::format("{}", fmt::join(numbers_, ","));
  Remedy as_missing{"na", numbers, "for missing cells"};
  if (std::ranges::any_of(numbers_, is_answer))
    as_missing = {"na", "", "with the labels, since other columns answer with these numbers"};
  throw InputError(Diagnostic{
      .code = "no-answer",
      .place = fmt::format("{}, column {}", source, QuoteSome(columns_)),
      .message = fmt::format("{}, labelled {}, would count as an answer though it means none",
                             numbers, QuoteSome(std::vector(labels_.begin(), labels_.end()))),
      .remedies = {as_missing, {"zero", "", "with a number that is to count as 0"}}});
}

}  // namespace boltzlab
