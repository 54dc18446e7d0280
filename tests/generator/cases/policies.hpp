// Containers with an order, hash or allocator of their own, and corners of virtual methods.
#include <functional>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

struct by_length {
    bool operator()(const std::string &a, const std::string &b) const {
        return a.size() < b.size();
    }
};
struct first_letter {
    std::size_t operator()(const std::string &text) const { return text[0]; }
};
template <class T> struct own_allocator : std::allocator<T> {
    template <class U> struct rebind { using other = own_allocator<U>; };
};

inline std::map<std::string, int, by_length> ordered(std::map<std::string, int, by_length> all) {
    return all;
}
// true: list(m.ordered({"aaa": 3, "b": 1, "cc": 2})) == ["b", "cc", "aaa"]
inline int greatest(const std::set<int, std::greater<>> &all) { return *all.begin(); }
// true: m.greatest({1, 7, 3}) == 7
inline int find_ab(const std::unordered_map<std::string, int, first_letter> &all) {
    return all.at("ab");
}
// true: m.find_ab({"aa": 1, "ab": 2}) == 2
inline std::vector<unsigned char, own_allocator<unsigned char>> two() { return {1, 2}; }
// true: m.two() == [1, 2]

// An order with a state cannot be made from Python, but what C++ has made can be read.
using order = bool (*)(int, int);
inline std::set<int, order> with_order() { return {{1, 2}, [](int a, int b) { return a > b; }}; }
inline int size_of(const std::set<int, order> &all) { return all.size(); }
inline int top_of(std::priority_queue<int, std::vector<int>, order> all) { return all.top(); }
// true: m.with_order() == {1, 2} and not hasattr(m, "size_of") and not hasattr(m, "top_of")
// report: its order, hash or allocator has a state

template <class T> struct ranking {
    struct least_first {
        bool operator()(T a, T b) const { return a > b; }
    };
    using heap = std::priority_queue<T, std::vector<T>, least_first>;
    heap sorted(heap all) { return all; }
    template <bool Twice> T scaled(T x) { return Twice ? 2 * x : x; }
    template <class U> U as(T x) { return U(x); }
};
// true: m.scores().sorted([2.5, 0.5, 1.5]) == [0.5, 1.5, 2.5]
// true: m.scores().twice(1.5) == 3 and m.scores().whole(2.5) == 2

#define ORIGIN_INIT {0}
// true: not hasattr(m, "ORIGIN_INIT")
// report: ORIGIN_INIT

// A method overrides that of a dependent base without saying so.
template <class T> struct source {
    virtual ~source() = default;
    virtual T next() = 0;
    T twice() { return 2 * next(); }
};
template <class T> struct ones : source<T> { T next() { return 1; } };
using int_ones = ones<int>;
// do: class fives(m.int_ones):\n\tdef next(self): return 5
// true: (m.int_ones().twice(), fives().twice()) == (2, 10)

// A variadic method cannot be overridden, but the others can.
struct printer {
    virtual ~printer() = default;
    virtual int print(const char *, ...) { return 0; }
    virtual int width() { return 1; }
    int twice() { return 2 * width(); }
};
// do: class wide(m.printer):\n\tdef width(self): return 4
// true: wide().twice() == 8
