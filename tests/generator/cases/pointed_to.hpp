// What an object points into must live as long as it does, and data comes with its length.
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

struct piece {
    explicit piece(const std::string &text) : at(text.data()), size(text.size()) {}
    void reset(const std::string &text) { at = text.data(), size = text.size(); }
    std::string str() const { return {at, size}; }
  private:
    const char *at;
    size_t size;
};
inline piece piece_of(const std::string &text) { return piece(text); }
struct window {
    window(const std::vector<int> &all, const int &scale) : all(all), scale(scale) {}
    int last() const { return all.back() * scale; }
  private:
    const std::vector<int> &all;
    const int &scale;
};
struct words {
    void add(const std::string &word) { all.push_back(word.c_str()); }
    std::string first() const { return all[0]; }
  private:
    std::vector<const char *> all;
};
inline const double *middle(const std::vector<double> &all) { return &all[all.size() / 2]; }
// do: def churn(): return [(m.piece("#" * 50), m.window([9] * 50, 9), bytes(50) + b"#") for _ in range(99)]
// do: a, b, c, w = m.piece("a" * 50), m.piece_of("b" * 50), m.piece(""), m.window([2] * 50, 3)
// do: c.reset("c" * 50); mid = m.middle([1.5] * 25); all = m.words(); all.add("d" * 50); all.add("e" * 50); junk = churn()
// true: (a.str(), b.str(), c.str(), all.first()) == ("a" * 50, "b" * 50, "c" * 50, "d" * 50)
// true: (w.last(), mid[0]) == (6, 1.5)

struct source { struct { union { const char *text; int file; } from[1]; } input; };
struct reader { source *current; const int *tables[2]; };
inline void set_text(source *s, const unsigned char *text) { s->input.from[0].text = (const char *)text; }
inline void set_current(reader *r, const void *text) { r->current->input.from[0].text = (const char *)text; }
inline void set_table(reader *r, int i, const int *table) { r->tables[i] = table; }
inline int head(const source *s) { return s->input.from[0].text[0]; }
inline int table_head(const reader *r, int i) { return r->tables[i][0]; }
// do: import array; n = 50; s, t, r = m.source(), m.source(), m.reader(); r.current = t
// do: m.set_text(s, b"A" * n); m.set_current(r, b"B" * n)
// do: for i in (0, 1): m.set_table(r, i, array.array("i", [i + 5] * n))
// do: junk = churn(), [array.array("i", [0] * n) for _ in range(99)]
// true: (m.head(s), m.head(t), m.table_head(r, 0), m.table_head(r, 1)) == (65, 66, 5, 6)

struct by_member { int n = 0; operator int by_member::*() const { return n ? &by_member::n : nullptr; } };
struct by_method {
    int n = 0;
    typedef void (by_method::*test)() const;
    operator test() const { return n ? &by_method::yes : nullptr; }
  private:
    void yes() const {}
};
struct by_address { int n = 0; operator const void *() const { return n ? this : nullptr; } };
struct as_text { operator const char *() const { return nullptr; } };
// do: tested = [m.by_member(), m.by_method(), m.by_address()]
// true: not any(tested) and bool(m.as_text())
// do: for each in tested: each.n = 1
// true: [bool(each) for each in tested] == [True] * 3

struct spot { int x; };
typedef size_t (*on_data)(const char *bytes, size_t size, size_t count);
typedef on_data on_more_data;
typedef void fill_fn(float *, int);
typedef void (*on_rows)(const char **cells, const spot *spots, int n);
using on_chunk = std::function<void(const void *chunk, int size)>;
struct hooks { void (*log)(const char *line, int size); on_data data; };
inline size_t send(on_more_data f) { return f("x\0yzrest", 2, 2); }
inline float refill(fill_fn *f) { float two[3] = {1, 2, 3}; f(two, 1); return two[0] + two[1] + two[2]; }
inline void rows(on_rows f) { const char *cells[] = {"a", nullptr}; spot spots[] = {{4}, {5}}; f(cells, spots, 2); }
inline void chunk(const on_chunk &f) { f("\0\1\2", 2); }
inline void run_hooks(hooks *h) { h->log("no end", 2); h->data("abc", 1, 1); }
// do: got = []; m.send(lambda data, *sizes: got.append(data) or 0); m.chunk(lambda data, size: got.append(data))
// do: m.rows(lambda cells, spots, n: got.append((cells, [each.x for each in spots])))
// do: h = m.hooks(); h.log = lambda line, size: got.append(line); h.data = lambda data, *sizes: got.append(data) or 0; m.run_hooks(h)
// true: got == [b"x\0yz", b"\0\1", (["a", None], [4, 5]), b"no", b"a"]
// do: def fill(view, n): got[:] = [view]; view[1] = 20
// true: m.refill(fill) == 24 and got[0].tolist() == [1, 20]

struct record { const char *key; int key_size; short *cells; int width, height; int few[4]; int used; };
inline int frees = 0;
inline void release(void *data) { ++frees, std::free(data); }
inline const unsigned char *peek(int *size) { return *size = 3, (const unsigned char *)"a\0bc"; }
inline const char *name_of(int size) { return size < 9 ? "n\0me" : nullptr; }
inline double *squares(int n) { auto *all = (double *)std::malloc(8 * n); while (n--) all[n] = n * n; return all; }
inline int fetch(const char **data, size_t *size) { return *data = "\0z", *size = 2, 7; }
inline int total(const int *cells, int width, int height) { return cells[width * height - 1]; }
// do: r = m.record(); cells = array.array("h", range(6)); r.key, r.key_size = b"k\0y", 3; r.cells, r.width, r.height = cells, 2, 3
// do: r.cells[5] = 50; r.few = [1, 2, 3, 4]; r.used = 2
// true: (r.key, r.cells.tolist(), cells[5], r.few.tolist(), m.record().key) == (b"k\0y", [0, 1, 2, 3, 4, 50], 50, [1, 2], None)
// do: r.key_size, r.used = 4, 5
// raises ValueError: r.key
// raises ValueError: r.few
// true: (m.peek(), m.name_of(3), m.name_of(9), m.fetch()) == (b"a\0b", "n\0m", None, (7, b"\0z"))
// do: view = m.squares(3)
// true: (view.tolist(), m.frees) == ([0, 1, 4], 0)
// do: del view
// true: m.frees == 1 and m.total(array.array("i", range(6)), 3, 2) == 5
// raises ValueError: m.total(array.array("i", range(6)), 3, 3)
// raises ValueError: m.total(array.array("i", range(6)), -3, -2)

// A glob for functions leaves alone a struct that happens to fit it.
struct text_pair { const char *data; int size; };
inline int text_size(const char *data, int size) { return size; }
// do: p = m.text_pair(); p.data = "abc"
// true: p.data == "abc"

using on_fatal = void (*)(double when, const char *why);
inline int unwound = 0;
inline void must(on_fatal fatal) { struct guard { ~guard() { ++unwound; } } g; fatal(1.5, "why"); std::abort(); }
// do: def fatal(*given): raise KeyError(given)
// do: try: m.must(fatal)\n\nexcept KeyError as error: given = error.args[0]
// true: given == (1.5, "why") and m.unwound == 1
