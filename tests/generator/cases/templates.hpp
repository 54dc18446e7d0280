#include <memory>
#include <string>
#include <vector>
namespace m {
template <class T> T largest(T a, T b) { return a < b ? b : a; }
template <class T> T zero() { return T(); }
template <class T, int N = 2> struct stack {
    void push(const T &item = T()) { items.push_back(item); }
    std::vector<T> all() const { return items; }
    stack twice() const { stack s = *this; s.items.insert(s.items.end(), items.begin(), items.end()); return s; }
    T broken() const { return T::no_such_member; }
    static int width() { return N; }
    std::vector<T> items;
};
using words = stack<std::string>;
inline size_t count(const stack<int> &s) { return s.items.size(); }
inline size_t count_doubles(const stack<double> &s) { return s.items.size(); }
template <class Derived> struct counted { int id() const { return 7; } int serial = 1; };
struct widget : counted<widget> {};
struct unique { std::vector<std::unique_ptr<int>> parts; int size() const { return int(parts.size()); } };
struct sealed { sealed() = default; sealed(const sealed &) = delete; sealed(sealed &&) = default; };
struct crate { std::vector<sealed> parts; int n = 1; };
}
// true: m.crate().n == 1
// true: m.largest(1, 2) == 2 and m.largest("a", "b") == "b" and m.zero_float() == 0.0
// do: s = m.int_stack(); s.push(4); s.push(); w = m.words(); w.push("a")
// true: s.twice().all() == [4, 0, 4, 0] and m.count(s) == 2 and w.items == ["a"] and m.words.width() == 2
// true: m.widget().id() == 7 and m.widget().serial == 1 and m.unique().size() == 0
// true: m.count_doubles(m.stack_double_2([1.5])) == 1
// report: broken
