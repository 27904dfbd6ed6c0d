// The extensions that take more than a line to recognize.
#include "front/warn/extensions.h"

#include "base/format.h"
#include "diag/warn_diags.h"

namespace quern {
namespace {

struct KeywordYear {
  std::string_view spelling;
  u16 c_year;
  u16 cxx_year = kAlways;
};

// Other spellings, such as __thread and __complex__, are the implementation's own.
constexpr KeywordYear kKeywordYears[] = {
    {"_Bool", 1999},         {"_Complex", 1999},           {"__func__", 1999},
    {"_Alignas", 2011},      {"_Alignof", 2011},           {"_Atomic", 2011},
    {"_Generic", 2011},      {"_Noreturn", 2011},          {"_Static_assert", 2011},
    {"_Thread_local", 2011}, {"_Float16", kNever},         {"_Float32", kNever},
    {"_Float32x", kNever},   {"_Float64", kNever},         {"_Float64x", kNever},
    {"_Float128", kNever},   {"__FUNCTION__", kNever},     {"__PRETTY_FUNCTION__", kNever},
    {"__label__", kNever},   {"__int128", kNever, kNever},
};

bool ends_flexibly(QualType type) {
  const Record* record = type.base_element().record();
  return record && record->has_flexible_array;
}

}  // namespace

void note_extension(Sema& s, SourceLoc loc, std::string_view what) { s.report(loc, Diag::Extension, what); }

void report_newer_feature(Sema& s, SourceLoc loc, std::string_view what, u16 year) {
  if (year == kNever) return note_extension(s, loc, what);
  s.report(loc, Diag::NewerFeature, what, s.cxx ? "C++" : "C", year % 100);
}

void check_keyword(Sema& s, const Token& token) {
  const KeywordYear* found = std::ranges::find(kKeywordYears, token.spelling(), &KeywordYear::spelling);
  if (found != std::end(kKeywordYears))
    note_feature(s, token.loc, format("'{}'", found->spelling), found->c_year, found->cxx_year);
}

void check_keyword_type(Sema& s, QualType type, SourceLoc loc) {
  if (type->is_complex() && type.pointee()->is_integer()) note_feature(s, loc, "a complex integer", kNever);
  if ((type->kind == TypeKind::LongLong || type->kind == TypeKind::ULongLong) &&
      s.language.year < (s.cxx ? 2011 : 1999))
    s.report(loc, Diag::LongLongInC90);
}

void check_members(Sema& s, const Record& record) {
  const auto is_named = [](const Field* field) { return field->name || !field->is_bit_field; };
  if (!record.is_invalid && std::ranges::none_of(record.fields, is_named))
    note_feature(s, record.loc, "a struct or union with no named member", kNever);
  if (record.has_flexible_array && !record.fields.empty())
    note_feature(s, record.fields.back()->loc, "a flexible array member", 1999, kNever);
  for (const Field* field : record.fields) {
    if (field->is_anonymous()) {
      note_feature(s, field->loc, field->type.record()->is_union() ? "an anonymous union" : "an anonymous struct", 2011,
                   field->type.record()->is_union() ? kAlways : kNever);
    }
    if (!record.is_union() && ends_flexibly(field->type))
      note_feature(s, field->loc, "a member that has a flexible array member", kNever);
  }
}

}  // namespace quern
