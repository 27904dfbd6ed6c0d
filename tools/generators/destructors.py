"""The order of constructors and destructors when exceptions leave expressions, statements and unfinished objects.

Everything that happens is logged and counted. A case runs once for each step, throwing at that step, and prints a line
each time. Only orders that the standard or the ABI fixes are used: no call has two arguments.
"""

from dataclasses import dataclass, replace

from .program import Case, Generator

PRELUDE = """\
#include <initializer_list>
namespace std { int uncaught_exceptions() noexcept; }
static int steps_left, objects, alive, flips;
static bool is_quiet;
#define LOG(...) (is_quiet || printf(__VA_ARGS__))
static void step() { if (steps_left-- == 0) { LOG(" throw"); throw 0; } }
static bool flip() { step(); return 0x2d35 >> flips++ % 14 & 1; }
struct T {
  int id;
  T(int tag = 0) { step(); alive += id = ++objects; LOG(" +%d:%d", id, tag); }
  T(const T& other) { step(); alive += id = ++objects; LOG(" +%d=%d", id, other.id); }
  ~T() { LOG(" -%d", id); alive -= id, id = -1000; }
  const T& self() const { step(); return *this; }
  T next() const { return T(id); }
  explicit operator bool() const { return flip(); }
};
struct Loud : T {
  using T::T;
  ~Loud() noexcept(false) { if (!std::uncaught_exceptions()) step(); }
};
// Only the balance is checked once a temporary's destructor has thrown, since each compiler has its own order then.
struct Passing : Loud {
  using Loud::Loud;
  ~Passing() noexcept(false) { is_quiet |= steps_left == 0; }
};
// It logs nothing, for where g++ has the order wrong: a result while locals are destroyed, and a holder of a temporary.
struct Silent {
  Silent(const T&) { step(), ++alive; }
  ~Silent() { --alive; }
};
struct Pair { T first, second = T(77); };
struct Nest { Pair pair; T items[2]; };
struct Bound { const T& first; Silent second; };
template <class Object> struct Heap : Object {
  static void* operator new(unsigned long size) { step(); LOG(" new"), ++alive; return __builtin_malloc(size); }
  static void* operator new[](unsigned long size) { return operator new(size); }
  static void operator delete(void* memory) { LOG(" delete"), --alive; __builtin_free(memory); }
  static void operator delete[](void* memory) { operator delete(memory); }
};
template <class Object> static void drop(Object* object) { delete object; }
template <class Object> static void drop_all(Object* objects) { delete[] objects; }
static T by_reference(const T& t = T(88)) { step(); return t; }
static int by_value(T t) { step(); return t.id; }
static int by_list(std::initializer_list<T> list) { step(); return list.size(); }
static void try_each_step(Silent (*function)()) {
  for (int chosen = 0; chosen < 60 && steps_left <= 0; ++chosen) {
    steps_left = chosen, objects = alive = flips = is_quiet = 0;
    try { function(); } catch (int) { printf(" caught"); } catch (const T& t) { printf(" caught%d", t.id); }
    printf(alive ? " unbalanced\\n" : "\\n");
  }
  steps_left = 0;
}
"""


@dataclass(frozen=True)
class Context:
    variables: tuple[str, ...] = ()
    jumps: tuple[str, ...] = ()  # the statements that may leave from here


@dataclass(frozen=True)
class Class:
    name: str
    virtual_bases: frozenset[str]


class Destructors(Generator):
    languages = ("c++",)
    usual_cases = 80
    prelude = PRELUDE
    asks_clang = True
    flaw = "unbalanced"
    classes: list[Class]

    def value(self, context: Context, depth: int) -> str:
        """An expression of type T."""
        dice = self.dice
        if depth <= 0:
            is_named = context.variables and dice.chance(25)
            return dice.choice(context.variables) if is_named else f"T({dice.randrange(99)})"
        a, b = self.value(context, depth - 1), self.value(context, depth - 2)
        return dice.pick(f"{a}.next()", f"{a}.self()", f"by_reference({dice.maybe(80, a)})",
                         f"T({self.number(context, depth)})",
                         f"({self.condition(context, depth - 1)} ? {a} : {b})",
                         f"({self.effect(context, depth - 1)}, {b})",
                         f"(flip() ? {a} : throw 1)", f"Pair{{{a}, {b}}}.{dice.pick('first', 'second')}",
                         f"Passing({a}.id).next()")

    def values(self, context: Context, depth: int, least: int, most: int) -> str:
        return ", ".join(self.value(context, self.dice.randint(0, max(depth, 0))) for _ in self.dice.times(least, most))

    def number(self, context: Context, depth: int) -> str:
        a = self.value(context, depth - 1)
        return self.dice.pick(f"{a}.id", f"by_value({a})", f"by_list({{{self.values(context, depth - 1, 1, 3)}}})")

    def condition(self, context: Context, depth: int) -> str:
        if depth <= 0:
            return "flip()"
        a = f"bool({self.value(context, depth - 1)})"
        return self.dice.pick(a, f"({a} {self.dice.pick('&&', '||')} {self.condition(context, depth - 1)})")

    def closure(self, context: Context, depth: int) -> str:
        captures = [f"c{index} = {self.value(context, depth)}" for index in self.dice.times(1, 2)]
        return f"[{', '.join(captures)}] {{ return c0.next(); }}"

    def construction(self, context: Context, depth: int) -> tuple[str, str]:
        """A class, and an initializer for it."""
        dice = self.dice
        if self.classes and dice.chance(50):
            return dice.choice(self.classes).name, dice.pick("{}", f"{{{self.number(context, depth)}}}")
        return dice.pick(("Pair", f"{{{self.values(context, depth, 0, 2)}}}"), ("Passing", "{5}"),
                         ("Nest",
                          f"{{{{{self.values(context, depth, 0, 2)}}}, {{{self.values(context, depth, 0, 2)}}}}}"))

    def effect(self, context: Context, depth: int) -> str:
        dice = self.dice
        if depth <= 0:
            return "step()"
        name, initializer = self.construction(context, depth - 1)
        match dice.randrange(8):
            case 0:
                return f"drop(new Heap<{name}>{{{initializer}}})" if name in ("Pair",
                                                                              "Nest") else f"drop(new Heap<{name}>)"
            case 1:
                return f"drop_all(new Heap<{name}>[1 + flip()])"
            case 2:
                return f"drop_all(new T[2 + flip()]{{{self.values(context, depth - 1, 0, 2)}}})"
            case 3:
                return f"drop(new {name}{initializer})"
            case 4:
                return f"(void){self.closure(context, depth - 1)}()"
            case 5:
                return f"(void){name}{initializer}"
        return f"(void){self.value(context, depth)}"

    def declaration(self, context: Context) -> tuple[str, str]:
        """Its text, and an expression for a T that it keeps alive, if there is one."""
        dice = self.dice
        name = self.fresh("v")
        value = self.value(context, dice.randint(0, 2))
        kind, initializer = self.construction(context, 1)
        return dice.pick((f"T {name} = {value};", name), (f"T {name} = {value};", name),
                         (f"Loud {name};", f"{name}.self()"),
                         (f"const T& {name} = flip() ? {value}.next() : T(1);", name),
                         (f"const T& {name} = Pair{{{value}}}.second;", name),
                         (f"T {name}[3] = {{{self.values(context, 1, 0, 3)}}};", f"{name}[1]"),
                         (f"T {name}[2][2] = {{{{{value}}}}};", ""), (f"{kind} {name}[2];", ""),
                         (f"{kind} {name}{initializer};", ""),
                         (f"{kind} {name}{initializer}, copy{name} = {name};", ""),
                         (f"Bound {name}{{{value}.next(), T(2)}};", f"{name}.first"),
                         (f"auto [{name}, other{name}] = Pair{{{value}}};", ""),
                         (f"auto {name} = {self.closure(context, 1)}; {dice.maybe(40, f'auto copy{name} = {name};')}",
                          ""),
                         (f"std::initializer_list<T> {name} = {{{self.values(context, 1, 1, 2)}}};", ""))

    def block(self, context: Context, depth: int) -> str:
        lines = []
        for _ in self.dice.times(1, 3 if depth else 2):
            if self.dice.chance(45):
                text, variable = self.declaration(context)
                context = replace(context, variables=context.variables + (variable,) * bool(variable))
            else:
                text = self.statement(context, depth)
            lines.append(text)
        return f"{{ {' '.join(lines)} }}"

    def statement(self, context: Context, depth: int) -> str:
        dice = self.dice
        name = self.fresh("s")
        value = self.value(context, 1)
        if depth == 0 or dice.chance(30):
            jump = dice.pick(*context.jumps * 2, f"return {value};", f"throw {value}.next();")
            return dice.pick(f"{self.effect(context, 2)};",
                             f"if ({self.condition(context, dice.randint(0, 1))}) {jump}")

        def block(*jumps: str) -> str:
            return self.block(replace(context, jumps=context.jumps + jumps), depth - 1)

        match dice.randrange(9):
            case 0:
                return f"if (T {name} = {value}) {block()} else {block()}"
            case 1:
                # g++ destroys a condition's variable before the increment, which is too early.
                rest = dice.pick(f"T in{name} = {value};", f"{self.condition(context, 1)}; {self.effect(context, 1)}")
                return f"for (T {name}; {rest}) {block('break;', 'continue;')}"
            case 2:
                return f"for (T {name} : {{T(3), {value}.next()}}) {block('break;', 'continue;')}"
            case 3:
                return f"do {block('break;', 'continue;')} while ({self.condition(context, 1)});"
            case 4:
                return f"{{ {block(f'goto {name};')} {name}:; }}"
            case 5:
                return f"{{ {name}: T in{name}; {block()} if (flip()) goto {name}; }}"
            case 6:
                return f"switch (T {name}; int(flip())) {{ case 0: {block('break;')} default: {block('break;')} }}"
        caught = dice.pick("int", "...", "T", "const T&")
        return f"try {block()} catch ({caught}) {block('throw;')}"

    def define_class(self) -> str:
        dice = self.dice
        name = self.fresh("C")
        bases = [(base, dice.chance(50)) for base in dice.sample(self.classes, dice.randint(0, len(self.classes)))]
        shared = frozenset().union(*(base.virtual_bases | ({base.name} if is_virtual else set()) for base,
                                     is_virtual in bases))
        # A base that is both direct and inherited as virtual could not be named in an initializer.
        listed = [f"{'virtual ' * (base.name in shared)}{base.name}" for base, _ in bases]
        context = Context()
        initializers = [f"{base.name}({self.number(context, 1)})" for base, _ in bases if dice.chance(50)]
        members = []
        for index in dice.times(1, 2):
            member, initializer = dice.pick((f"T m{index}", f"({self.value(context, 1)})"), (f"Loud m{index}", "(4)"),
                                            (f"T m{index}[2]", f"{{{self.values(context, 1, 1, 2)}}}"),
                                            (f"T m{index} = {self.value(context, 1)}", "()"))
            members.append(f"{member};")
            initializers += [f"m{index}{initializer}"] * dice.chance(60)
        start = f"{' : ' * bool(initializers)}{', '.join(initializers)} {{ {self.effect(context, 1)}; }}"
        start = f'try{start} catch (int) {{ LOG(" handler"); }}' if dice.chance(20) else start
        delegating = f" : {name}({self.number(context, 1)}) {{ step(); }}"
        self.classes.append(Class(name, shared))
        return (f"struct {name}{' : ' * bool(listed)}{', '.join(listed)} {{\n  {' '.join(members)}\n"
                f"  {name}(int) {start}\n"
                f"  {name}(){dice.pick(delegating, ' = default;')}\n"
                f'  {dice.maybe(30, "virtual ")}~{name}() noexcept(false) {{ LOG(" ~{name}"); }}\n}};\n')

    def case(self) -> Case:
        self.classes = []
        classes = "".join(self.define_class() for _ in range(self.dice.pick(0, 0, 0, 1, 2, 3)))
        name = self.fresh("f")
        body = self.block(Context(), self.dice.randint(0, 2))
        return Case(f"try_each_step({name});", f"{classes}static Silent {name}() {{\n  {body}\n  return T(9);\n}}")
