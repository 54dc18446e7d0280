#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>
enum class tone { low, high };
struct item { int id = 0; };
inline std::optional<int> half(std::optional<int> n) { if (n && *n % 2 == 0) return *n / 2; return std::nullopt; }
inline int or_default(std::optional<int> n = std::nullopt) { return n.value_or(-1); }
inline std::string_view tail(std::string_view text) { return text.substr(1); }
inline std::array<double, 3> reversed(std::array<double, 3> a) { return {a[2], a[1], a[0]}; }
inline std::vector<uint8_t> doubled(std::vector<uint8_t> bytes) { for (auto &b : bytes) b *= 2; return bytes; }
inline std::vector<bool> negated(std::vector<bool> bits) { bits.flip(); return bits; }
inline std::vector<std::vector<uint64_t>> rows(std::vector<std::vector<uint64_t>> v) { return v; }
inline std::map<std::string, std::vector<tone>> tones(std::map<std::string, std::vector<tone>> m) { return m; }
inline std::set<int> unique(const std::set<int> &s) { return s; }
inline std::tuple<int, std::string, item> triple() { return {1, "b", {3}}; }
inline std::vector<item> items(const std::vector<item> &v) { return v; }
inline bool parse(const std::string &text, int &number, std::string &rest, std::vector<tone> &t) {
    size_t end; number = std::stoi(text, &end); rest = text.substr(end); t = {tone::high}; return true;
}
inline void only(tone &t) { t = tone::high; }
inline void params(int, float &a) { a = 1; }
inline void params(int, float &a, int &b) { a = 1; b = 2; }
inline std::string raw() { return "\xff"; }
// true: (m.half(4), m.half(3), m.half(None), m.or_default()) == (2, None, None, -1)
// true: m.tail("héllo") == "éllo" and m.tail(b"ab") == "b" and m.tail(" " + m.raw()) == "\udcff"
// true: m.reversed(range(3)) == [2.0, 1.0, 0.0]
// raises ValueError: m.reversed([1, 2])
// true: m.doubled(b"\1\2") == m.doubled([1, 2]) == m.doubled(bytearray([1, 2])) == b"\2\4"
// raises OverflowError: m.doubled([256])
// true: m.negated([True, False]) == [False, True] and m.rows([[2**64 - 1], []]) == [[2**64 - 1], []]
// raises OverflowError: m.rows([[-1]])
// true: m.tones({"a": [m.tone.high]}) == {"a": [m.tone.high]} and m.unique([2, 2]) == {2}
// raises TypeError: m.tones({"a": [1]})
// true: m.triple()[:2] == (1, "b") and [each.id for each in m.items([m.triple()[2]])] == [3]
// raises TypeError: m.items([None])
// true: m.parse("12ab") == (True, 12, "ab", [m.tone.high]) and m.only() is m.tone.high
// raises ValueError: m.parse("x")
// true: m.params(0) == (1.0, 2)
// do: import numpy as np
// true: m.rows(np.arange(4).reshape(2, 2)) == [[0, 1], [2, 3]] and m.half(np.int8(8)) == 4
// raises TypeError: m.rows(np.ones((1, 1)))
