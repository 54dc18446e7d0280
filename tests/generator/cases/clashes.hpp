#include <new>
#include <stdexcept>
#include <string>
#include <vector>
struct Box { int len(int list, int type = 1) const { return list + type; } int property = 1; static int staticmethod() { return 2; } };
struct word { int self = 3; int _cell = 4; };
inline int call(int result, int cell, int _t, int word, int in, int in_) { return result + cell + _t + word + in + in_; }
inline int len(const std::vector<int> &list) { return int(list.size()); }
inline int globals() { return 5; }
inline int isinstance(Box *box) { return box != nullptr; }
enum class odd { mro, name, value, _hidden_, None, pass };
struct outer { struct inner; enum { size = 2 }; enum kind { plain, fancy }; using alias = Box; static int made; static constexpr float pi = 3.5f; };
struct outer::inner : outer { int depth() const { return 1; } };
inline int outer::made = 6;
namespace lambda { namespace detail { struct base { int n = 7; }; } struct derived : detail::base {}; }
struct uses : lambda::derived {};
struct a { int x = 1; }; struct b { int y = 2; };
struct ab : a, b {}; struct ba : b, a { int z = 3; }; struct both : ab, ba {};
extern "C" { struct status { int code; }; }
extern "C" { inline int status(struct status *s) { return s->code; } }
#define OPEN namespace opened {
#define OPEN_TOO OPEN
#define AFTER 1
typedef struct { int n; } *reference;
struct failure : std::runtime_error { failure(int code) : runtime_error("it failed"), code(code) {} int code; };
struct bad_input : failure { bad_input() : failure(2) {} };
struct bad_key : std::out_of_range { using out_of_range::out_of_range; };
inline void fail(int how) {
    if (how == 0) throw failure(1);
    if (how == 1) throw bad_input();
    if (how == 2) throw bad_key("\xff");
    throw std::bad_alloc();
}
struct mixed { static int f(int) { return 1; } int f(int, int) const { return 2; } };
// true: (m.Box().len(list=1), m.Box().property, m.Box.staticmethod(), m.word().self, m.word()._cell_) == (2, 1, 2, 3, 4)
// true: (m.call(1, 1, 1, 1, 1, 1), m.len([1]), m.globals(), m.isinstance(m.Box())) == (6, 1, 5, 1)
// true: list(m.odd.__members__) == ["mro_", "name", "value", "_hidden___", "None_", "pass_"]
// true: str(m.odd["name"]) == "name" and m.odd["value"] == 2
// raises ValueError: m.odd(99)
// true: m.outer.inner().depth() == 1 and issubclass(m.outer.inner, m.outer) and m.outer.inner.__qualname__ == "outer.inner"
// true: (m.outer.size, m.outer.made, m.outer.pi) == (2, 6, 3.5) and m.outer.fancy is m.outer.kind.fancy and m.outer.alias is m.Box
// true: m.uses().n == 7 and isinstance(m.uses(), m.lambda_.detail.base) and {"odd", "lambda_"} <= set(dir(m))
// do: try: m.fail(1)\n\nexcept m.failure as error: caught = error
// true: type(caught) is m.bad_input and caught.code == 2 and str(caught) == "it failed" and isinstance(caught, RuntimeError)
// raises IndexError: m.fail(2)
// raises MemoryError: m.fail(3)
// true: (m.mixed.f(0), m.mixed().f(0, 0), m.mixed().f(0)) == (1, 2, 1)
// true: m.both().z == 3 and m.status(m.status_()) == 0 and m.AFTER == 1
