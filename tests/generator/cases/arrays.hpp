#pragma once
#include <cstddef>
#include <vector>
namespace m {
inline int first_byte(void *data) { return data ? *static_cast<unsigned char *>(data) : -1; }
inline std::size_t nulls(std::vector<void *> all) {
    std::size_t count = 0;
    for (void *each : all) count += !each;
    return count;
}
struct reader {
    void *data = nullptr;
    void open(void *source) { data = source; }
    int next() const { return first_byte(data); }
};
}  // namespace m
// do: import array, ctypes, weakref, ml_dtypes, numpy as np; from bindweed_runtime import Pointer
// do: a = np.arange(6, dtype=np.uint8).reshape(2, 3)
// do: Producer = type("Producer", (), {"__dlpack__": a[:, 1:].__dlpack__})
// true: [m.first_byte(x) for x in (a[1:, ::2], b"\7", Producer(), None)] == [3, 7, 1, -1]
// true: m.nulls([a, None, b"x", Pointer()]) == 2
// true: m.describe(a.T) == ("uint8", [3, 2], [1, 3], 6, False)
// true: m.describe(Producer()) == ("uint8", [2, 2], [3, 1], 5, False)
// true: m.describe(np.zeros((4, 4), ml_dtypes.bfloat16)[1:3, 0]) == ("bfloat16", [2], [8], 10, False)
// true: m.describe(np.float32(1)) == ("float32", [], [], 4, True)
// true: m.describe(np.zeros((0, 3)))[3] == 0
// true: m.describe(array.array("h", [1, 2])) == ("int16", [2], [2], 4, False)
// true: m.describe((ctypes.c_float * 3 * 2)()) == ("float32", [2, 3], [12, 4], 24, False)
// true: m.describe(memoryview(b"abcde")[::2]) == ("uint8", [3], [2], 5, True)
// true: m.describe(Pointer.allocate("double", 3)) == ("", [], [], 24, False)
// do: r, kept = m.reader(), np.uint8([9]); alive = weakref.ref(kept); r.open(kept); del kept
// true: r.next() == 9 and alive() is not None
// do: r.open(None)
// true: alive() is None
// raises ValueError: m.first_byte(np.zeros(0))
// raises ValueError: m.describe(np.zeros(2, ">f4"))
// raises ValueError: m.describe((ctypes.c_float.__ctype_be__ * 2)())
// raises ValueError: m.nulls([np.array([None])])
// raises TypeError: m.first_byte([1])
// raises TypeError: m.describe("text")
