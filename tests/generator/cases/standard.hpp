// The rarer types of the standard library.
extern "C" {
#include <dirent.h>
}
#include <chrono>
#include <functional>
#include <iostream>
#include <queue>
#include <span>
#include <stack>
#include <string>
#include <variant>
#include <vector>
// true: not hasattr(m, "opendir")

struct tile { int n; };
using anything = std::variant<std::monostate, bool, int, double, std::string, tile, std::vector<int>>;
inline int which(const anything &value) { return int(value.index()); }
inline std::vector<anything> same(std::vector<anything> all) { return all; }
// do: values = [None, True, 1, 1.5, "a", m.tile(3), [1]]; back = m.same(values)
// true: [m.which(each) for each in values] == list(range(7)) and back[:5] == values[:5] and back[5].n == 3
// raises TypeError: m.which({})

using namespace std::chrono;
inline long count(seconds span) { return span.count(); }
inline duration<double, std::ratio<60>> halve(duration<double, std::ratio<60>> span) { return span / 2; }
inline system_clock::time_point next_day(system_clock::time_point time) { return time + hours(24); }
inline steady_clock::time_point ticks() { return {}; }
// do: from datetime import UTC, datetime, timedelta; noon = datetime(1960, 2, 28, 12, 0, 0, 7, UTC)
// true: m.count(timedelta(days=-1)) == -86400 and m.halve(timedelta(seconds=3)) == timedelta(seconds=1.5)
// true: m.next_day(noon) == noon + timedelta(1) == m.next_day(noon.astimezone().replace(tzinfo=None))
// raises ValueError: m.count(timedelta(seconds=1.5))
// raises OverflowError: m.next_day(noon.replace(year=9000))
// raises TypeError: m.count(3)
// report: `ticks()`

inline std::u16string rest(std::u16string_view text) { return std::u16string(text.substr(2)); }
inline size_t units(const wchar_t *text) { return std::wcslen(text); }
inline const char32_t *greeting() { return U"ß😀"; }
inline __complex__ float conjugate(__complex__ float z) { return ~z; }
// true: (m.rest("😀é\0"), m.units("a😀"), m.greeting(), m.conjugate(1 + 2j)) == ("é\0", 2, "ß😀", 1 - 2j)

inline std::stack<int> pop_stack(std::stack<int> all) { all.pop(); return all; }
inline std::queue<std::string> pop_queue(std::queue<std::string> all) { all.pop(); return all; }
inline auto least_first(std::priority_queue<int, std::vector<int>, std::greater<int>> all) { return all; }
inline std::string join(std::initializer_list<std::string> all) { std::string s; for (auto &each : all) s += each; return s; }
inline double sum(std::span<const double> all) { double s = 0; for (double each : all) s += each; return s; }
inline std::span<int> negate(std::span<int, 2> two) { two[0] *= -1; return two; }
// do: import array; two = array.array("i", [1, 2])
// true: (m.pop_stack([1, 2, 3]), m.pop_queue(["a", "b"]), m.least_first([5, 1, 3])) == ([2, 3], ["b"], [1, 3, 5])
// true: (m.join(["a", "b"]), m.sum([1, 2]), m.sum(array.array("d", [4])), m.negate(two), two[0]) == ("ab", 3, 4, [-1, 2], -1)
// raises TypeError: m.negate([1, 2])
// raises ValueError: m.negate(array.array("i", [1]))

inline std::string word(std::istream &in) { std::string s; in >> s; return s; }
inline long size_of(std::istream *in) { return in ? long(in->seekg(0, std::ios::end).tellg()) : -1; }
inline std::ostream &greet(int n, std::ostream &out = std::clog) { return n ? out << "n=" << n << '\n' : out; }
struct logger { logger(std::ostream &out) : out(out) {} void say(int n) { out << n; } private: std::ostream &out; };
// do: import gc, io; text, out = io.BytesIO(b"one two"), io.BytesIO(); m.greet(5, out); m.greet(0)
// true: (m.word(text), text.tell(), m.word(text), m.size_of(text), m.size_of(None)) == ("one", 3, "two", 7, -1)
// do: log = m.logger(out); gc.collect(); log.say(6)
// true: out.getvalue() == b"n=5\n6"
// raises TypeError: m.greet(1, io.StringIO())
// do: out.close()
// raises ValueError: log.say(7)
