#include "explain/unit.h"

#include "explain/text.h"
#include "pp/files.h"

namespace quern::explain {
namespace {

// What the first line of a diagnostic says: "path:line:column: error: ...".
struct Heading {
  bool is_error;
  std::string_view path;
  u32 line = 0;
};

// Takes ":NUMBER" off the end.
std::optional<u32> take_number(std::string_view& text) {
  const std::size_t colon = text.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || text[colon] != ':' || colon + 1 == text.size()) return std::nullopt;
  u32 number = 0;
  std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
  text = text.substr(0, colon);
  return number;
}

std::optional<Heading> read_heading(std::string_view line) {
  // Quoted source is indented.
  if (line.starts_with(' ')) return std::nullopt;
  const std::size_t warning = line.find(": warning: ");
  const std::size_t label = std::min({line.find(": error: "), line.find(": fatal error: "), warning});
  if (label == std::string_view::npos || line.find(": note: ") < label) return std::nullopt;
  Heading heading{label != warning, line.substr(0, label)};
  const std::optional<u32> last = take_number(heading.path);
  if (last) heading.line = take_number(heading.path).value_or(*last);
  return heading;
}

}  // namespace

std::string without_colors(std::string_view text) {
  std::string plain;
  for (std::size_t escape; (escape = text.find("\x1b[")) != std::string_view::npos;) {
    plain += text.substr(0, escape);
    text.remove_prefix(std::min(text.find_first_not_of("0123456789;", escape + 2), text.size() - 1) + 1);
  }
  return plain += text;
}

Json* SourceTexts::claim(std::string_view path) {
  const Lock lock(mutex_);
  if (paths_.find(path)) return nullptr;
  texts_.resize(paths_.intern(path) + 1);
  return (texts_.back() = std::make_unique<Json>()).get();
}

std::string_view SourceTexts::find(std::string_view path) const {
  const u32 number = paths_.find(path).value_or(0);
  return number ? texts_[number]->text() : std::string_view();
}

// Only assembly that is preprocessed first has a second step.
void Unit::begin_step(const SourceManager& sources, const Diagnostics&) {
  if (step_count_++ == 0) places_.attach(sources);
}

void Unit::adjust(FrontOptions& options) {
  has_front_end_ = true;
  if (settings_.writes_views) options.observer = &templates_;
}

void Unit::adjust(lower::Options& options) {
  if (settings_.writes_views) options.observer = &definitions_;
}

void Unit::adjust(opt::Options& options) {
  if (settings_.writes_views) options.observer = &definitions_;
}

Sink& Unit::watch(Sink& next, const LanguageOptions& language) { return definitions_.watch(next, language.is_cxx()); }

ir::Sink& Unit::watch(ir::Sink& next, const ir::Module& module) {
  has_module_ = true;
  return definitions_.watch(next, module);
}

void Unit::add_messages(std::string_view colored, Stage stage) {
  const std::string plain = without_colors(colored);
  std::string trail;  // the lines that lead up to a heading
  for (std::string_view text = plain; !text.empty();) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const std::optional<Heading> heading = read_heading(line);
    const bool is_trail = line.starts_with("In file included from ") || line.find(": In ") != std::string_view::npos;
    if (heading) {
      Message& message =
          messages.emplace_back(Message{stage, heading->is_error, std::exchange(trail, {}).append(line)});
      const Place place = places_.of_presumed(places_.presumed_file(heading->path), heading->line);
      if (place) message.lines.push_back({places_.file_at(place).path, place - places_.file_at(place).base});
    } else if (messages.empty() || (is_trail && !line.starts_with(' ')) || (!trail.empty() && line.starts_with(' '))) {
      trail += line;
    } else {
      (messages.back().text += std::exchange(trail, {})) += line;
    }
  }
  if (!trail.empty()) messages.push_back({stage, false, trail});
}

void Unit::end_first_step() {
  preprocessor_.finish();
  definitions_.close();
  if (!settings_.writes_views) return;
  if (preprocessor_.context()) preprocessor_.write(preprocessing);
  if (has_front_end_ && !preprocessor_.has_failed()) {
    definitions_.write_trees(front.open_object());
    templates_.write(front);
    front.close_object();
  }
  if (has_module_ && definitions_.is_lowered()) {
    definitions_.write_functions(middle.open_object());
    middle.close_object();
  }
  for (const auto& [input, charset] : preprocessor_.user_files()) {
    if (Json* text = texts_.claim(input->source.path)) write_text(*text, *input, charset, *preprocessor_.context());
  }
}

void Unit::end_step(const pipeline::Step& step, bool succeeded, std::string_view text, std::string_view made) {
  if (step_count_ == 1) end_first_step();
  const bool is_preprocessing = step.product == pipeline::Product::Preprocessed || preprocessor_.has_failed();
  const bool is_back_end = step.kind == pipeline::FileKind::Assembly || definitions_.is_lowered();
  if (!succeeded) failed_stage = is_preprocessing ? Stage::Preprocessing : is_back_end ? Stage::Back : Stage::Front;
  add_messages(text.substr(std::exchange(message_bytes_, text.size())), failed_stage.value_or(Stage::Front));
  has_object = succeeded && step.product == pipeline::Product::Object && !made.empty();
  if (has_object && settings_.writes_views) write_object(object, as_bytes(made), definitions_, settings_.object);
}

}  // namespace quern::explain
