// No kind of call runs any Python, once its declaration has been read.
#include <stdexcept>
#include <string>
#include <vector>

class counter {
public:
    counter() = default;
    explicit counter(int start) : count_(start) {
        if (start < 0) throw std::invalid_argument("negative");
    }
    static int zero() { return 0; }
    int limit = 9;
    /// Adds and returns.
    int add(int step, int times = 2) { return count_ += step * times; }

private:
    int count_ = 0;
};

inline int calls_made = 0;
inline void refuse(int) { ++calls_made, throw std::out_of_range("refused"); }
inline long long same(long long value) { return value; }
inline double half(double value) { return value / 2; }
inline std::vector<int> reversed(const std::vector<int> &v) { return {v.rbegin(), v.rend()}; }
inline int answer() { return 42; }
inline int size(const std::string &text, int more = 0) { return text.size() + more; }
inline int size(double, int more = 0) { return more; }
inline int first(const unsigned char *bytes) { return bytes[0]; }

// do: import inspect, pickle, sys
// do: def frames(f, *a, **k):\n\tf(*a, **k); seen = []; sys.setprofile(lambda fr, e, _: e == "call" and seen.append(fr)); f(*a, **k); sys.setprofile(None)\n\treturn len(seen)
// true: frames(m.answer) == frames(m.half, 1.0) == frames(m.reversed, [1]) == 0
// true: frames(m.counter().add, 1) == 0 == frames(m.counter, 1)
// true: frames(m.half, 1) == frames(m.half, value=1.0) == frames(m.size, "ab", more=1) == 0
// true: frames(m.first, b"a") == frames(m.counter.zero) == frames(getattr, m.counter(), "limit") == 0
// true: frames(lambda: 0) == 1
// true: m.size(**{"".join(["te", "xt"]): "abc"}) == m.size.__call__("a", more=2) == 3
// true: m.half(1) == m.half(1.0) == m.half(value=1.0) == 0.5
// true: [m.counter(1).add(3) for _ in range(3)] == [7, 7, 7]
// true: m.counter().add(3, 4) == m.counter().add(3, times=4) == m.counter.add(m.counter(), 6)
// true: m.reversed((1, 2, 3)) == m.reversed(range(1, 4)) == [3, 2, 1]
// true: m.same(2**63 - 1) == 2**63 - 1 and m.same(-(2**63)) == -(2**63)
// raises ValueError: m.counter(-1)
// raises IndexError: m.refuse(1)
// true: m.calls_made == 1
// raises TypeError: m.counter().add()
// raises TypeError: m.counter().add(1, 2, 3)
// raises OverflowError: m.counter().add(2**31)
// raises TypeError: m.counter.add(None, 1)
// do: closed = m.counter(); closed.close()
// raises ValueError: closed.add(1)
// true: str(inspect.signature(m.counter().add)) == "(step, times=2)"
// true: "Adds and returns." in m.counter.add.__doc__ and m.answer.__module__ == "m"
// true: pickle.loads(pickle.dumps(m.counter.add)) is m.counter.add
