// Checks the arguments of printf, scanf and their kin against their formats.
#include <cstdarg>

#include "base/text.h"
#include "run/interpreter/host.h"
#include "run/interpreter/library.h"
#include "run/interpreter/native.h"
#include "run/interpreter/report.h"

namespace quern::run::interpreter {
namespace {

// The variable arguments of a call, or a copy of the va_list that it passes.
class Arguments {
 public:
  Arguments(const NativeCall& call, u32 first, bool takes_list)
      : operands_(call.site.signature->operands.subspan(first)),
        next_(call.arguments + first),
        takes_list_(takes_list) {
    if (!takes_list) return;
    check_range(next_->value, sizeof list_, Access::Read);
    std::memcpy(&list_, reinterpret_cast<const void*>(next_->value), sizeof list_);
  }

  // `kind` is I64 for any integer or pointer. Gives nothing once the arguments have run out.
  std::optional<Register> take(ir::Type kind) {
    if (takes_list_) {
      if (kind == ir::Type::I64) return Register{va_arg(list_, u64), 0};
      kind == ir::Type::F64 ? static_cast<void>(va_arg(list_, double)) : static_cast<void>(va_arg(list_, long double));
      return Register{};
    }
    if (operands_.empty()) return {};
    const ir::Type type = operands_.front().type;
    operands_ = operands_.subspan(1);
    return *std::exchange(next_, next_ + register_count(type));
  }

 private:
  std::span<const ir::AbiValue> operands_;
  const Register* next_;
  bool takes_list_;
  std::va_list list_;
};

// What is left of a format.
class Format {
 public:
  explicit Format(u64 address) : text_(reinterpret_cast<const char*>(address), check_string(address)) {}

  // Moves past the next percent sign.
  bool find_conversion() { return skip_past('%'); }
  bool skip_past(char wanted) {
    const std::size_t at = text_.find(wanted);
    text_.remove_prefix(at == text_.npos ? text_.size() : at + 1);
    return at != text_.npos;
  }
  bool accept(char wanted) {
    const bool is_there = text_.starts_with(wanted);
    text_.remove_prefix(is_there);
    return is_there;
  }
  std::string_view take_any_of(std::string_view letters) { return quern::take_any_of(text_, letters); }
  u64 take_number() {
    u64 number = 0;
    for (const char digit : take_any_of("0123456789")) number = number * 10 + (digit - '0');
    return number;
  }
  char take_letter() {
    const char letter = text_.empty() ? '\0' : text_.front();
    accept(letter);
    return letter;
  }

 private:
  std::string_view text_;
};

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != letters.npos; }

// Returns false at a conversion that it does not know, such as one with a numbered argument.
bool check_conversion(Format& format, Arguments& arguments) {
  const auto take = [&](ir::Type kind) {
    const std::optional<Register> argument = arguments.take(kind);
    if (argument && argument->undefined) report_uninitialized(UninitializedUse::Argument);
    return argument ? argument->value : 0;
  };
  format.take_any_of("#0- +'I");
  const bool takes_width = format.accept('*');
  format.take_number();
  const bool has_precision = format.accept('.');
  const bool takes_precision = has_precision && format.accept('*');
  u64 precision = has_precision ? format.take_number() : ~u64{0};
  const std::string_view size = format.take_any_of("hlLqjzZt");
  const char letter = format.take_letter();
  if (!is_one_of(letter, "diouxXbBcCpeEfFgGaAsSnm%")) return false;
  if (takes_width) take(ir::Type::I64);
  if (takes_precision) precision = i64{static_cast<i32>(take(ir::Type::I64))};
  if (is_one_of(letter, "m%")) return true;
  const bool is_real = is_one_of(letter, "eEfFgGaA");
  const u64 argument = take(!is_real ? ir::Type::I64 : size == "L" || size == "ll" ? host::kLongDouble : ir::Type::F64);
  if (letter == 'n') expose(argument);
  // The library prints a null pointer as such.
  if (letter == 's' && size.empty() && argument != 0) check_string(argument, precision);
  // A precision counts the bytes that come out, so it does not tell how many wide characters are read.
  if (letter == 's' && size == "l" && argument != 0 && !has_precision) check_string<wchar_t>(argument);
  return true;
}

// How many bytes a conversion of scanf has stored at `target`, or at least.
u64 scanned_size(char letter, std::string_view size, u64 target) {
  if (letter == 'p' || is_one_of('m', size)) return sizeof(void*);
  if (is_one_of(letter, "s[")) return size.empty() ? std::strlen(reinterpret_cast<char*>(target)) + 1 : 1;
  // The input may have ended before the width was reached.
  if (letter == 'c') return 1;
  if (is_one_of(letter, "eEfFgGaA"))
    return size.empty() ? sizeof(float) : size == "l" ? sizeof(double) : sizeof(long double);
  return size.empty() ? sizeof(int) : size == "hh" ? 1 : size == "h" ? sizeof(short) : sizeof(long);
}

}  // namespace

void check_print_arguments(const NativeCall& call, u32 format_index, bool takes_list) {
  Format format(call[format_index]);
  Arguments arguments(call, format_index + 1, takes_list);
  while (format.find_conversion()) {
    if (!check_conversion(format, arguments)) return call.expose_arguments();
  }
}

// Afterwards, each value that was stored must have fitted.
void run_scan(NativeCall& call, u32 format_index) {
  Format format(call[format_index]);
  Arguments arguments(call, format_index + 1, false);
  call.expose_arguments();
  for (auto assigned = static_cast<i32>(call.run()); assigned > 0 && format.find_conversion();) {
    const bool is_skipped = format.accept('*');
    format.take_number();
    format.take_any_of("'I");
    const std::string_view size = format.take_any_of("mhlLqjzt");
    const char letter = format.take_letter();
    if (letter == '[') {
      format.accept('^');
      format.accept(']');
      format.skip_past(']');
    }
    if (is_skipped || letter == '%') continue;
    const std::optional<Register> target = arguments.take(ir::Type::I64);
    if (!target || !is_one_of(letter, "diouxXeEfFgGaAscp[n")) return;
    assigned -= letter != 'n';
    check_range(target->value, scanned_size(letter, size, target->value), Access::Write);
  }
}

}  // namespace quern::run::interpreter
