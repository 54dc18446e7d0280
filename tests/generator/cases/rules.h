#include <stdlib.h>
#include <string.h>
typedef struct db db;
typedef struct cursor cursor;
struct db { int open_cursors; };
struct cursor { db *owner; };
static int frees, bad_frees;
static inline int db_open(const char *name, db **out) { *out = calloc(1, sizeof(db)); return name[0] ? 0 : 14; }
static inline int db_close(db *d) { bad_frees += d->open_cursors; free(d); return ++frees; }
static inline cursor *db_cursor(db *d) { cursor *c = malloc(sizeof *c); c->owner = d; d->open_cursors++; return c; }
static inline db *cursor_db(cursor *c) { return c->owner; }
static inline void cursor_free(cursor *c) { c->owner->open_cursors--; free(c); }
static inline int step(int n) { return n; }
static inline void release(void *p) { frees++; free(p); }
static inline char *copy_text(const char *text) { return strdup(text); }
static inline int *make_ints(void) { return calloc(2, sizeof(int)); }
static inline const unsigned char *title(void) { return (const unsigned char *)"title"; }
static inline int checksum(const char *data, int size) { int s = 0; while (size--) s += data[size]; return s; }
static inline void size_of(int *width, int *height) { *width = 3; *height = 4; }
static inline int old_name(void) { return 1; }
static inline int internal_a(void) { return 2; }
static inline int internal_b(void) { return 3; }
enum option { OPTION_A = 1, OPTION_B = 2 };
#define SQUARE(x) ((x) * (x))
// do: d = m.db_open("x"); c = m.db_cursor(d); d.close()
// true: m.frees == 0 and isinstance(m.cursor_db(c), m.db)
// do: del c
// true: (m.frees, m.bad_frees) == (1, 0)
// raises rt.StatusError: m.db_open("")
// true: m.frees == 2
// do: d = m.db_open("x"); c = m.db_cursor(d); before = m.frees
// raises ValueError: m.db_close(d)
// do: m.cursor_free(c); c.close()
// true: m.db_close(d) == before + 1
// raises ValueError: m.db_close(d)
// raises TypeError: m.db_cursor(None)
// raises TypeError: m.db()
// true: (m.step(100), m.step(101)) == (100, 101)
// do: try: m.step(5)\n\nexcept rt.StatusError as error: status = error.status
// do: before = m.frees; text = m.copy_text("é"); ints = m.make_ints(); first = ints[0]; ints.close()
// true: (status, text, first, m.frees - before, m.title()) == (5, "é", 0, 2, "title")
// true: m.checksum(b"\1\2\3", 2) == 3 and m.size_of() == (3, 4) and m.SQUARE(x=1.5) == 2.25
// raises ValueError: m.checksum(b"\1", 2)
// raises ValueError: m.checksum(b"\1", -1)
// true: m.new_name() == 1 and m.internal_b() == 3 and not hasattr(m, "internal_a") and m.OPTION_A | m.OPTION_B in m.option(3)
// do: import warnings; warnings.simplefilter("error")
// raises DeprecationWarning: m.old_name
// do: warnings.simplefilter("ignore")
// true: m.old_name is m.new_name
// report: `internal_a()`: the preset skips it: not for users
