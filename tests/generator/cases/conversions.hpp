#include <vector>

struct feet;
struct metres {
    metres(double value) : value(value) {}
    metres(const feet &other);
    double value;
};
struct feet {
    feet(const metres &other) : value(other.value * 4) {}
    double value;
};
inline metres::metres(const feet &other) : value(other.value / 4) {}
inline double in_metres(const metres &length) { return length.value; }
inline double in_feet(const feet &length) { return length.value; }
// true: m.in_metres(2.5) == 2.5
// true: m.in_feet(m.metres(2.5)) == 10
// true: m.in_metres(m.feet(m.metres(2.5))) == 2.5
// raises TypeError: m.in_feet(2.5)
// raises TypeError: m.in_metres(object())

struct point {
    point(int x, int y) : x(x), y(y) {}
    void move(double by) { x += by; }
    int x, y;
};
inline int x_of(const point &where) { return where.x; }
// raises TypeError: m.x_of(1)
// raises TypeError: m.x_of(1.5)

struct tree {
    tree(const std::vector<tree> &children) : count(children.size()) {}
    int count;
};
inline int count_of(const tree &root) { return root.count; }
// true: m.count_of([m.tree([]), m.tree([])]) == 2
// do: one = []; one.append([one])
// raises RecursionError: m.count_of(one)
