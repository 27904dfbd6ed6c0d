// The vocabulary that every file uses: sized integers, assertions, alignment and two algorithms.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace quern {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = unsigned __int128;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using i128 = __int128;

// Thrown to abandon a job after its reason has been reported to the user.
struct FatalError {};

// Reports a fault in Quern itself and ends the process.
[[noreturn, gnu::cold]] void internal_error(const char* what, const char* file, int line);

// `alignment` is a power of two.
constexpr u64 align_up(u64 value, u64 alignment) { return (value + alignment - 1) & ~(alignment - 1); }

constexpr bool fits_i8(i64 value) { return value == static_cast<i8>(value); }
constexpr bool fits_i32(i64 value) { return value == static_cast<i32>(value); }

template <class Range, class Value>
constexpr bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <class Vector>
void sort_unique(Vector& items) {
  std::sort(items.begin(), items.end());
  items.resize(std::unique(items.begin(), items.end()) - items.begin());
}

// Gives a variable a value until the end of the scope.
template <class T>
class [[nodiscard]] ScopedValue {
 public:
  ScopedValue(T& variable, std::type_identity_t<T> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

}  // namespace quern

#define QUERN_UNREACHABLE(what) ::quern::internal_error(what, __FILE__, __LINE__)

// Checked in every build.
#define QUERN_CHECK(condition) (__builtin_expect(!!(condition), 1) ? void() : QUERN_UNREACHABLE(#condition))

// Checked in development builds only, for hot paths.
#ifdef NDEBUG
#define QUERN_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#else
#define QUERN_ASSERT(condition) QUERN_CHECK(condition)
#endif
