#include "explain/recording.h"

namespace quern::explain {

void Recording::planned(const pipeline::Plan& plan) {
  first_job_ = plan.jobs.data();
  for (const pipeline::Job& job : plan.jobs) {
    const std::string_view input = job.steps.front().input;
    units_.push_back(std::make_unique<Unit>(input == "-" ? "<stdin>" : input, settings_, texts_));
  }
}

link::Observer* Recording::link() {
  has_reached_link_ = links_;
  return links_ ? &linker_ : nullptr;
}

void Recording::reported(std::string_view text) {
  if (!text.empty()) own_messages_.push_back(without_colors(text));
}

const Unit& Recording::unit_of_object(u32 object) const {
  for (const std::unique_ptr<Unit>& unit : units_) {
    if (unit->has_object && object-- == 0) return *unit;
  }
  QUERN_UNREACHABLE("the linker has an object that no unit made");
}

// It is about each line of the user's that it names as "path:line".
Message Recording::link_message(std::string_view text) const {
  const std::string_view heading = text.substr(0, text.find('\n'));
  Message message{Stage::Link, heading.find("warning: ") == std::string_view::npos, std::string(text)};
  Strings tried;
  for (const std::unique_ptr<Unit>& unit : units_) {
    for (const Places::File& file : unit->places().files()) {
      if (file.is_system || tried.find(file.path)) continue;
      tried.intern(file.path);
      const std::string mention = file.path + ':';
      for (std::size_t at = 0; (at = text.find(mention, at)) != std::string_view::npos; at += mention.size()) {
        u32 line = 0;
        std::from_chars(text.data() + at + mention.size(), text.data() + text.size(), line);
        const bool is_whole = at == 0 || text[at - 1] == ' ' || text[at - 1] == '\n';
        if (is_whole && line != 0 && line <= file.line_count) message.lines.push_back({file.path, line});
      }
    }
  }
  return message;
}

std::vector<Message> Recording::messages() const {
  std::vector<Message> all;
  for (const std::unique_ptr<Unit>& unit : units_) all.insert(all.end(), unit->messages.begin(), unit->messages.end());
  for (const std::string& text : own_messages_) all.push_back(link_message(text));
  for (const std::string& text : linker_.messages()) all.push_back(link_message(text));
  return all;
}

}  // namespace quern::explain
