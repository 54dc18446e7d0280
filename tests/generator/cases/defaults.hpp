#include <string>
#include <vector>
namespace m {
inline namespace v1 {
enum class speed { slow, fast };
constexpr int base = 10;
inline int ticket() { static int n = 0; return ++n; }
struct options { int level = 3; };
inline int issue(int a = ticket(), int b = base * 2) { return a * 100 + b; }
inline int tune(speed s = speed::fast, const options &o = {}, std::vector<int> v = {1, 2}) { return int(s) + o.level + int(v.size()); }
inline std::string label(const std::string &text = "base = speed", const char *end = nullptr) { return end ? end : text; }
inline double ratio(double x = 0.1f, unsigned n = -1, char c = 'a') { return x + (n == ~0u) + (c == 'a'); }
class safe {
    static int secret() { return 42; }
    enum { pin = 7 };
public:
    struct door { int open(int code = secret(), int p = pin, int extra = 0) const { return code + p + extra; } };
};
struct parent { explicit parent(int n, int k = base) : n(n + k) {} int f(int) const { return 1; } int n; };
struct child : parent { using parent::parent; using parent::f; int f(const std::string &) const { return 2; } };
inline int later(int, int);
inline int later(int first, int second = 2) { return first * second; }
inline int unit(char16_t c = -1) { return c; }
inline int unnamed(int, int by) { return by; }
}
}
// true: (m.issue(), m.issue(b=1), m.issue(0)) == (120, 201, 20)
// true: (m.tune(), m.tune(v=[]), m.tune(m.speed.slow, v=[1])) == (6, 4, 4)
// true: (m.label(), m.label(end="x"), m.label("y", None)) == ("base = speed", "x", "y")
// raises TypeError: m.label(None)
// do: import struct
// true: m.ratio() == struct.unpack("f", struct.pack("f", 0.1))[0] + 2
// true: m.safe.door().open(extra=1) == 50 and m.child(1).n == 11 and m.child(k=0, n=1).n == 1
// true: (m.child(1).f(1), m.child(1).f("a"), m.later(first=3), m.unnamed(0, by=4)) == (1, 2, 6, 4)
// true: m.unit() == 65535
// raises TypeError: m.unnamed(arg1=0, by=4)
