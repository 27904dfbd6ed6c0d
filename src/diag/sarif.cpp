// Each result ends with its list of related locations, so that a note only has to reopen that.
#include "diag/sarif.h"

#include "base/format.h"
#include "base/text.h"
#include "base/utf8.h"

namespace quern {
namespace {

constexpr std::string_view kResultEnd = "]}";
// Of a longer line, columns are counted in bytes, so that many reports on one line take linear time.
constexpr u32 kMostCountedBytes = 4096;
constexpr u32 kMostMacroSteps = 8;

std::string quote(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const Utf8Character character = decode_utf8(text);
    if (character.size == 0) {
      out += "\\ufffd";
    } else if (character.code < ' ' || character.code == '"' || character.code == '\\') {
      append_format(out, "\\u{:04x}", static_cast<u32>(character.code));
    } else {
      out += text.substr(0, character.size);
    }
    text.remove_prefix(std::max(character.size, 1u));
  }
  return out += '"';
}

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool is_plain = is_alphanumeric(c) || std::string_view("-._~/").find(c) != std::string_view::npos;
    is_plain ? void(uri += c) : void(append_format(uri, "%{:02X}", static_cast<u8>(c)));
  }
  return uri;
}

// The members of a location object.
std::string describe(const SourceManager& sources, SourceLoc loc) {
  const PresumedLoc place = sources.presumed(loc);
  std::string text = format(R"("physicalLocation":{{"artifactLocation":{{"uri":"{}"}})", uri_of(place.file));
  if (place.line && place.column) {
    u32 column = place.column;
    if (column <= kMostCountedBytes) {
      for (const char byte : sources.line_text(loc).substr(0, place.column - 1)) column -= (byte & 0xc0) == 0x80;
    }
    append_format(text, R"(,"region":{{"startLine":{},"startColumn":{}}})", place.line, column);
  }
  return text += '}';
}

void add_related(std::string& results, const SourceManager& sources, SourceLoc loc, std::string_view message) {
  results.resize(results.size() - kResultEnd.size());
  if (!results.ends_with('[')) results += ',';
  // The entries must differ, and an id need only be unique.
  append_format(results, R"({{"id":{},{}{}"message":{{"text":{}}}}}{})", results.size(),
                loc ? describe(sources, loc) : "", loc ? "," : "", quote(message), kResultEnd);
}

}  // namespace

void add_sarif_result(std::string& results, const SourceManager& sources, SourceLoc loc, DiagLabel label,
                      std::string_view message, std::string_view rule) {
  if (label == DiagLabel::Note && !results.empty()) return add_related(results, sources, loc, message);
  const std::string_view level = label == DiagLabel::Note ? "note" : label == DiagLabel::Warning ? "warning" : "error";
  append_format(results,
                R"({}{{"ruleId":{},"level":"{}","message":{{"text":{}}},"locations":[{}],"relatedLocations":[{})",
                results.empty() ? "" : ",", quote(rule.empty() ? level : rule), level, quote(message),
                loc ? '{' + describe(sources, loc) + '}' : "", kResultEnd);
  // The result stands where the outermost macro is used.
  for (u32 step = 0; loc.in_macro() && step < kMostMacroSteps; ++step, loc = sources.expansion(loc).call) {
    add_related(results, sources, sources.spelling_loc(loc),
                format("in the macro '{}'", sources.macro_name(sources.expansion(loc))));
  }
}

std::string make_sarif_log(std::string_view results, bool succeeded) {
  return format(
      R"({{"version":"2.1.0","runs":[{{"tool":{{"driver":{{"name":"Quern"}}}},"columnKind":"unicodeCodePoints",)"
      R"("invocations":[{{"executionSuccessful":{}}}],"results":[{}]}}]}})"
      "\n",
      succeeded, results);
}

}  // namespace quern
