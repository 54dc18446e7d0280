template <class T> T take_a(T value) { return value; }
template <class T> T take_b(T value) { return value; }
template <class T> int count(T first) { return 1; }
template <class T> int count(T first, T second) { return 2; }
template <class T> int typed(T *items, int) { return 1; }
template <class T> int typed(T item, int, int) { return 2; }
template <class T> T made(int n) { return T(n); }
template <class T> void made(int, int) {}
template <class T> struct kept { T item; };
template <class T> struct dropped { T item; };
#define SCALE_UP(x) ((x) * 2)
#define SCALE_DOWN(x) ((x) / 2)
#define SCALE_BY(factor) (factor)
// true: m.take_a(1) == 1 and not hasattr(m, "take_b")
// true: m.count(0) == 1 and m.typed(0, 0, 0) == 2 and m.made(3) == 3.0
// raises TypeError: m.count(0, 0)
// raises TypeError: m.typed(None, 0)
// raises TypeError: m.made(1, 2)
// true: m.kept_int().item == 0 and not hasattr(m, "dropped_int")
// true: m.SCALE_UP(2) == 4 and not hasattr(m, "SCALE_DOWN") and not hasattr(m, "SCALE_BY")
// report: `take_b`: it is a template
// report: `SCALE_DOWN`: it is a function-like macro
