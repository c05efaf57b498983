#include "core/io/vocabulary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr std::string_view kNegatingPrefixes =
    "un,in,im,ir,dis,non,non-,non ,not,not-,not ,no ,no-,never ";
constexpr std::string_view kBaselines =
    "wt,wildtype,wild type,wild-type,ref,control,ctrl,healthy,normal";
constexpr std::string_view kLesserAndGreater =
    "low high,lo hi,lower higher,lower upper,lowest highest,low medium,medium high,moderate high,"
    "bottom top,small large,small big,short long,short tall,narrow wide,less more,fewer more,"
    "few many,min max,minor major,below above,under over,down up,decrease increase,"
    "decreased increased,bad good,poor good,worse better,fail pass,failed passed,failure success,"
    "loss win,lose win,wrong right,wrong correct,cold hot,slow fast,weak strong,light heavy,"
    "mild severe,young old,younger older,early late,before after,pre post,rarely often,"
    "seldom often,minus plus,against for";

// Each may go on, as in "refused to answer". Apostrophes are left out.
constexpr std::string_view kNonAnswerOpenings =
    "dont know,do not know,does not know,doesnt know,dont remember,do not remember,dont recall,"
    "cant remember,cant say,cannot say,cant choose,cannot choose,refused,refusal,declined to,"
    "decline to,prefer not to,prefers not to,rather not say,no answer,not answered,no response,"
    "no opinion,not asked,not ascertained,not stated,not in universe,item not applicable,"
    "weiss nicht,keine angabe,ne sait pas,no sabe,no contesta";
// These must stand alone: "not applicable at all" and "missing teeth" are answers.
constexpr std::string_view kNonAnswerPhrases =
    "dk,dkna,rf,iap,nap,inap,inapplicable,not applicable,does not apply,refuse,declined,missing,"
    "missing data,missing value,unknown,not known,not sure,unsure,skipped,skip,legitimate skip,"
    "valid skip,skipped on web,not available,not reported,no data,nonresponse,non response";

constexpr std::string_view kNamesOfRows =
    "#,index,row,name,case,subject,participant,respondent,unnamed: 0";
constexpr std::string_view kNamesOfUnits =
    "subj,subject,participant,respondent,patient,person,student,user,pid,uid,household,family";

enum class Leaning : uint8_t { kNo, kLikelyNo, kNeither, kLikelyYes, kYes };

// "2. no" is "no", and "not_seen" is "not seen".
std::string WordsOf(const Value& value) {
  std::string_view words = value.key;
  const size_t digits = words.find_first_not_of("[(0123456789");
  const size_t start = words.find_first_not_of("]).:=- ", digits);
  if (!value.number && digits > 0 && start > digits && start != std::string_view::npos) {
    words.remove_prefix(start);
  }
  return ReplaceAll(std::string(words), "_", " ");
}

bool Negates(const Value& negation, const Value& other) {
  if (negation.number || other.number || other.missing()) return false;
  const std::string longer = WordsOf(negation);
  const std::string shorter = WordsOf(other);
  if (longer.size() <= shorter.size()) return false;
  const std::string prefix = longer.substr(0, longer.size() - shorter.size());
  return (longer.ends_with(shorter) && IsListed(prefix, kNegatingPrefixes)) ||
         ReplaceAll(longer, " not ", " ") == shorter;
}

Leaning LeaningOf(const Value& value) {
  const std::string words = WordsOf(value);
  // "Yes, often" is a yes.
  const Value opening{std::string(Trim(words.substr(0, words.find_first_of(",:("))))};
  if (const std::optional<bool> truth = value.number ? value.truth() : opening.truth())
    return *truth ? Leaning::kYes : Leaning::kNo;
  if (words.starts_with("yes ")) return Leaning::kLikelyYes;
  const auto denies = [](const std::string& word) {
    return IsListed(word, "no,not,never,none,without") || word.ends_with("n't");
  };
  const bool low = IsListed(words, kBaselines) || std::ranges::any_of(Split(words, ' '), denies);
  return low ? Leaning::kLikelyNo : Leaning::kNeither;
}

// Whether `high` is `low` with one word changed to its greater opposite: low risk and high risk.
bool RisesTo(const Value& low, const Value& high) {
  const std::vector<std::string> a = Split(ReplaceAll(WordsOf(low), "-", " "), ' ');
  const std::vector<std::string> b = Split(ReplaceAll(WordsOf(high), "-", " "), ' ');
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return a.size() == b.size() && in_a != a.end() &&
         IsListed(*in_a + " " + *in_b, kLesserAndGreater) &&
         std::equal(in_a + 1, a.end(), in_b + 1);
}

}  // namespace

Polarity PolarityOf(const Value& first, const Value& second) {
  if (first.number && second.number) {
    // Surveys write 1 for yes and 2 for no as often as the other way round. Beside 0, -1 is true in
    // Access and Visual Basic.
    const auto [low, high] = std::minmax(*first.number, *second.number);
    const bool either_way = (low == 1 && high == 2) || (low == -1 && high == 0);
    return {*first.number < *second.number,
            !either_way && !first.has_doubtful_comma() && !second.has_doubtful_comma()};
  }
  if (Negates(first, second) || RisesTo(first, second)) return {true, true};
  if (Negates(second, first) || RisesTo(second, first)) return {false, true};
  const Leaning a = LeaningOf(first);
  const Leaning b = LeaningOf(second);
  return {std::tuple(a, !first.number, first.key) < std::tuple(b, !second.number, second.key),
          std::min(a, b) == Leaning::kNo && std::max(a, b) == Leaning::kYes};
}

bool MeansNo(const Value& label, const Value& other) {
  // F is false beside T, and not beside M.
  if (label.key == "false" && !other.missing() && other.truth() != true) return false;
  return LeaningOf(label) < Leaning::kNeither || Negates(label, other);
}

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
    return std::ranges::any_of(Split(kNonAnswerOpenings, ','), opens) ||
           IsListed(part, kNonAnswerPhrases);
  });
}

bool IsUsualCode(double number) {
  constexpr std::array kCodes = {7,    8,    9,    66,   77,   88,    97,    98,
                                 99,   666,  777,  888,  997,  998,   999,   6666,
                                 7777, 8888, 9997, 9998, 9999, 99999, 999999};
  if (number != std::floor(number)) return false;
  return (number < 0 && number > -10) ||
         std::ranges::binary_search(kCodes, std::abs(number), std::less());
}

bool NamesRowIds(const std::string& name, bool first_column) {
  const std::string folded = Folded(name);
  // The ID of "PatientID" follows a small letter, and that of "COVID" does not.
  const bool camel = name.size() > 2 && (name.ends_with("ID") || name.ends_with("Id")) &&
                     name[name.size() - 3] >= 'a' && name[name.size() - 3] <= 'z';
  return camel || folded.substr(folded.find_last_of("_ .") + 1) == "id" ||
         (first_column && IsListed(folded, kNamesOfRows));
}

bool NamesIds(const std::string& name, bool first_column) {
  const std::string letters = LettersOf(name);
  const auto is_unit_with = [&](std::string_view ending) {
    return letters.ends_with(ending) &&
           IsListed(letters.substr(0, letters.size() - ending.size()), kNamesOfUnits);
  };
  return NamesRowIds(name, first_column) || Folded(name).starts_with("id_") ||
         std::ranges::any_of(Split(",id,no,nr,num,number,code", ','), is_unit_with);
}

}  // namespace boltzlab
