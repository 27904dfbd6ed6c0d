#include "pipeline/program.h"

#include "base/bytes.h"

namespace quern::pipeline {

SourceAwareSink Program::message_sink() const {
  SourceAwareSink sink;
  for (const Unit& unit : units) sink.add_input(unit.globals);
  return sink;
}

bool Program::link(link::Request request, link::MessageSink& sink) const {
  const std::vector<std::string_view> arguments(link_command.begin(), link_command.end());
  std::vector<link::MemoryInput> objects;
  objects.reserve(units.size());
  for (const Unit& unit : units) {
    objects.push_back({unit.name, as_bytes(unit.object)});
  }
  request.arguments = arguments;
  request.memory_inputs = objects;
  return link::link(request, sink);
}

}  // namespace quern::pipeline
