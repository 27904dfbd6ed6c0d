// The stack of instantiations under way, and the notes that explain an error inside one.
#include "ast/type_printer.h"
#include "diag/templates_diags.h"
#include "front/observer.h"
#include "front/sema/templates/template_state.h"

namespace quern {

namespace {

constexpr u32 kMostFramesShown = 8;
// In steps of Sema::take_template_step(), going by the memory that each takes.
constexpr u32 kFrameWork = 128, kDefinitionWork = 512;

using Frame = TemplateState::Frame;
using Backtrace = TemplateState::Backtrace;
using Request = TemplateState::Request;

std::string describe(const Frame& frame) {
  return frame.what->is<Function>() ? declaration_to_string(*frame.what, true) : qualified_name(*frame.what);
}

// What led to the outermost frame.
Request outer_request(TemplateState& state) {
  const Request* request = state.frames.empty() ? nullptr : state.requests.find<Request>(state.frames[0].what, nullptr);
  return request ? *request : Request{};
}

Backtrace* current_backtrace(Sema& s) {
  TemplateState& state = template_state(s);
  Backtrace* trace = outer_request(state).backtrace;
  for (const Frame& frame : state.frames) {
    const bool is_repeated = trace && (trace->frame.what == frame.what || trace->frame.point == frame.point);
    if (frame.point && !is_repeated && !s.sources.is_system_header(frame.point))
      trace = s.arena.make<Backtrace>(frame, trace);
  }
  return trace;
}

}  // namespace

Instantiating::Instantiating(Sema& s, const Decl& what, SourceLoc point) : sema_(s) {
  FlatVector<Frame>& frames = template_state(s).frames;
  // One level of a recursion may take two frames: for choosing a pattern or overload, and for the instance.
  if (frames.size() > 2 * s.options.template_depth) [[unlikely]] {
    s.diags.fatal(frames[0].point ? frames[0].point : point, Diag::InstantiationTooDeep, s.options.template_depth,
                  what.name);
  }
  frames.push_back({&what, point});
  s.template_work += kFrameWork;
  if (s.options.observer) s.options.observer->begin_instantiating(what, point);
}

Instantiating::~Instantiating() {
  FlatVector<Frame>& frames = template_state(sema_).frames;
  frames.pop_back();
  if (frames.empty()) sema_.template_work = 0;
  if (sema_.options.observer) sema_.options.observer->end_instantiating();
}

void Sema::refuse_template_work(SourceLoc loc) {
  const Backtrace* outermost = current_backtrace(*this);
  while (outermost && outermost->outer) outermost = outermost->outer;
  diags.fatal(outermost ? outermost->frame.point : loc, Diag::TooMuchTemplateWork, options.template_work);
}

void remember_backtrace(Sema& s, const Decl& instance) {
  TemplateState& state = template_state(s);
  if (state.frames.empty()) return;
  if (s.options.observer) s.options.observer->requested(instance);
  const Request outer = outer_request(state);
  // The implicit members of ordinary classes need one another only as far as the classes were written.
  const Record* owner = instance.parent->try_as<Record>();
  const Function* function = instance.try_as<Function>();
  const u32 depth = outer.depth + !(owner && !owner->instance && function && !function->instance);
  u64* const work = outer.work ? outer.work : s.arena.make<u64>();
  if ((*work += kDefinitionWork) > s.options.template_work) s.refuse_template_work(instance.loc);
  if (depth > s.options.template_depth)
    s.diags.fatal(instance.loc, Diag::InstantiationTooDeep, s.options.template_depth, instance.name);
  state.requests.set(&instance, nullptr, s.arena.make<Request>(current_backtrace(s), depth, work));
}

bool report_with_backtrace(Sema& s, SourceLoc loc, const DiagInfo& diag, std::span<const DiagArg> args) {
  const std::span<const Frame> frames = template_state(s).frames;
  SmallVector<const Frame*, 8> shown;
  for (const Backtrace* trace = current_backtrace(s); trace; trace = trace->outer) shown.push_back(&trace->frame);
  const bool is_moved = diag.severity >= Severity::Error && !shown.empty() && (!loc || s.sources.is_system_header(loc));
  if (is_moved) {
    // One misuse of a library makes many of its lines wrong, and the first says enough.
    FlatVector<SourceLoc>& blamed = template_state(s).blamed;
    if (contains(blamed, shown[0]->point)) return false;
    blamed.push_back(shown[0]->point);
  }
  if (!s.diags.report_list(is_moved ? shown[0]->point : loc, diag, args)) return false;
  if (is_moved) {
    s.diags.report(loc, Diag::NoteInLibrary, describe(frames.back()));
    shown.erase(0);
  } else if (shown.empty()) {
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) shown.push_back(&*frame);
  }
  const u32 left_out = shown.size() > kMostFramesShown ? shown.size() - kMostFramesShown : 0;
  for (u32 index = 0; index < shown.size(); ++index) {
    if (left_out && index == kMostFramesShown / 2) {
      s.diags.report(shown[index]->point, Diag::NoteInstantiationsLeftOut, left_out);
      index += left_out;
    }
    s.diags.report(shown[index]->point, Diag::NoteInstantiatedFrom, describe(*shown[index]));
  }
  return true;
}

}  // namespace quern
