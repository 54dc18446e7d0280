#include <complex>
#include <cstddef>
#include <cstdint>
#ifdef __x86_64__
#include <immintrin.h>
#endif
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <system_error>
#include <vector>
namespace impl { struct engine { int n = 1; }; inline int start(int n) { return n; } enum class gear { low }; }
namespace api { using impl::engine; using impl::start; using impl::gear; namespace inner = ::impl; }
namespace { inline int local() { return 4; } }
extern "C" { inline int with_c_linkage() { return 5; } }
template <class T> constexpr T unit = T(1);
enum class empty : uint8_t {};
enum class later : int;
enum big : uint64_t { top = ~0ull, bottom = 0 };
enum class letter : char { a = 'a' };
inline empty byte(int n) { return empty(n); }
inline int number(later l) { return int(l); }
inline later make_later() { return later(3); }
inline big same(big b) { return b; }
inline int pick(const char *) { return 1; }
inline int pick(bool) { return 2; }
inline int pick(short) { return 3; }
inline int pick(long long) { return 4; }
inline int pick(float) { return 5; }
inline int pick(const std::vector<std::string> &) { return 6; }
inline int pick(const std::vector<double> &) { return 7; }
inline int pick(const std::vector<int> &) { return 8; }
inline int pick(const std::map<int, int> &) { return 9; }
inline int text(char) { return 1; }
inline int text(const std::string &) { return 2; }
struct animal {}; struct dog : animal {}; struct puppy : dog {};
inline int rank(const animal &) { return 1; }
inline int rank(const dog &) { return 2; }
inline int by_name(int width) { return width; }
inline int by_name(int height, int depth = 1) { return -height * depth; }
inline size_t joined(const std::vector<const char *> &words) { return words.size(); }
inline int listed(std::initializer_list<int> items) { return int(items.size()); }
// true: m.listed([4, 5]) == 2
inline __int128 huge() { return 1; }
inline std::complex<double> rotation() { return {0, 1}; }
inline int member(int dog::*) { return 0; }
inline long double precise(long double x, wchar_t, signed char) { return x; }
inline auto deduced() { return std::vector<int>{1}; }
inline void throws_text() { throw std::string("text"); }
inline std::string moved(std::string &&s) { return std::move(s); }
[[deprecated]] inline int old() { return 1; }
void deleted(int) = delete;
int defined_here() { return 6; }
struct alignas(128) wide { char c; volatile int v; const int fixed = 3; mutable bool m : 1; letter l : 8; char names[2][3]; void *slots[2]; };
class singleton { singleton() = default; ~singleton() = default; public: static singleton &get() { static singleton s; return s; } int n() const & { return 8; } };
struct only_moves { std::unique_ptr<int> p = std::make_unique<int>(9); int get() const { return *p; } };
inline only_moves produce() { return {}; }
struct pinned { pinned(int n) : n(n) {} pinned(const pinned &) = delete; int n; };
inline pinned pin() { return pinned(2); }
class hides : private animal { int secret() { return 1; } protected: int guarded() { return 2; } };
struct bag { std::vector<dog> dogs{2}; std::string name; std::map<std::string, int> ages; const std::vector<dog> &all() const { return dogs; } };
inline int größe(int maß) { return maß; }
inline std::errc worse(std::errc e) { return std::errc(int(e) + 1); }
struct reserved { int __pad; };
constexpr const char *greeting = "hi";
constexpr letter first = letter::a;
const std::string banner = "banner";
constexpr int primes[] = {2, 3};
#define word 1
#define get(x) x
#define path "a\0b"
#define None 0
#define INFINITE (1.0 / 0.0)
#define GROUPED ("text")
#define TRUTH true
#define BYTES sizeof(wide)
#define GONE 1
#undef GONE
// true: m.api.engine is m.impl.engine and m.api.start(2) == 2 and m.api.gear is m.impl.gear and m.api.inner is m.impl
// true: (m.local(), m.with_c_linkage(), m.byte(7), m.number(m.make_later()), m.same(m.top), m.letter.a) == (4, 5, 7, 3, 2**64 - 1, 97)
// true: [m.pick(x) for x in ("a", None, True, 2**40, 1.5, ["a"], [1.5], [1], [1, 1.5], {1: 2})] == [1, 1, 2, 4, 5, 6, 7, 8, 7, 9]
// true: [m.pick(x) for x in ([1], ["a"], [1.5], 2**40)] == [8, 6, 7, 4]
// raises OverflowError: m.pick(2**70)
// raises TypeError: m.pick([None])
// true: [m.text(x) for x in ("a", "ab", "", "é")] == [2, 2, 2, 2]
// true: (m.rank(m.animal()), m.rank(m.puppy()), m.by_name(height=2), m.by_name(2, 3)) == (1, 2, -2, -6)
// true: (m.joined(["a", None]), m.deduced(), m.moved("s"), m.old(), m.defined_here()) == (2, [1], "s", 1, 6)
// true: m.precise(0.5, 1, -1) == 0.5
// raises RuntimeError: m.throws_text()
// do: w = m.wide(); w.v = 2; w.m = True; w.l = m.letter.a; w.names[1] = "ab"; w.slots[0] = bytearray(b"xy")
// true: (w.v, w.fixed, w.m, w.l, w.names, w.slots[1], rt.addressof(w) % 128) == (2, 3, True, 97, ["", "ab"], None, 0)
// true: bytes(w.slots[0].view()) == b"xy"
// raises AttributeError: w.fixed = 1
// true: (m.singleton.get().n(), m.produce().get(), m.pin().n, m.größe(maß=2)) == (8, 9, 2, 2)
// raises TypeError: m.singleton()
// true: not isinstance(m.hides(), m.animal) and not hasattr(m.hides, "guarded") and not hasattr(m, "deleted")
// do: b = m.bag(); b.name = "n"; b.ages = {"a": 1}
// true: (len(b.all()), len(b.dogs), b.name, b.ages) == (2, 2, "n", {"a": 1})
// true: (m.greeting, m.first, m.banner, m.primes) == ("hi", m.letter.a, "banner", [2, 3]) and m.first is m.letter.a
// true: (m.word, m.path, m.None_, m.INFINITE, m.GROUPED, m.BYTES) == (1, "a\0b", 0, float("inf"), "text", 128)
// true: m.TRUTH is True and not hasattr(m, "GONE")
// true: m.worse(1) == 2 and repr(m.reserved()) == "m.reserved(__pad=0)"
// report: `huge()`
// true: m.rotation() == 1j
// report: `member(
// report: `unit`
