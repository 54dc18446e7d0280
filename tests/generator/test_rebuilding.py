"""After an edit, only what changed is compiled, and the package behaves as a whole build would."""

import re

import pytest
from support.child import run_source
from support.generating import write

from bindweed.build import incremental
from bindweed.build.pieces import Pieces
from bindweed.generate import generate
from bindweed.preset import load
from bindweed.support import toolchain

HEADER = """
#define STEP 1
struct ticket;
inline int freed = 0;
inline ticket *ticket_new() { return reinterpret_cast<ticket *>(new int(7)); }
inline int ticket_number(ticket *t) { return *reinterpret_cast<int *>(t); }
inline void free_once(ticket *t) { freed += 1; delete reinterpret_cast<int *>(t); }
inline void free_tenfold(ticket *t) { freed += 10; delete reinterpret_cast<int *>(t); }
inline int first(const char *data, int size) { return size ? data[0] : 0; }
static int total = 0;
static inline void add(int n) { total += n; }
static inline int get_total(const char *data, int size) { return total; }
#define NEXT(n) ((n) + STEP)
extern "C" int absent(int n);
inline int in_its_place(int n) { return -n; }
"""
RULES = [
    '{ match = "ticket", free = "free_once" }',
    '{ match = "NEXT", signature = "int(int)" }',
    '{ match = "free_*", skip = "close() does it" }',
]


@pytest.fixture
def build(tmp_path, monkeypatch, capfd):
    """Generates with further rules, runs a program, and gives the size of each compile."""
    monkeypatch.setattr(incremental, "FEWEST_FUNCTIONS", 1)
    monkeypatch.setattr(incremental, "LARGEST_SHARE", 0.5)
    # Its own path makes this header new to the cache, which other tests and runs share.
    write(tmp_path / "lib.hpp", f'{HEADER}inline const char *home = R"({tmp_path})";')

    def build(program, *rules):
        tables = ", ".join([*RULES, *rules])
        text = f'format = 1\npackage = "m"\nheaders = "lib.hpp"\nrule = [{tables}]'
        generate(load(write(tmp_path / "preset.toml", text)), tmp_path)
        run_source(f"import m; {program}", imports_from=tmp_path)
        return list(map(int, re.findall(r"compiling (\d+) functions", capfd.readouterr().err)))

    return build


def test_each_edit_compiles_what_it_affects(build, tmp_path, monkeypatch):
    [whole] = build("assert not hasattr(m, 'absent') and m.first(b'a', 2) == 97")
    links, run = [], toolchain.run
    monkeypatch.setattr(toolchain, "run", lambda *all: links.append(all[1]) or run(*all))

    guard = '{ match = "first", buffers = { data = "size" } }'
    assert build("import pytest; pytest.raises(ValueError, m.first, b'a', 2)", guard) == [1]
    assert links.count("link") == 1  # it is known that the library lacks `absent`
    assert "absent is declared, but missing" in (tmp_path / "m/REPORT.md").read_text()

    # No function's text changes, and yet those that name the class must free it otherwise.
    tenfold = '{ match = "ticket", free = "free_tenfold" }'
    [some] = build("m.ticket_new().close(); assert m.freed == 10", tenfold)
    assert 1 < some < whole / 2

    replaced = '{ match = "absent", instead = "in_its_place(n)" }'
    assert build("assert m.absent(2) == -2", replaced) == [1]
    assert build("m.ticket_new().close(); assert (m.freed, m.first(b'a', 2)) == (1, 97)") == []

    # A patch would have a static variable of its own, so all is compiled after it.
    guard = '{ match = "get_total", buffers = { data = "size" } }'
    assert build("m.add(5); assert m.get_total(b'', 0) == 5", guard) == [1, whole - 1]

    header = tmp_path / "lib.hpp"
    header.write_text(header.read_text().replace("STEP 1", "STEP 2"))
    assert build("assert m.NEXT(1) == 3", guard) == [whole]


SHIM = """\
#include "lib.h"
using bw_base_1 = ns::base;
using bw_derived_2 = ns::derived;
using bw_other_3 = ns::base_two;
template <>
struct bindweed::Class<bw_base_1> : bindweed::Bound<bw_base_1> {
    static constexpr const char *path = "base";
};
template <>
struct bindweed::Class<bw_derived_2> : bindweed::Bound<bw_derived_2, bw_base_1> {
};
using bw_mode_4 = enum mode;
template <> inline constexpr const char *bindweed::enum_path<bw_mode_4> = "mode";
void *bw_f(bindweed::Slot *slots_) try {
    using takes_ = bindweed::Takes<const ns::derived &>;
} catch (...) { return bindweed::caught(); }
void *bw_g(bindweed::Slot *slots_) try {
    using takes_ = bindweed::Takes<ns::base_two *, std::vector<enum mode>>;
} catch (...) { return bindweed::caught(); }
extern "C" long long bindweed_interface() { return 1; }
"""


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("return 1;", "return 2;", ""),
        ("const ns::derived &", "ns::derived &", "bw_f"),
        ('"base"', '"renamed"', "bw_f"),
        ('"mode"', '"renamed"', "bw_g"),
        ("bw_base_1", "bw_base_9", ""),
        ("bw_g", "bw_h", "bw_h"),
    ],
)
def test_a_function_changes_with_its_text_and_the_types_that_it_names(old, new, changed):
    before, after = Pieces(SHIM), Pieces(SHIM.replace(old, new))
    assert before.setting == after.setting == '#include "lib.h"\n'
    assert after.changed_since(before.summary) == set(changed.split())
