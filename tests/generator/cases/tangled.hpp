namespace core { struct first { int n = 1; }; }
struct second : core::first {};
namespace core { struct third : second { int sum() const { return n + 2; } }; }
struct outer { struct inner; };
struct outer::inner : outer, second {};
// true: m.core.third().sum() == 3 and issubclass(m.core.third, m.second) and issubclass(m.second, m.core.first)
// true: m.outer.inner().n == 1
