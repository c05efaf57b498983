// A zip archive of XML parts that refer to one another, as an .xlsx file is.
#ifndef BOLTZLAB_SHEETS_XML_PACKAGE_H_
#define BOLTZLAB_SHEETS_XML_PACKAGE_H_

#include <cstddef>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

// Each producer chooses its own prefixes for the namespaces, so these go by the rest of a name.
bool HasLocalName(pugi::xml_node node, std::string_view name);
pugi::xml_node ChildNamed(pugi::xml_node parent, std::string_view name);

struct XmlPart {
  pugi::xml_node root() const { return document.document_element(); }

  std::vector<char> text;  // Which the document points into.
  pugi::xml_document document;
};

struct PartLink {
  std::string id;
  std::string type;  // The last word of its URI, such as "worksheet".
  std::string path;
};

class XmlPackage {
 public:
  // `bytes` must outlive the package. All the parts that are read may unpack to `most_bytes`.
  XmlPackage(std::string name, std::string_view bytes, size_t most_bytes);

  // Throws InputError if the part is absent, damaged or too large.
  XmlPart Read(const std::string& path);
  // Those from a part, or with an empty path those from the package.
  std::vector<PartLink> LinksOf(const std::string& path);

 private:
  std::optional<std::vector<char>> Unpack(const std::string& path);
  XmlPart Parse(const std::string& path, std::vector<char> text) const;
  [[noreturn]] void RefuseSize() const;

  std::string name_;
  std::string_view bytes_;
  size_t most_bytes_;
  size_t unpacked_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_XML_PACKAGE_H_
