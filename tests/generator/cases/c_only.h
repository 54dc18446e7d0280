#include <stdint.h>
#include <stdlib.h>
struct inner { int class; };
enum side { LEFT, RIGHT = 0x80000000u };
struct outer { struct inner in; enum side side; struct nested { int n; } nested; };
struct stat2 { int new; };
static inline int stat2(struct stat2 *restrict this) { int *template = malloc(4); free(template); return this->new; }
typedef struct node { struct node *next; } node;
typedef struct { char label[4]; int grid[2][2]; struct { short lo, hi; } range; struct inner two[2]; int s : 3; } record;
typedef union { uint32_t word; uint8_t bytes[4]; } pun;
struct __attribute__((packed)) tight { char a; int32_t b; };
struct flexible { int n; int items[]; };
static int counter = 1;
static const double ratio = 0.25;
static inline int count() { return counter; }
static inline _Bool is_right(enum side s) { return s == RIGHT; }
int missing(void);
static inline int uses_missing(void) { return missing(); }
extern int missing_variable;
int printf_like(const char *, ...);
#define COUNT count
#define NOW count()
#define LETTER 'x'
#define NOTHING NULL
#define PAIR 1, 2
#define SIDE RIGHT
#define TWICE(x) (2 * (x))
// do: o = m.outer(); o.in_.class_ = 4; o.side = m.RIGHT; s = m.stat2_(); s.new = 6
// true: isinstance(o.nested, m.nested) and o.in_.class_ == 4 and m.stat2(s) == 6
// true: m.RIGHT == 2**31 and m.is_right(o.side) is True and m.node().next is None
// do: r = m.record(); r.label = "abcd"; r.grid = [[1, 2], [3, 4]]; r.grid[1][0] = 9; r.range.hi = 2; r.two[1].class_ = 8; r.s = -4
// true: (r.label, r.grid, r.range.hi, r.two[1].class_, r.s) == ("abcd", [[1, 2], [9, 4]], 2, 8, -4)
// do: r.two = r.two[::-1]
// true: [each.class_ for each in r.two] == [8, 0]
// raises ValueError: r.label = "abcde"
// raises ValueError: r.grid = [[1, 2]]
// raises IndexError: r.grid[2] = [1, 2]
// raises OverflowError: r.s = 4
// raises AttributeError: r.lable = "a"
// do: u = m.pun(); u.word = 0x0201
// true: u.bytes == [1, 2, 0, 0] and (rt.sizeof(m.tight), rt.offsetof(m.tight, "b")) == (5, 1)
// do: m.counter = 5
// true: (m.count(), m.counter, m.ratio, m.COUNT(), m.LETTER) == (5, 5, 0.25, 5, "x")
// true: not m.NOTHING and m.NOTHING.address == 0 and m.SIDE == m.RIGHT
// true: not any(hasattr(m, name) for name in ("NOW", "PAIR", "TWICE", "missing", "uses_missing", "malloc"))
// report: `uses_missing()`: missing is declared, but missing from the library
// report: `missing_variable`: missing_variable is declared
// report: `printf_like(const char *)`: it is variadic
// true: m.flexible().items is None
