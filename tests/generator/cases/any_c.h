// Valid C that C++, the shim's own includes or Python would read in another way.
#include <complex.h>
#include <stdatomic.h>
#include <stddef.h>
typedef struct list { struct list *next; int n; } *list;
typedef int size;
struct size { size size; };
typedef union token { int id; } token[2];
static inline int head(list l) { return l->n; }
// true: m.head(m.list(n=4)) == 4 and m.size(3).size == 3 and m.token(5).id == 5

int abs(int);
static int static_cast = 2, thread_local = 3;
static inline int delete(int nullptr) { return nullptr + static_cast; }
struct timespec { char tv_sec; };
typedef struct { int errno, stdin, and_eq; } FILE;
enum { EOF = 7, BUFSIZ };
#define LAST (BUFSIZ + 1)
static inline double y0(double x) { return x + 1; }
static inline int std(int bindweed) { return bindweed; }
static inline void remove(FILE *f) { f->errno = -1; }
// do: f = m.FILE(1, 2, 3); m.remove(f)
// true: (m.abs(-2), m.delete(1), m.static_cast, rt.sizeof(m.timespec), f.errno, f.and_eq) == (2, 3, 2, 1, -1, 3)
// true: (m.EOF, m.LAST, m.y0(1), m.std(bindweed=4)) == (7, 9, 2, 4)

struct counter { atomic_int hits; _Atomic(long) total; _Alignas(16) char tail; };
static inline long add(struct counter *c) { return ++c->hits + c->total; }
static inline double complex turn(double complex z) { return z * I; }
static inline int wide_length(const wchar_t *text) { int n = 0; while (text[n]) n++; return n; }
// true: (m.add(m.counter(1, 5)), rt.sizeof(m.counter), m.turn(1 + 2j), m.wide_length("é😀")) == (7, 32, -2 + 1j, 2)

struct nothing {};
struct after_nothing { struct nothing first; int n; };
static inline int corner(int n, int grid[n][n]) { return grid[n - 1][n - 1]; }
static int old_style(a) int a; { return a; }
static inline int last(void) { return 1; }
// report: C++ cannot lay it out as C does
// report: corner
// true: (m.last(), m.old_style(6), m.thread_local) == (1, 6, 3)

static inline int fi(void) { return 1; }
static inline int ﬁ(void) { return 2; }
static inline int ﬂip(int ﬁrst, int first) { return ﬁrst - first; }
struct ﬆate { int oﬀ, off; };
enum { oﬃce = 1 };
enum word { ﬀ = 1, ff = 2, _ = 3, __x = 4, name = 5, None = 6 };
struct __hidden { int __n, close, _cell, __debug__; };
static inline int __debug__(struct __hidden __h) { return __h.__n; }
// true: (m.fi(), m.flip(3, 1), m.state(4).off, m.office, m.word.ff, m.ff, m.name, m.None_) == (1, 2, 4, 1, 2, 2, 5, 6)
// true: m.__debug___(m.__hidden(8)) == 8
// report: Python reads its name as that of fi
// report: Python reads its name as that of off
// report: Python reads its name as that of ff
