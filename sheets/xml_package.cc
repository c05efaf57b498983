#include "sheets/xml_package.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {

bool HasLocalName(pugi::xml_node node, std::string_view name) {
  const std::string_view full = node.name();
  return full.substr(full.find(':') + 1) == name;
}

pugi::xml_node ChildNamed(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return HasLocalName(child, name); });
}

XmlPackage::XmlPackage(std::string name, std::string_view bytes, size_t most_bytes)
    : name_(std::move(name)), bytes_(bytes), most_bytes_(most_bytes) {}

XmlPart XmlPackage::Read(const std::string& path) {
  std::optional<std::vector<char>> text = Unpack(path);
  if (!text) throw InputError("{} is damaged: it lacks its part {}", name_, Quote(path));
  return Parse(path, *std::move(text));
}

std::vector<PartLink> XmlPackage::LinksOf(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  const std::string list = folder / "_rels" / (std::filesystem::path(path).filename() += ".rels");
  std::optional<std::vector<char>> text = Unpack(list);
  if (!text) return {};
  const XmlPart part = Parse(list, *std::move(text));
  std::vector<PartLink> links;
  for (const pugi::xml_node link : part.root()) {
    const std::string type = link.attribute("Type").value();
    links.push_back(
        {link.attribute("Id").value(), type.substr(type.rfind('/') + 1),
         (folder / link.attribute("Target").value()).lexically_normal().relative_path()});
  }
  return links;
}

std::optional<std::vector<char>> XmlPackage::Unpack(const std::string& path) {
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
  const auto damaged = [&] {
    const char* reason = archive_error_string(zip.get());
    return InputError("{} is damaged or cut short: {}", name_,
                      Trim(reason != nullptr ? reason : "it is no whole zip archive"));
  };
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_memory(zip.get(), bytes_.data(), bytes_.size()) != ARCHIVE_OK)
    throw damaged();
  const std::string wanted = Folded(path);
  archive_entry* entry = nullptr;
  for (const char* name = nullptr; name == nullptr || Folded(name) != wanted;
       name = archive_entry_pathname(entry)) {
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN) throw damaged();
  }
  // The size that it declares allows a quick refusal, but only the bytes can be trusted.
  if (std::cmp_greater(archive_entry_size(entry), most_bytes_ - unpacked_)) RefuseSize();
  std::vector<char> text;
  text.reserve(std::max<int64_t>(0, archive_entry_size(entry)));
  std::array<char, 1 << 16> chunk;
  while (const la_ssize_t count = archive_read_data(zip.get(), chunk.data(), chunk.size())) {
    if (count < 0) throw damaged();
    unpacked_ += count;
    if (unpacked_ > most_bytes_) RefuseSize();
    text.insert(text.end(), chunk.begin(), chunk.begin() + count);
  }
  return text;
}

XmlPart XmlPackage::Parse(const std::string& path, std::vector<char> text) const {
  // Each tag or attribute takes memory, and real sheets have one in five bytes at most.
  const auto is_mark = [](char letter) { return letter == '<' || letter == '='; };
  if (std::cmp_greater(std::ranges::count_if(text, is_mark), most_bytes_ / 5)) RefuseSize();
  XmlPart part{std::move(text)};
  const pugi::xml_parse_result result = part.document.load_buffer_inplace(
      part.text.data(), part.text.size(),
      pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata);
  if (!result)
    throw InputError("{} is damaged: {} in its part {}", name_, result.description(), Quote(path));
  return part;
}

void XmlPackage::RefuseSize() const {
  throw InputError("{} unpacks to more than the limit of {}; save the sheet as CSV", name_,
                   FormatBytes(static_cast<double>(most_bytes_)));
}

}  // namespace boltzlab
