// Everything that is recorded about one source, on the thread that compiles it.
#pragma once

#include "base/thread_pool.h"
#include "explain/definitions.h"
#include "explain/object.h"
#include "explain/preprocessing.h"
#include "explain/templates.h"
#include "pipeline/observer.h"

namespace quern::explain {

enum class Stage : u8 { Text, Preprocessing, Front, Middle, Back, Link };

struct Message {
  struct Line {
    std::string path;
    u32 line;
  };

  Stage stage;
  bool is_error;
  std::string text;
  std::vector<Line> lines;  // that it is about
};

// The texts of the user's files. A header is written once, by the first unit to end that has read it.
class SourceTexts {
 public:
  // Null if another unit has claimed the file.
  Json* claim(std::string_view path);
  // Empty for a system header. No unit may be at work.
  std::string_view find(std::string_view path) const;

 private:
  Mutex mutex_;
  Strings paths_;
  std::vector<std::unique_ptr<Json>> texts_;
};

struct UnitSettings {
  bool writes_views;  // otherwise only what the terminal's views need is kept
  const LineQuery* query;
  ObjectOptions object;
};

class Unit final : public pipeline::JobObserver {
 public:
  Unit(std::string_view name, const UnitSettings& settings, SourceTexts& texts)
      : name(name), settings_(settings), texts_(texts) {}

  const Places& places() const { return places_; }
  const PreprocessingRecorder& preprocessor() const { return preprocessor_; }
  const DefinitionRecorder& definitions() const { return definitions_; }

  const std::string name;
  std::optional<Stage> failed_stage;
  std::vector<Message> messages;
  bool has_object = false;
  // Each is empty if the unit did not get so far.
  Json preprocessing;
  Json front;
  Json middle;
  Json object;

 private:
  void begin_step(const SourceManager& sources, const Diagnostics& diagnostics) override;
  void adjust(PreprocessorOptions& options) override { options.observer = &preprocessor_; }
  void adjust(FrontOptions& options) override;
  void adjust(lower::Options& options) override;
  void adjust(opt::Options& options) override;
  Sink& watch(Sink& next, const LanguageOptions& language) override;
  ir::Sink& watch(ir::Sink& next, const ir::Module& module) override;
  void end_step(const pipeline::Step& step, bool succeeded, std::string_view text, std::string_view made) override;

  void end_first_step();
  void add_messages(std::string_view text, Stage stage);

  const UnitSettings& settings_;
  SourceTexts& texts_;
  Places places_;
  Clock clock_;
  PreprocessingRecorder preprocessor_{places_, clock_, settings_.query};
  TemplateRecorder templates_{places_, clock_};
  DefinitionRecorder definitions_{places_, clock_};
  u32 step_count_ = 0;
  std::size_t message_bytes_ = 0;  // from earlier steps
  bool has_front_end_ = false;
  bool has_module_ = false;
};

// The text without the terminal's colours.
std::string without_colors(std::string_view text);

}  // namespace quern::explain
