// Replaces a call of the C library with one of a simpler function: output that needs no formatting and whose result is
// ignored goes to puts and its kin, and a float is rounded as a float. It declares those, so it needs
// Body::table_owner.
#include "opt/fold/constants.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

using enum Library;

// Where a function of the printf family has its operands. A stream is the first.
struct Printer {
  Library library;
  bool has_stream;
  u8 format;
  bool takes_va_list;
};

constexpr Printer kPrinters[] = {
    {Printf, false, 0, false},    {Vprintf, false, 0, true},    {Fprintf, true, 1, false},
    {Vfprintf, true, 1, true},    {PrintfChk, false, 1, false}, {VprintfChk, false, 1, true},
    {FprintfChk, true, 2, false}, {VfprintfChk, true, 2, true},
};

class Lightener {
 public:
  Lightener(Body& body, InstId call) : body_(body), id_(call), arguments_(body.function.list(body[call])) {}

  void run(Library library, bool is_used) {
    if (is_double_rounding(library)) return narrow(static_cast<Library>(static_cast<u8>(library) + 1));
    if (is_used || body_[id_].has(kForwardsVarargs)) return;
    if (library == Fputs) {
      stream_ = arguments_[1];
      print_constant(arguments_[0]);
    }
    const Printer* printer = std::ranges::find(kPrinters, library, &Printer::library);
    if (printer != std::end(kPrinters)) print(*printer);
  }

 private:
  bool call(Library library, std::initializer_list<Value> arguments) {
    const GlobalId callee = body_.table_owner->declare(library);
    if (!callee) return false;
    const SignatureId signature = body_.facts.signature_of(library);
    Inst& inst = body_[id_];
    inst.args[0] = callee;
    inst.imm = static_cast<i32>(signature.index);
    inst.type = body_.module[signature].results[0].type;
    body_.function.set_list(inst, arguments);
    return true;
  }

  void narrow(Library library) {
    const Inst widened = body_.definition(arguments_[0]);
    if (body_[id_].op != Op::Call || widened.op != Op::FConvert || body_.type_of(widened.args[0]) != Type::F32) return;
    if (!body_.table_owner->declare(library)) return;
    const InstId original = std::exchange(id_, body_.insert(id_, body_[id_]));
    call(library, {widened.args[0]});
    body_.replace(original, body_.insert(original, Op::FConvert, Type::F64, id_));
  }

  void print(const Printer& printer) {
    if (printer.has_stream) stream_ = arguments_[0];
    const std::optional<std::string_view> format = read_string(body_, arguments_[printer.format]);
    if (!format) return;
    if (format->find('%') == format->npos) return static_cast<void>(print_constant(arguments_[printer.format]));
    if (printer.takes_va_list || arguments_.size() != printer.format + 2u) return;
    const Value operand = arguments_.back();
    const Type type = body_.type_of(operand);
    if (format == "%c" && type == Type::I32) print_character(operand);
    if (format == "%s\n" && type == kPointer && !stream_) call(Puts, {operand});
    if (format == "%s" && type == kPointer && !print_constant(operand) && stream_) call(Fputs, {operand, stream_});
  }

  bool print_character(Value character) {
    return stream_ ? call(Fputc, {character, stream_}) : call(Putchar, {character});
  }

  bool print_constant(Value string) {
    const std::optional<std::string_view> text = read_string(body_, string);
    if (!text) return false;
    if (text->empty()) {
      const BlockId block = body_[id_].block;
      body_[id_].op == Op::Call ? body_.function.unlink(id_) : body_.jump(block, body_.function.successors(block)[0]);
      return true;
    }
    if (text->size() == 1) return print_character(body_.integer(Type::I32, static_cast<u8>(text->front())));
    if (stream_)
      return call(Fwrite, {string, body_.integer(kPointer, 1), body_.integer(kPointer, text->size()), stream_});
    if (!text->ends_with('\n') || !body_.table_owner->declare(Puts)) return false;
    SmallVector<u8> line;
    for (const char character : *text) line.push_back(character);
    line.back() = 0;
    return call(Puts, {body_.table_owner->add_table(line, 1)});
  }

  Body& body_;
  InstId id_;
  const SmallVector<Value> arguments_;
  Value stream_;  // none for the standard output
};

}  // namespace

void lighten_calls(Body& body) {
  if (!body.table_owner || !body.options.builtins) return;
  const Table<u32> uses = body.count_uses();
  for (const BlockId block : body.cfg().order()) {
    for (const InstId id : body.function.insts_of(block)) {
      const Library library = is_call(body[id].op) ? body.facts.named_library(body[id]) : None;
      if (!may_lighten(library)) continue;
      body.resolve_operands(id);
      Lightener(body, id).run(library, uses[id.index] != 0);
    }
  }
}

}  // namespace quern::opt
