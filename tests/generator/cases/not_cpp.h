#include <stdbool.h>
#include <stdint.h>
struct outer { struct inner { int class; } in; enum side { LEFT, RIGHT } side; };
typedef struct { struct inner two[2]; float x, y; } record;
#pragma pack(push, 1)
struct tight { char a; int32_t b; };
#pragma pack(pop)
static const char *const names[2] = { [RIGHT] = "right", [LEFT] = "left" };
static int calls;
static inline const char *name_of(enum side s) { calls++; return names[s]; }
__attribute__((unused)) static inline record make(float v) { return (record){ .y = v, .x = -v }; }
inline int sum(int n, const int values[n]) { int s = 0; for (enum side k = LEFT; k < n; k++) s += values[k]; return s; }
static inline bool is_int(void) { return _Generic('a', int: true, default: false); }
int missing(void);
static inline int uses_missing(void) { return missing(); }
#define FIRST ((void *)1)
#define LIMIT (RIGHT + 4)
// do: import array; r = m.make(2); r.two[1].class_ = 3; o = m.outer(); o.in_ = r.two[1]
// true: (r.x, r.y, o.in_.class_, m.name_of(m.RIGHT), m.calls, m.names) == (-2, 2, 3, "right", 1, ["left", "right"])
// true: m.sum(2, array.array("i", [4, 5])) == 9 and m.is_int() and rt.sizeof(m.tight) == 5
// true: (m.FIRST.address, m.LIMIT) == (1, 5)
// report: `uses_missing()`: missing is declared
