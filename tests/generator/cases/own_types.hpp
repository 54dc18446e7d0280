#pragma once
#include <cstddef>
#include <functional>
#include <vector>
namespace m {
struct Slice {
    const char *data;
    std::size_t size;
};
template <class T, int N> struct Small {
    T items[N];
    int count;
};
typedef Small<int, 3> triple;

inline std::size_t length(Slice text) { return text.size; }
inline Slice tail(const Slice &text) { return {text.data + 1, text.size - 1}; }
inline std::vector<Slice> halves(Slice text) {
    const auto half = text.size / 2;
    return {{text.data, half}, {text.data + half, text.size - half}};
}
inline std::size_t ask(const std::function<std::size_t(Slice)> &f) { return f({"abc", 2}); }
inline triple reversed(const triple &all) {
    triple out{{}, all.count};
    for (int i = 0; i < all.count; ++i) out.items[i] = all.items[all.count - 1 - i];
    return out;
}
inline Slice last(const Small<Slice, 2> &all) { return all.items[all.count - 1]; }
struct reader {
    explicit reader(Slice text) : text(text) {}
    Slice text;
    Small<double, 2> weights{};
};
}  // namespace m
// true: m.length("é") == 2 and m.length(b"abc") == 3 and m.tail("abc") == "bc"
// true: m.halves("abcd") == ["ab", "cd"] and m.ask(len) == 2
// true: m.reversed((1, 2)) == [2, 1] and m.last(["a", "b"]) == "b"
// true: m.triple is list and not hasattr(m, "Slice")
// do: r = m.reader("-".join(["kept"] * 20)); r.weights = [0.5]; noise = ["x" * n for n in range(200)]
// true: r.text == "-".join(["kept"] * 20) and r.weights == [0.5]
// raises TypeError: m.length(3)
// raises TypeError: m.reversed(["a"])
// raises ValueError: m.reversed([1, 2, 3, 4])
// report: the preset maps its class to a Python type
