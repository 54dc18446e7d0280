// Plain calls skip the interpreter, an overloaded one from its second call on. Nothing may change.
#include <stdexcept>
#include <vector>

class counter {
public:
    counter() = default;
    explicit counter(int start) : count_(start) {
        if (start < 0) throw std::invalid_argument("negative");
    }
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

// do: import inspect, pickle, sys
// do: def frames(f, *a):\n\tf(*a), f(*a); seen = []; sys.setprofile(lambda fr, e, _: e == "call" and seen.append(fr)); f(*a); sys.setprofile(None)\n\treturn len(seen)
// true: frames(m.answer) == frames(m.half, 1.0) == frames(m.reversed, [1]) == 0
// true: frames(m.counter().add, 1) == 0 == frames(m.counter, 1)
// true: frames(m.half, 1) > 0 and m.half(1) == m.half(1.0) == m.half(value=1.0) == 0.5
// true: [m.counter(1).add(3) for _ in range(3)] == [7, 7, 7]
// true: m.counter().add(3, 4) == m.counter().add(3, times=4) == m.counter.add(m.counter(), 6)
// true: m.reversed((1, 2, 3)) == m.reversed(range(1, 4)) == [3, 2, 1]
// true: m.same(rt._native.FAILED) == rt._native.FAILED and m.same(-(2**63)) == -(2**63)
// raises ValueError: m.counter(-1)
// raises IndexError: m.refuse(1)
// true: m.calls_made == 1
// raises TypeError: m.counter().add()
// raises TypeError: m.counter().add(1, 2, 3)
// raises OverflowError: m.counter().add(2**31)
// raises AttributeError: m.counter.add(None, 1)
// do: closed = m.counter(); closed.close()
// raises ValueError: closed.add(1)
// true: str(inspect.signature(m.counter().add)) == "(step, times=2)"
// true: "Adds and returns." in m.counter.add.__doc__ and m.answer.__module__ == "m"
// true: pickle.loads(pickle.dumps(m.counter.add)) is m.counter.add
