// In the page each large part of the data is a script element of its own, which the browser does not parse until a view
// needs it. The part's number stands in its place.
#include "explain/document.h"

#include "base/format.h"
#include "explain/symbols.h"

namespace quern::explain {

extern const char kPageText[];

namespace {

constexpr std::string_view kDataMark = "<!-- data -->";
constexpr std::string_view kStageNames[] = {"text", "preprocessing", "front", "middle", "back", "link"};
constexpr u32 kFormatVersion = 1;

class Document {
 public:
  // Without `page`, the parts stand in the document itself.
  Document(const Recording& recording, const Summary& summary, OutputFile* page);

  std::string_view text() const { return json_.text(); }

 private:
  void add_part(std::string_view key, std::string_view part);
  void write_sources();
  void write_units();
  void write_messages();
  // Counts from 0, unlike the table.
  u32 source_number(std::string_view path) const { return *paths_.find(path) - 1; }

  const Recording& recording_;
  OutputFile* page_;
  u32 part_count_ = 0;
  Json json_;
  Strings paths_;
};

Document::Document(const Recording& recording, const Summary& summary, OutputFile* page)
    : recording_(recording), page_(page) {
  json_.open_object().number("version", kFormatVersion).string("command", summary.command);
  json_.string("target", summary.target).boolean("succeeded", summary.succeeded);
  write_letters(json_.key("letters"));
  write_sources();
  write_units();
  write_messages();
  Json link;
  if (recording.has_reached_link()) recording.linker().write(link);
  add_part("link", link.text());
  json_.close_object();
}

void Document::add_part(std::string_view key, std::string_view part) {
  json_.key(key);
  if (part.empty() || !page_) return void(json_.raw(part.empty() ? "null" : part));
  page_->write(format("<script type=\"application/json\" id=\"part-{}\">", part_count_));
  page_->write(part);
  page_->write("</script>\n");
  json_.number(part_count_++);
}

void Document::write_sources() {
  json_.open_array("sources");
  for (const std::unique_ptr<Unit>& unit : recording_.units()) {
    for (const Places::File& file : unit->places().files()) {
      if (paths_.find(file.path)) continue;
      paths_.intern(file.path);
      json_.open_object().string("path", file.path).number("lineCount", file.line_count);
      add_part("text", recording_.texts().find(file.path));
      json_.close_object();
    }
  }
  json_.close_array();
}

void Document::write_units() {
  json_.open_array("units");
  i32 object_count = 0;
  for (const std::unique_ptr<Unit>& unit : recording_.units()) {
    const i32 object = unit->has_object ? object_count++ : -1;
    json_.open_object().string("name", unit->name).number("objectNumber", object).open_array("files");
    for (const Places::File& file : unit->places().files()) {
      json_.open_array().number(file.base).number(source_number(file.path)).close_array();
    }
    json_.close_array().key("failedStage");
    unit->failed_stage ? json_.string(kStageNames[static_cast<u8>(*unit->failed_stage)]) : json_.raw("null");
    add_part("preprocessing", unit->preprocessing.text());
    add_part("front", unit->front.text());
    add_part("middle", unit->middle.text());
    add_part("object", unit->object.text());
    add_part("placement", recording_.linker().placement(object));
    json_.close_object();
  }
  json_.close_array();
}

void Document::write_messages() {
  json_.open_array("messages");
  for (const Message& message : recording_.messages()) {
    json_.open_object().string("stage", kStageNames[static_cast<u8>(message.stage)]).boolean("error", message.is_error);
    json_.string("text", message.text).open_array("lines");
    for (const auto& [path, line] : message.lines)
      json_.open_array().number(source_number(path)).number(line).close_array();
    json_.close_array().close_object();
  }
  json_.close_array();
}

}  // namespace

void write_json(OutputFile& out, const Recording& recording, const Summary& summary) {
  out.write(Document(recording, summary, nullptr).text());
  out.write("\n");
}

void write_page(OutputFile& out, const Recording& recording, const Summary& summary) {
  const std::string_view page = kPageText;
  const std::size_t mark = page.find(kDataMark);
  QUERN_CHECK(mark != std::string_view::npos);
  out.write(page.substr(0, mark));
  const Document document(recording, summary, &out);
  out.write("<script type=\"application/json\" id=\"report\">");
  out.write(document.text());
  out.write("</script>");
  out.write(page.substr(mark + kDataMark.size()));
}

}  // namespace quern::explain
