#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
typedef struct { float x, y; } vec;
typedef struct hidden *token;
static inline double sum(const double *values, size_t n) { double s = 0; while (n--) s += values[n]; return s; }
static inline void fill(int32_t *out, int n) { while (n--) out[n] = n; }
static inline int is_null(const void *p) { return p == NULL; }
static inline void wipe(void *p, size_t n) { memset(p, 0, n); }
static inline size_t length(const char *text) { return strlen(text); }
static inline void shout(char *text) { text[0] = 'X'; }
static inline const char *name(int i) { return i ? "caf\xc3\xa9" : NULL; }
static inline char next(char c) { return c + 1; }
static inline const int *table(void) { static const int t[] = {5, 6, 7}; return t; }
static inline int *second(int *p) { return p + 1; }
static inline float total(const vec *v, int n) { float s = 0; while (n--) s += v[n].x + v[n].y; return s; }
static inline int third(const int three[3]) { return three[2]; }
static inline token issue(void) { return (token)8; }
static inline void issue_into(token *out) { *out = (token)16; }
static inline size_t number(token t) { return (size_t)t; }
static inline float narrow(float x) { return x; }
static inline uint64_t wide(uint64_t x) { return x; }
static inline int64_t echo(int64_t x) { return x; }
static inline bool flip(bool b) { return !b; }
// do: import array, numpy as np
// true: m.sum(array.array("d", [1, 2]), 2) == m.sum(np.array([1.0, 2.0]), 2) == 3
// raises TypeError: m.sum(array.array("f", [1, 2]), 2)
// true: m.sum([1.0], 1) == 1
// raises TypeError: m.sum(np.ones(2, ">f8"), 2)
// raises ValueError: m.sum(np.ones(4)[::2], 2)
// do: p = rt.Pointer.allocate("int32_t", 3); m.fill(p, 3); frozen = np.zeros(1, np.int32); frozen.flags.writeable = False
// true: list(p) == [0, 1, 2] and m.second(p).view().tolist() == [1, 2]
// raises TypeError: m.fill(frozen, 1)
// raises TypeError: m.wipe(b"ab", 2)
// raises TypeError: m.is_null(0)
// true: (m.is_null(None), m.is_null(b"x"), m.is_null(p), m.is_null(rt.Pointer())) == (1, 0, 0, 1)
// true: (m.length("é"), m.length(memoryview(b"abcd")[:2]), m.name(1), m.name(0)) == (2, 2, "café", None)
// do: text = bytearray(b"ab"); m.shout(text)
// true: text == b"Xb" and m.next("a") == "b"
// raises TypeError: m.shout("ab")
// raises TypeError: m.next("ab")
// raises TypeError: m.next(97)
// do: t = m.table()
// raises IndexError: t[2]
// raises TypeError: t[0] = 1
// do: t.limit = 3; v = rt.Pointer.allocate(m.vec, 2); v[1].x = 2; v[0] = v[1]
// true: list(t) == [5, 6, 7] and m.total(v, 2) == 4 and m.third(t) == 7
// raises ValueError: m.third(array.array("i", [1, 2]))
// do: out = m.ffi.new("token *"); m.issue_into(out)
// true: (m.number(m.issue()), m.number(out[0]), m.total(m.ffi.new("vec[]", [[1, 2]]), 1)) == (8, 16, 3)
// raises TypeError: m.number(out)
// raises TypeError: m.number(p)
// raises OverflowError: m.narrow(1e39)
// raises OverflowError: m.wide(-1)
// true: m.narrow(float("inf")) > 0 and m.narrow(np.float32(2)) == m.narrow(2) == 2 and m.wide(2**64 - 1) == 2**64 - 1
// true: all(m.echo(x) == x for x in (-1, -2**63, 2**63 - 1)) and m.flip(np.True_) is False
// raises TypeError: m.flip("yes")
