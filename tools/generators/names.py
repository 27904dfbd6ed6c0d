"""Name mangling: one compiler defines functions that the other refers to, so a difference fails to link."""

import re

from .program import Case, Form, Generator, in_half

PRELUDE = """
template <class...> struct List { struct In; template <class> struct Deep; };
namespace std { template <class> struct allocator; struct plain; }
namespace outer {
struct Nest { typedef Nest type; template <class> struct Member; static const int value = 3; enum E {}; };
namespace inner { struct Leaf; template <class, long> struct Pair; }
inline namespace v2 __attribute__((abi_tag("v2"))) { struct Tagged; }
}
template <class T> using Pointer = T*;
template <class T> using ToConst = const T*;
template <class T> using ToArray = T (*)[3];
template <class R, class... A> using ToFunction = R (*)(A&...);
template <class R, class A> using ToMethod = R (outer::Nest::*)(A*) const;
template <class T> using ToField = T outer::inner::Leaf::*;
"""
LEAVES = ["int", "char", "outer::Nest", "outer::Nest::E", "outer::inner::Leaf*", "std::plain*", "outer::Tagged*"]
DEPENDENT_LEAVES = ["T", "T", "typename T::type", "List<P...>", "List<P*..., T>", "outer::inner::Pair<T, N>*",
                    "outer::inner::Pair<int, N + T::value>*", "typename T::template Member<T>*", "decltype(T())"]
COMPOUNDS = ["Pointer<@>", "ToConst<@>", "ToArray<@>", "ToFunction<@*, @, @>", "ToMethod<@*, @>", "ToField<@>",
             "List<>", "List<@, @>", "typename List<@>::In*", "typename List<@>::template Deep<@>*",
             "std::allocator<@>*", "outer::inner::Pair<@, -1>*"]


class Names(Generator):
    languages = ("c++",)
    usual_cases = 150
    form = Form.HALVES
    prelude = PRELUDE

    def any_type(self, leaves: list[str], depth: int) -> str:
        """An object type. The prelude's aliases keep the spelling free of declarators."""
        if depth == 0 or self.dice.chance(20):
            return self.dice.choice(leaves)
        return re.sub("@", lambda _: self.any_type(leaves, depth - 1), self.dice.choice(COMPOUNDS))

    def case(self) -> Case:
        dice = self.dice
        is_template = dice.chance(50)
        result, *types = (self.any_type(LEAVES + DEPENDENT_LEAVES * is_template, 3) for _ in dice.times(2, 5))
        scope, name = dice.pick("outer", "outer::inner", "std"), self.fresh("n")
        parameters = ", ".join(kind + dice.pick("&", "*", "&&") for kind in types)
        head = f"{'template <class T, int N, class... P> ' * is_template}{result}* {name}({parameters})"
        address = f"&{scope}::{name}{'<outer::Nest, 2, int, outer::Nest>' * is_template}"
        definition = f"namespace {scope} {{ {head} {{ return 0; }} }}\nauto kept_{name} = {address};"
        return Case(f"auto volatile used = {address};", f"namespace {scope} {{ {head}; }}\n{in_half(1, definition)}")
