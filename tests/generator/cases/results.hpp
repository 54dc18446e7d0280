// Values that go in and come out, failures with their text, and variadic functions.
#include <cstdarg>
#include <map>
#include <memory>
#include <string>
#include <vector>

inline void twice(std::string *text) { *text += *text; }
inline int push(std::vector<int> *all, int item) { all->push_back(item); return int(all->size()); }
inline void count(std::map<std::string, int> *counts) { ++(*counts)["calls"]; }
inline int length(const std::string *text = nullptr) { return text ? int(text->size()) : -1; }
inline int verbose(int level, std::string *log = nullptr, int step = 1) { return log ? -1 : level + step; }
inline int logged(std::string *log = nullptr) { if (log) *log += "done"; return !log; }
inline void bump(int *n, double &x) { ++*n, x *= 2; }
inline void later(int *n) { *n = 4; }
inline int pooled(int n, std::allocator<int> pool = {}, int more = 1) { return n + more; }
// true: (m.twice("ab"), m.twice(), m.push([1], 2), m.count({"calls": 2})) == ("abab", "", (2, [1, 2]), {"calls": 3})
// raises TypeError: m.push(item=2)
// true: (m.length("abc"), m.length(None), m.length(), m.verbose(2), m.verbose(2, step=5)) == (3, -1, -1, 3, 7)
// true: (m.logged("not "), m.logged(), m.bump(1, 1.5), m.later()) == ((0, "not done"), (0, "done"), (2, 3.0), 4)
// true: m.pooled(1) == 2 and m.pooled(1, more=3) == 4

struct verdict {
    static verdict bad(int code) { return {code}; }
    explicit operator bool() const { return !code; }
    const char *why() const { return "it went wrong"; }
    int code;
};
struct file { int size = 3; static inline int open = 0; file() { ++open; } ~file() { --open; } };
inline verdict open_file(int code, file **out) { *out = new file; return {code}; }
inline const verdict &last_verdict() { static verdict last{9}; return last; }
// do: f = m.open_file(0)
// do: try: m.open_file(2)\n\nexcept rt.StatusError as error: text, code = str(error), error.status.code
// true: (f.size, f.open, code, text, m.verdict.bad(4).code) == (3, 1, 2, "open_file failed: it went wrong", 4)
// raises rt.StatusError: m.last_verdict()

struct session { int id; bool close; const char *problem; };
struct failure { int kind; const char *file, *message; };
inline session *session_new() { return new session{5, true, "busy"}; }
inline void session_free(session *s) { delete s; }
inline const char *code_text(int code) { return code == 2 ? "two" : nullptr; }
inline const failure *last_failure() { static failure last{1, "a.c", "no disk"}; return &last; }
inline std::string session_text(const session *s) { return s->problem; }
inline int by_code(int code) { return code; }
inline int by_last() { return -1; }
inline int by_object(int n, session *s) { return n; }
// do: def text_of(f, *given):\n\ttry: f(*given)\n\texcept (rt.StatusError, TypeError) as error: return str(error)
// do: s = m.session_new()
// true: (m.by_code(1), text_of(m.by_code, 2), text_of(m.by_code, 3)) == (1, "by_code failed with status 2: two", "by_code failed with status 3")
// true: text_of(m.by_last).endswith(": no disk") and text_of(m.by_object, 1, s).endswith(": busy") and m.by_object(0, s) is None
// true: (s.id, s.close_, s.problem) == (5, True, "busy")
// raises AttributeError: s.id = 6
// do: s.close()
// raises ValueError: s.id

struct opaque;
inline int make_opaque(int n, opaque **out) { return n; }
inline int use_opaque(opaque *handle) { return 0; }
// true: "`outputs`" in text_of(m.make_opaque, 1) and "`outputs`" in text_of(m.make_opaque, 1, 2) and "`free`" in text_of(m.use_opaque, 1)

typedef int (*on_text)(const char *text, int size);
inline double option(int which, ...) {
    va_list rest;
    va_start(rest, which);
    const double value = which == 0 ? va_arg(rest, double) : which == 1 ? va_arg(rest, long) : va_arg(rest, on_text)("a\0b", 3);
    va_end(rest);
    return value;
}
template <class... T> int split(char mark, T *...parts) { ((*parts = std::string(1, mark++)), ...); return sizeof...(T); }
#define LARGER(a, ...) std::max(a, __VA_ARGS__)
// true: (m.option(0, 1.5), m.option(1, 2**40), m.option(2, lambda text, size: len(text))) == (1.5, 2**40, 3)
// raises TypeError: m.option(0, "text")
// true: (m.split("a"), m.split("a", "", ""), m.LARGER(1, 2), m.LARGER("b", "a")) == (0, (2, "a", "b"), 2, "b")

struct chunk { const unsigned char *data; int rows, width; };
inline int last_of(const chunk *it) { return it && it->data ? it->data[it->rows * it->width - 1] : -1; }
inline int last_in(chunk it) { return last_of(&it); }
// do: c = m.chunk(); c.data = b"abcdef"; c.rows, c.width = 2, 3
// true: (m.last_of(c), m.last_in(c), m.last_of(None), m.last_of(m.chunk(None, 9, 9))) == (102, 102, -1, -1)
// do: c.rows = 3
// raises ValueError: m.last_of(c)
// raises ValueError: m.last_in(c)

// What is thrown need not be a std::exception.
struct parse_error { std::string GetMsg() const { return "no operand"; } };
struct late_error : parse_error { const char *what() const { return "too late"; } };
inline void fail(bool is_late) { if (is_late) throw late_error(); throw parse_error(); }
// do: def thrown(is_late):\n\ttry: m.fail(is_late)\n\texcept RuntimeError as error: return str(error)
// true: (thrown(False), thrown(True)) == ("C++ threw parse_error: no operand", "C++ threw late_error: too late")
