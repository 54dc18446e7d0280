#include <functional>
#include <string>
#include <thread>
#include <vector>
struct point { int x = 0, y = 0; };
inline int apply(int (*f)(int, double), int x) { return f(x, 0.5) + 1; }
inline float mix(float (*f)(float, const char *, bool)) { return f(1.5f, "hé", true); }
inline void each(void (*f)(point *, void *), void *data) { point p{1, 2}; f(&p, data); f(&p, data); }
inline std::string greet(const std::function<std::string(const std::string &, int)> &f) { return f("a", 2); }
inline bool is_set(std::function<void()> f = nullptr) { return bool(f); }
inline std::function<int(int)> adder(int n) { return [n](int x) { return x + n; }; }
inline int visit(std::function<int(const point &)> f) { return f({3, 4}); }
inline int on_thread(std::function<int()> f) { int r = -1; std::thread([&] { r = f(); }).join(); return r; }
inline int swallow(std::function<int()> f) { try { return f(); } catch (...) { return 7; } }
inline int (*stored)(int);
inline void store(int (*f)(int)) { stored = f; }
inline int fire(int x) { return stored(x); }
struct timer {
    void set(int (*f)()) { callback = f; }
    int ring() const { return callback(); }
private:
    int (*callback)() = nullptr;
};
struct operations { int (*twice)(int); };
inline int run(const operations &o) { return o.twice(4); }
// true: m.apply(lambda x, y: int(x * y), 10) == 6
// true: m.mix(lambda x, text, flag: x + len(text) + flag) == 4.5
// do: seen = []; m.each(lambda p, data: seen.append((p, p.x, data)), None)
// true: [each[1:] for each in seen] == [(1, None), (1, None)]
// raises ValueError: seen[0][0].x
// true: m.greet(lambda text, n: text * n) == "aa"
// true: (m.is_set(), m.is_set(None), m.is_set(print)) == (False, False, True)
// true: m.adder(2)(3) == 5
// do: kept = []; m.visit(lambda p: kept.append(p) or 0)
// true: (kept[0].x, kept[0].y) == (3, 4)
// raises ZeroDivisionError: m.apply(lambda x, y: 1 // 0, 1)
// raises KeyError: m.greet(lambda text, n: {}[text])
// raises KeyError: m.on_thread(lambda: {}[0])
// raises KeyError: m.swallow(lambda: {}[0])
// raises TypeError: m.apply(lambda x, y: "1", 1)
// raises TypeError: m.apply(3, 1)
// true: m.on_thread(lambda: 9) == 9 and m.apply(lambda x, y: m.apply(lambda a, b: a, x), 1) == 3
// do: import gc, weakref; m.store(lambda x: x * 3); t = m.timer(); t.set(lambda: 5)
// do: o = m.operations(); o.twice = lambda x: 2 * x; gc.collect()
// true: (m.fire(2), t.ring(), m.run(o)) == (6, 5, 8)
// do: t.set(lambda t=t: 1); gone = weakref.ref(t); del t; gc.collect()
// true: gone() is None and rt.live_objects(m.timer) == 0
