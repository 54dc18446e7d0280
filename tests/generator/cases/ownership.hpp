#include <memory>
#include <string>
#include <string_view>
#include <vector>
inline int alive = 0;
struct part {
    part(int n = 0) : n(n) { ++alive; }
    part(const part &other) : n(other.n) { ++alive; }
    part &operator=(const part &) = default;
    ~part() { n = -1; --alive; }
    int n;
};
struct whole {
    part first{1};
    part &get() { return first; }
    const part &get() const { return first; }
    const part *find(int n) const { return n == first.n ? &first : nullptr; }
    whole &bump() { ++first.n; return *this; }
    const whole &frozen() const { static const whole w; return w; }
};
class reader {
    const part &source;
public:
    explicit reader(const part &source) : source(source) {}
    int read() const { return source.n; }
};
struct viewer { explicit viewer(std::string_view text) : text(text) {} std::string_view text; };
struct link { link *next = nullptr; int n = 0; };
inline std::shared_ptr<part> held;
inline std::shared_ptr<part> share(int n) { return std::make_shared<part>(n); }
inline void hold(std::shared_ptr<part> p) { held = p; }
inline int held_n() { return held ? held->n : -2; }
class labels {
    const char *first = "", *second = "";
public:
    void set_first(const char *text) { first = text; }
    void set_second(const char *text) { second = text; }
    std::string both() const { return std::string(first) + second; }
};
class words { std::vector<std::string_view> all; public: void add(std::string_view w) { all.push_back(w); } std::string front() const { return std::string(all[0]); } };
class chain { link *head = nullptr; public: int count(const part &p) { return p.n; } };
struct span { const int *data; };
inline void point_at(span *s, const int *data) { s->data = data; }
inline span same_as(const span &s) { return s; }
struct file { int close() { return ++closed; } int closed = 0; part p; };
// do: import copy, gc; w = m.whole(); p = w.get(); w.close()
// true: p.n == 1 and m.alive == 1
// do: del p
// true: m.alive == 0
// do: w = m.whole(); w.first.n = 5
// true: w.find(5).n == 5 and w.find(6) is None and w.bump() is w
// raises TypeError: w.find(6).n = 1
// raises TypeError: w.frozen().bump()
// raises TypeError: w.frozen().get().n = 2
// do: r = m.reader(m.part(7)); again = copy.copy(r); r.close(); v = m.viewer("ab" * 50); gc.collect()
// true: again.read() == 7 and v.text == "ab" * 50
// do: m.hold(m.share(3))
// true: m.held_n() == 3
// do: m.hold(m.part(4)); gc.collect()
// true: m.held_n() == 4 and m.held.n == 4
// do: m.hold(None); before = m.alive
// do: with m.file() as f: closed = f.close()
// true: closed == 1 and m.alive == before
// raises ValueError: f.close()
// do: head = None\n\nfor n in range(200_000):\n\tnode = m.link(); node.next = head; head = node
// do: a = m.link(); b = m.link(); a.next = b; b.next = a; b.n = 9; after = a.next; a.next = None
// true: after.n == 9
// do: a.next = b; del head, node, a, b, after; gc.collect()
// true: rt.live_objects(m.link) == 0
// do: before = m.alive; parts = rt.Pointer.allocate(m.part, 3); second = parts[1]; step = rt.addressof(second) - parts.address
// true: (m.alive - before, second.n, step) == (3, 0, rt.sizeof(m.part))
// raises TypeError: parts.fill(1)
// do: parts.close(); still = m.alive - before; second.close()
// true: (still, m.alive - before) == (3, 0)
// do: links = rt.Pointer.allocate(m.link, 1); links[0].next = m.link(); links[0].next.n = 3; gc.collect()
// true: links[0].next.n == 3 and rt.live_objects(m.link) == 2
// do: with rt.Scope() as scope: inside = m.part(1); user = scope.detach(m.reader(inside))
// raises ValueError: inside.n
// true: user.read() == 1
// do: import array; l = m.labels(); l.set_first("a" * 60); l.set_second("b" * 60); ws = m.words(); ws.add("c" * 60); ws.add("d" * 60)
// do: s = m.span(); m.point_at(s, array.array("i", [7] * 15)); t = m.span(); t.data = array.array("i", [8] * 15); u = m.same_as(t); t.data = None
// do: litter = [(bytes([n]) * 60, array.array("i", [0] * 15)) for n in range(200)]
// true: (l.both(), ws.front(), s.data[0], u.data[0]) == ("a" * 60 + "b" * 60, "c" * 60, 7, 8)
// do: c = m.chain(); before = m.alive; c.count(m.part())
// true: m.alive == before
