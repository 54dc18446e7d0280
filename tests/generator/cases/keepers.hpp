#include <cstddef>
struct span { const void *data; };
inline void into_result(span *result, const void *data) { result->data = data; }
inline void into_module(span *module, const void *data) { module->data = data; }
class reader {
    union { const void *data; long number; };
public:
    explicit reader(const void *data) : data(data) {}
    void point_at(const void *self) { data = self; }
};
struct label { std::size_t address = 0; };
inline void make_label(const void *data, label &out) { out.address = std::size_t(data); }
struct pen { pen(label &on, const void *data) { on.address = std::size_t(data); } };
inline label *renew(label &old) { return &old; }
inline void halves(int &low, int &high) { low = 1; high = 2; }
// A bytearray cannot be resized while anything keeps it.
// do: data = bytearray(b"a\0"); s = m.span(); m.into_result(s, data)
// raises BufferError: data.clear()
// do: s.close(); s = m.span(); m.into_module(s, data)
// raises BufferError: data.clear()
// do: s.close(); data.append(0); r = m.reader(data)
// raises BufferError: data.clear()
// do: r.close(); data.append(0); r = m.reader(b"b"); r.point_at(data)
// raises BufferError: data.clear()
// do: r.close(); data.append(0); made = m.make_label(data)
// raises BufferError: data.clear()
// do: made.close(); data.append(0); on = m.label(); m.pen(on, data).close()
// raises BufferError: data.clear()
// do: m.pen(on, b"b"); data.clear()
// true: m.halves() == (1, 2) and not hasattr(m.reader, "data")
// report: `renew(label &)`: the preset's lifetime for result names no input
