#include <complex>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <vector>
typedef std::complex<double> number;

inline number conjugate(const number &z) { return std::conj(z); }
inline std::complex<float> narrow(std::complex<float> z) { return z; }
inline std::complex<long double> wide(std::complex<long double> z) { return z; }
inline std::vector<number> doubled(std::vector<number> all) {
    for (auto &z : all) z *= 2;
    return all;
}
inline void unit(number &out) { out = {0, 1}; }
inline number at_i(const std::function<number(number)> &f) { return f({0, 1}); }
inline int kind(double) { return 1; }
inline int kind(number) { return 2; }
inline void whole(std::complex<int>) {}
// true: m.conjugate(1 + 2j) == 1 - 2j and m.conjugate(3) == 3 and m.conjugate(0.5) == 0.5
// true: type(m.conjugate(3)) is complex and m.number is complex
// true: m.narrow(0.5 - 2j) == 0.5 - 2j and m.wide(0.1 + 0.2j) == 0.1 + 0.2j
// true: m.doubled([1j, 2]) == [2j, 4] and m.unit() == 1j
// true: m.at_i(lambda z: z * z) == -1
// true: (m.kind(1.0), m.kind(1), m.kind(1j)) == (1, 1, 2)
// raises TypeError: m.conjugate("1j")
// raises TypeError: m.conjugate(None)
// report: `whole(std::complex)`

inline std::filesystem::path parent(const std::filesystem::path &file) { return file.parent_path(); }
inline std::filesystem::path same(std::filesystem::path file) { return file; }
inline std::map<std::filesystem::path, number> sizes(
        const std::vector<std::filesystem::path> &files) {
    std::map<std::filesystem::path, number> out;
    for (auto &file : files) out[file] = double(file.native().size());
    return out;
}
inline std::optional<std::filesystem::path> maybe(std::optional<std::filesystem::path> file) {
    return file;
}
inline std::filesystem::path visit(
        const std::function<std::filesystem::path(const std::filesystem::path &)> &f) {
    return f("a/b");
}
inline bool is_null(const std::filesystem::path *file) { return !file; }
inline int source(const std::string &) { return 1; }
inline int source(const std::filesystem::path &) { return 2; }
struct sample {
    std::filesystem::path file;
    number value;
};
// do: import os; from pathlib import Path, PurePosixPath
// true: m.parent("a/b") == m.parent(b"a/b") == m.parent(PurePosixPath("a/b")) == Path("a")
// true: os.fsencode(m.same(b"caf\xe9")) == b"caf\xe9" and m.same("é") == Path("é")
// true: m.sizes(["ab", Path("c")]) == {Path("ab"): 2, Path("c"): 1}
// true: m.maybe(None) is None and m.maybe("a") == Path("a")
// true: m.visit(lambda file: file / "c") == Path("a/b/c")
// true: m.is_null(None)
// true: (m.source("a"), m.source(b"a"), m.source(Path("a"))) == (1, 1, 2)
// do: s = m.sample(); s.file = "x/y"; s.value = 2j
// true: (s.file, s.value) == (Path("x/y"), 2j)
// raises TypeError: m.parent(3)
// raises TypeError: m.parent(None)
// raises TypeError: m.sizes("ab")
