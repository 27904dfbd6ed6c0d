// Finding a base class in a derived one, and converting to it.
#include "ast/shared_bases.h"
#include "diag/classes_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/types.h"

namespace quern {
namespace {

// Finds the subobjects of one class, looking into each virtual base once. It also serves a class still being defined.
class BaseSearch {
 public:
  BaseSearch(const Record& derived, const Record& target, u32 enough) : target_(target), enough_(enough) {
    search(derived, {});
  }

  u32 count = 0;
  BasePath path;

 private:
  void search(const Record& record, BasePath here) {
    for (const Base& base : record.bases) {
      if (count == enough_) return;
      Record* next = base.type.record();
      if (!next || !shared_.is_new(base)) continue;
      const BasePath there =
          base.is_virtual ? BasePath{next, 0} : BasePath{here.virtual_base, here.offset + base.offset};
      if (next != &target_) {
        search(*next, there);
      } else if (count++ == 0) {
        path = there;
      }
    }
  }

  const Record& target_;
  const u32 enough_;
  SharedBases shared_;
};

Expr* apply_path(Sema& s, Expr* expr, const Record& base, BasePath path) {
  const bool is_pointer = expr->type->is_pointer();
  const QualType object = base.type.with((is_pointer ? expr->type.pointee() : expr->type).qualifiers());
  const Expr head{.kind = ExprKind::Convert,
                  .category = expr->category,
                  .loc = expr->loc,
                  .type = is_pointer ? s.types.pointer_to(object) : object};
  return s.nodes.make<PathConvertExpr>(ConvertExpr{{head, expr}, Conversion::ToBase}, path.virtual_base, path.offset);
}

}  // namespace

bool is_derived_from(Sema& s, Record& derived, const Record& base) {
  if (&derived == &base) return false;
  if (!derived.is_complete && !derived.is_being_defined) is_complete(s, derived.type);
  return !derived.bases.empty() && BaseSearch(derived, base, 1).count != 0;
}

std::optional<BasePath> find_base_path(Sema& s, Record& derived, Record& base, bool checks_access, SourceLoc loc) {
  if (&derived == &base) return BasePath{};
  const BaseSearch search(derived, base, 2);
  if (search.count != 1) {
    s.report(loc, search.count ? Diag::BaseIsAmbiguous : Diag::InitializerForNonBase, base.type, derived.type);
    return std::nullopt;
  }
  // A base is accessible if a public member of it would be.
  if (checks_access && !check_access(s, derived, base, {nullptr, Access::Public}, nullptr, loc)) return std::nullopt;
  return search.path;
}

Expr* convert_to_base(Sema& s, Expr* expr, Record& base, bool checks_access, SourceLoc loc) {
  if (expr->type->is_error()) return expr;
  Record& derived = *(expr->type->is_pointer() ? expr->type.pointee() : expr->type).record();
  if (&derived == &base) return expr;
  const std::optional<BasePath> path = find_base_path(s, derived, base, checks_access, loc);
  return path ? apply_path(s, expr, base, *path) : s.make_error(loc);
}

Expr* refer_to_base(Sema& s, Expr* object, const Base& base) {
  return apply_path(s, object, base.record(),
                    base.is_virtual ? BasePath{&base.record(), 0} : BasePath{nullptr, base.offset});
}

}  // namespace quern
