#include <memory>
#include <string>
#include <vector>
struct shape {
    virtual ~shape() = default;
    virtual double area() const = 0;
    virtual std::string name() const { return "shape"; }
    std::string describe() const { return name() + suffix(); }
private:
    virtual std::string suffix() const { return "."; }
};
struct square final : shape {
    explicit square(double side) : side(side) {}
    double area() const override { return side * side; }
    double side;
};
inline double area_of(const shape &s) { return s.area(); }
inline shape *same(shape *s) { return s; }
inline std::unique_ptr<shape> make_square(double side) { return std::make_unique<square>(side); }
class drawing {
    std::vector<std::unique_ptr<shape>> owned;
    std::vector<shape *> lent;
public:
    void take(std::unique_ptr<shape> s) { owned.push_back(std::move(s)); }
    void lend(shape *s) { lent.push_back(s); }
    std::unique_ptr<shape> pop() { auto s = std::move(owned.back()); owned.pop_back(); return s; }
    double total() const {
        double sum = 0;
        for (auto &s : owned) sum += s->area();
        for (auto *s : lent) sum += s->area();
        return sum;
    }
};
struct root { int value = 1; virtual ~root() = default; };
struct left : virtual root { int l = 2; };
struct right : virtual root { int r = 3; };
struct diamond : left, right { int sum() const { return value + l + r; } };
inline int value_of(const root &r) { return r.value; }
inline root &as_root(diamond &d) { return d; }
// raises TypeError: m.shape()
// do: class Blank(m.shape): pass
// raises TypeError: Blank()
// do: class Disc(m.shape):\n\tdef area(self): return 3.0\n\tdef name(self): return "disc, a " + super().name()\n\tdef suffix(self): return "!"
// true: m.area_of(Disc()) == 3.0 and Disc().describe() == "disc, a shape!"
// do: d = Disc()
// true: m.same(d) is d and m.same(None) is None
// true: type(m.make_square(2)) is m.square and m.make_square(2).side == 2
// do: class Broken(m.shape):\n\tdef area(self): raise LookupError
// raises LookupError: m.area_of(Broken())
// do: import gc; w = m.drawing(); w.take(Disc()); w.lend(Disc()); s = m.square(2); w.take(s); gc.collect()
// true: w.total() == 10.0
// raises ValueError: s.area()
// true: w.pop().area() == 4.0 and type(w.pop()) is Disc
// do: lent = m.square(1); w.lend(lent)
// raises ValueError: w.take(lent)
// do: lent.close()
// true: w.total() == 4.0
// do: x = m.diamond(); x.value = 10
// true: (x.sum(), m.value_of(x), x.r) == (15, 10, 3) and type(m.as_root(x)) is m.diamond
// do: del w, d, s, x; gc.collect(); gc.collect()
// true: rt.live_objects() == 0
