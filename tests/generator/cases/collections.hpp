// Ranges, aggregates, instances that the header implies, and arrays from sequences.
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <ostream>
#include <set>
#include <string>
#include <vector>

// A place on the board.
struct cell {
    int row = 1;  // counted from the top
                  // of the board
    float weight;
};
// true: m.cell.__doc__ == "A place on the board." and m.cell.weight.__doc__ == "float"

template <class C> struct wrapped {
    auto begin() { return all.begin(); }
    auto end() { return all.end(); }
    auto begin() const { return all.begin(); }
    auto end() const { return all.end(); }
    size_t size() const { return all.size(); }
    void resize(int n) { all = C(n); }
  private:
    C all = C(3);
};
struct row : wrapped<std::vector<cell>> {};
struct chain : wrapped<std::list<cell>> {};
// do: r, c = m.row(), m.chain()
// do: for all in (r, c):\n\tfor n, each in enumerate(all): each.row = n
// true: [each.row for each in r] == [each.row for each in c] == [0, 1, 2] and len(r) == len(c) == 3
// do: a, b = iter(r), iter(c); next(a), next(b); r.resize(2); c.resize(0)
// true: [each.row for each in a] == [1] and len(c) == 0 and bool(c)
// raises RuntimeError: next(b)
// do: class Sized(m.chain):\n\tdef __len__(self): return 0
// true: not Sized()

struct naturals {
    struct stop {};
    struct place { int n; int operator*() const { return n; } void operator++() { ++n; } bool operator!=(stop) const { return true; } };
    place begin() const { return {0}; }
    stop end() const { return {}; }
};
struct stashing {
    struct place { cell held; cell &operator*() { return held; } void operator++() { ++held.row; } bool operator!=(const place &o) const { return held.row != o.held.row; } };
    place begin() const { return {{4}}; }
    place end() const { return {{6}}; }
};
struct triple { int at[3] = {7, 8, 9}; };
inline const int *begin(const triple &t) { return t.at; }
inline const int *end(const triple &t) { return t.at + 3; }
inline std::ostream &operator<<(std::ostream &out, const triple &t) { return out << t.at[0] << "..."; }
struct by_id { int operator[](int id) const { return -id; } int size() const { return 1; } };
// true: list(zip(m.naturals(), m.triple())) == [(0, 7), (1, 8), (2, 9)] and [each.row for each in list(m.stashing())] == [4, 5]
// true: str(m.triple()) == "7..." and m.by_id()[5] == -5 and len(m.by_id()) == 1
// raises TypeError: iter(m.by_id())

struct labelled : cell { const char *label; std::vector<int> marks; };
struct fixed { const int id; std::string name; };
struct link { link *next; };
// do: made = m.labelled(2, 0.5, "x" * 9, marks=[1]); first = m.link()
// true: (made.row, made.weight, made.label, made.marks, m.cell(weight=2).row) == (2, 0.5, "x" * 9, [1], 1)
// true: m.fixed(3, name="n").id == 3 and m.link(first).next is None and rt.addressof(m.link(next=first).next) == rt.addressof(first)
// raises TypeError: m.cell(1, 2, 3)
// raises TypeError: m.cell(1, row=2)
// raises TypeError: m.cell(column=2)
// raises OverflowError: m.cell(2**40)

template <class T> struct boxed { T value; boxed<boxed<T>> nest() const { return {*this}; } int secret() const { return 1; } };
struct heir : boxed<short> {};
inline boxed<int> box(int n) { return {n}; }
inline boxed<int> *shared_box() { static boxed<int> one{5}; return &one; }
inline int unbox(const boxed<int> *b) { return b->value; }
// true: m.box(2).nest().value.value == 2 and isinstance(m.box(1), m.boxed_int) and isinstance(m.heir(), m.boxed_short)
// true: isinstance(m.shared_box(), m.ffi.CData) and (m.unbox(m.shared_box()), m.unbox(m.box(6))) == (5, 6)
// true: not hasattr(m.heir(), "secret") and m.box(1).secret() == 1

inline float weigh(const cell *cells, int n) { float s = 0; while (n--) s += cells[n].weight; return s; }
inline void lift(cell cells[2]) { ++cells[1].row; }
inline void raise_first(cell *cells) { ++cells->row; }
inline void square(int three[3]) { three[2] *= three[2]; }
inline int padded(const int most[4], int n) { return most[n - 1] + most[3]; }
inline double trace(const double matrix[2][2]) { return matrix[0][0] + matrix[1][1]; }
inline int count_arguments(char **argv) { int n = 0; while (argv[n]) argv[n++][0] = '-'; return n; }
inline int last_row(cell *const *cells, int n) { return cells[n - 1] ? cells[n - 1]->row : -1; }
inline std::string longest(const std::string *words, int n) { return words[n - 1]; }
// do: import numpy as np; two, three, words = [m.cell(1, 2), m.cell(3, 4)], [1, 2, 3], ["ab", "cd"]; m.lift(two); m.square(three)
// true: (m.weigh(two, 2), two[1].row, three, m.padded((5, 6), 2), m.trace([[1, 2], [3, 4]]), m.trace(np.eye(2))) == (6, 4, [1, 2, 9], 6, 5, 2)
// true: (m.count_arguments(words), words, m.last_row(two, 2), m.last_row([None], 1), m.longest(words, 2)) == (2, ["ab", "cd"], 4, -1, "cd")
// raises ValueError: m.square([1, 2, 3, 4])
// raises ValueError: m.weigh(two, 3)
// raises ValueError: m.weigh(two[0], 2)
// raises ValueError: m.trace(np.ones(3))
// raises TypeError: m.raise_first(two)
// do: table = np.ones(4, [("row", "i4"), ("weight", "f4")]); m.raise_first(table)
// true: m.weigh(table, 4) == 4 and table["row"].tolist() == [2, 1, 1, 1]
// raises TypeError: m.weigh(np.ones(4, [("weight", "i4"), ("row", "f4")]), 4)
// raises TypeError: m.weigh(np.ones((4, 2), "f4"), 4)

// What a released program called is still what it calls.
struct name {
    name(const char *text) : text(text) {}
    name(const std::string &text) : text(text) {}
    std::string text;
};
struct strict { explicit strict(const std::string &) {} };
inline std::string spell(const name &n, const strict * = nullptr) { return n.text; }
inline int pick(const name &, int) { return 1; }
inline int pick(const std::string &, double) { return 2; }
inline int pick(const int *) { return 3; }
inline int pick(const std::vector<double> &) { return 4; }
inline int pick(std::string *text, bool) { return 5; }
inline int pick(int, std::allocator<int> = {}) { return 6; }
inline int pick(double) { return 7; }
inline int refuse(strict) { return 0; }
// true: (m.spell("a"), m.spell(b"a\0b"), m.pick(m.name("a"), 1), m.pick("a", 1), m.pick("a", True)) == ("a", "a\0b", 1, 2, 2)
// true: (m.pick([1]), m.pick(np.ones(1, "i4")), m.pick(1)) == (4, 3, 7)
// raises TypeError: m.spell(None)
// raises TypeError: m.refuse("a")

struct board {
    cell first;
    cell *at() { return &first; }
    const cell &get() const { return first; }
};
inline void find(board *b, cell **found) { *found = b->at(); }
// do: b = m.board(); a = b.at(); known = {a: 1}; found = [None]; m.find(b, found)
// true: a == b.get() == b.first == found[0] and known[b.get()] == 1 and a != b and a != m.cell() and not a != b.at()
// do: a.close()
// true: a == a and a != b.at() and known.pop(a) == 1

struct layer { std::vector<int> ids; };
struct scene {
    std::vector<cell> cells{2};
    std::map<std::string, std::vector<layer>> layers;
    std::vector<std::vector<int>> grid{{1}, {2, 3}};
    std::set<int> seen;
    void grow() { cells.resize(1000); }
};
struct sketch { std::vector<int> marks; };
// do: s = m.scene(); s.cells[1].row = 5; s.layers.setdefault("a", []).append(m.layer()); s.layers["a"][0].ids += [7]
// do: s.layers["a"][0].ids.append(8); s.grid[1].sort(reverse=True); s.seen.add(4); last = s.cells.pop()
// true: (last.row, len(s.cells), s.layers["a"][0].ids, s.grid, s.seen) == (5, 1, [7, 8], [[1], [3, 2]], {4})
// do: first, all, ids, row = s.cells[0], s.cells, s.layers["a"][0].ids, s.grid[0]; s.grow(); all.append(last); del s.layers["a"], s.grid[0]
// true: len(all) == len(s.cells) == 1001 and isinstance(all, list) and isinstance(s.seen, set)
// raises ValueError: first.row
// raises ValueError: ids.append(1)
// raises ValueError: row.append(1)
// raises TypeError: s.seen.add("text")
// do: k = m.sketch(); k.marks.append(1)
// true: k.marks == [] and "copy" in m.sketch.marks.__doc__ and "copy" not in m.scene.grid.__doc__
