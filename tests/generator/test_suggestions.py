"""The rules that names and types suggest. Each is checked through the text of the draft."""

import tomllib

import pytest
from support.analysis import all_named, analyzed, no_compiler
from support.generating import write

from bindweed import suggest
from bindweed.draft import draft
from bindweed.emit import Emitter
from bindweed.preset import Header, Preset
from bindweed.suggest.words import words

SETTING = "typedef unsigned long size_t; typedef unsigned char byte;\n"


def rules_in(text):
    """Those in force, and those that are commented out. Each is `match: key=value ...`."""
    lines = text.partition("rule = [")[2].splitlines()
    doubtful = [each[6:] for each in lines if each.startswith(("    # {", "    #   ", "    # ]"))]
    return _short(text), _short("\n".join(["rule = [", *doubtful, "]"]))


def _short(text):
    def said(rule):
        names = rule.pop("match")
        keys = " ".join(f"{key}={value}".replace("'", "") for key, value in rule.items())
        return f"{names if isinstance(names, str) else ' '.join(names)}: {keys}"

    return list(map(said, tomllib.loads(text)["rule"]))


def drafted(header):
    with no_compiler() as folder:
        write(folder / "lib.hpp", SETTING + header)
        return rules_in(draft(Preset(package="m", headers=[Header("lib.hpp", folder)])))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("maxDstSize", "max dst size"),
        ("ZSTD_freeCCtx", "zstd free c ctx"),
        ("gzopen64", "gz open 64"),
        ("buflen", "buf len"),
        ("nitems", "n items"),
        ("resize_decode", "resize decode"),
    ],
)
def test_a_name_is_split_into_words(name, expected):
    assert words(name) == tuple(expected.split())


@pytest.mark.parametrize(
    ("parameters", "pairs"),
    [
        ("const void *data, size_t len", "data: len"),
        ("const double *x, int n", "x: n"),
        ("byte *key, size_t keylen, byte *iv, size_t ivlen", "key: keylen, iv: ivlen"),
        ("const byte *s1, int len1, const byte *s2, int len2", "s1: len1, s2: len2"),
        ("const char *src, char *dst, int srcSize, int dstCap", "src: srcSize, dst: dstCap"),
        ("const char *in, char *dest, int packedSize, int outLen", "dest: outLen, in: packedSize"),
        ("byte *dest, size_t *destLen", "dest: destLen"),
        ("char *dst, int targetOutputSize, int dstCapacity", "dst: dstCapacity"),
        ("size_t n_points, const point *points", "points: n_points"),
        ("const void *rows, const int *rowSizes, int nRow", "rowSizes: nRow"),
        ("const void *, size_t", "arg1: arg2"),
        ("void *buf, size_t size, size_t nitems", "buf: size * nitems"),
    ],
)
def test_a_length_is_paired_with_its_buffer(parameters, pairs):
    sure, _ = drafted(f"struct point {{ int x; }}; void f({parameters});")
    assert sure == [f"f: buffers={{{each}}}" for each in pairs.split(", ")]


@pytest.mark.parametrize(
    "function",
    [
        "f(const char *name, int n)",
        "f(const char *path, size_t size)",
        "f(const char *version, int stream_size)",
        "f(const char *text, size_t maxlen)",
        "f(void *user_data, size_t size)",
        "f(void *buf, size_t length, size_t size)",
        "f(const float *data, size_t size_in_bytes)",
        "f(const byte *key, int key_bit_len)",
        "f(const void *data, size_t block_size)",
        "f(const void *data, int level)",
        "f(int *value, int n)",
        "f(const void *, int)",
        "f(const point *options, int count)",
        "my_realloc(void *p, size_t size)",
        "get_key(byte *key, size_t *key_len)",
        "get_position(float *out)",
        "get_ids(int *out_ids)",
        "get_floatv(int which, float *value)",
        "advance(size_t *size)",
        "get_line(char **line, size_t *size)",
        "get_many(const char **values_out, size_t count)",
        "run(int argc, const char **argv)",
        "point_init(point **p)",
    ],
)
def test_no_rule_is_in_force_on_weak_evidence(function):
    assert drafted(f"struct point {{ int x; }}; void {function};")[0] == []


def test_a_doubtful_rule_is_there_to_be_uncommented():
    header = "void fill(char *dst); void dot(const float *a, const float *b, int n);"
    assert drafted(header) == (
        ["dot: buffers={b: n}"],
        ["fill: skip=the length of its buffer is not checked", "dot: buffers={a: n}"],
    )


def test_text_with_a_signed_length_may_still_be_given_minus_one():
    sure, _ = drafted("void a(const char *sql, int len); void b(const char *src, int len);")
    assert sure == ["a: buffers={sql: len} terminated=[sql]", "b: buffers={src: len}"]


def test_a_glob_selects_no_more_than_was_meant():
    many = "".join(f"void lib_{each}(byte *key, int len);" for each in "abcdef")
    assert drafted(many)[0] == ["lib_*: buffers={key: len}"]
    assert drafted(f"{many} void lib_g(int key, int len);")[0] == [
        "lib_*: excluding=[lib_g] buffers={key: len}"
    ]


def test_a_rule_tells_its_overload_from_the_others():
    assert drafted("void f(byte *key, int len); void f(int key, int len, int more);")[0] == [
        "f: having=[key: unsigned char *, len: int] lacking=[more] buffers={key: len}"
    ]


@pytest.mark.parametrize(
    ("function", "name"),
    [
        ("void get_size(int *width)", "width"),
        ("void query_int(const char *key, int *value)", "value"),
        ("void measure(size_t *out_len)", "out_len"),
        ("/** @param[out] found whether */ void search(bool *found)", "found"),
        ("void lookup(const char **out)", "out"),
        ("bool thing_open(struct thing **pp)", "pp"),
    ],
)
def test_an_output_is_returned(function, name):
    [rule] = drafted(f"{function};")[0]
    assert rule.endswith(f": outputs=[{name}]")


CONTEXT = "typedef struct ctx_s ctx; ctx *ctx_new(); void ctx_free(ctx *c); struct pool;"
FREE = "ctx_s: free=ctx_free"


@pytest.mark.parametrize(
    ("more", "rules"),
    [
        ("", [FREE]),
        ("ctx *ctx_parent(ctx *c); const ctx *ctx_default();", [FREE]),
        ("ctx *ctx_clone(ctx *c);", [FREE, "ctx_clone: owned=True"]),
        ("/// It must be freed.\nctx *ctx_from_text(const char *s);", [FREE]),
        ("ctx *ctx_init(void *workspace);", [FREE, "ctx_init: owned=False"]),
        ("void pool_ref_ctx(pool *p, const ctx *c);", [FREE, "pool_ref_ctx: keeps={p: [c]}"]),
        ("void ctx_delete(ctx *c); void ctx_free_cache(ctx *c);", [FREE]),
        ("void ctx_free_v2(ctx *c);", ["ctx_s: free=ctx_free_v2", "ctx_free: consumes=[c]"]),
    ],
)
def test_python_frees_what_it_is_sure_to_own(more, rules):
    assert drafted(f"{CONTEXT}\n{more}")[0] == rules


@pytest.mark.parametrize(
    "more",
    [
        "ctx *ctx_current();",
        "void ctx_find(const char *name, ctx **found);",
        "void pool_add(pool *p, ctx *c);",
        "void pool_set_default(pool *p, const ctx *c);",
        "void ctx_append_child(ctx *parent, ctx *child);",
        "void on_need(ctx *(*make)());",
        "void ctx_destroy(ctx *c);",
    ],
)
def test_free_is_doubtful_if_the_library_may_own_one(more):
    sure, doubtful = drafted(CONTEXT + more)
    assert sure == [] and FREE in doubtful


def test_a_struct_that_python_can_make_is_freed_only_where_the_library_made_it():
    header = "struct s { int n; }; s *s_create(); s *s_init(void *buffer); void s_free(s *it);"
    assert drafted(header)[0] == ["s_create: free=s_free", "s_free: consumes=[it]"]
    assert drafted("struct s { char *text; }; void s_free(s *it);") == ([], [])


@pytest.mark.parametrize(
    ("header", "sure"),
    [
        (
            "enum status { BAD_INPUT, ALL_OK }; status f(); status last_status();",
            ["f: returning=status success=[1]"],
        ),
        ("enum status { S_OK, S_ERROR, S_STREAM_END }; status f();", []),
        ("enum button { OK, CANCEL }; button f();", []),
        ("/** @return 0 or an error code */ int f();", ["f: success=[0]"]),
        ("/** @return 0 or an error code, or 1 if found */ int f();", []),
        ("/** @return An error value on failure and 0 on success. */ int f();", ["f: success=[0]"]),
        ("#define LIB_OK 0\nint count();", []),
        ("#define LIB_OK 0\nint open(struct t **p);", ["open: outputs=[p]", "open: success=[0]"]),
        ("#define LIB_OK 1\nint open(struct t **p);", ["open: outputs=[p]"]),
    ],
)
def test_a_status_raises_only_if_success_is_known(header, sure):
    assert drafted(header)[0] == sure


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("const char *describe(status s);", "describe"),
        ("const char *status_text(status s); const char *status_string(status s);", None),
        ("const char *lib_strerror(int code);", None),
    ],
)
def test_a_failure_has_the_text_of_the_one_function_that_describes_it(header, message):
    [rule] = drafted(f"enum status {{ OK, BAD_INPUT }}; status f(); {header}")[0]
    assert rule == "f: returning=status success=[0]" + (f" message={message}" if message else "")


def test_the_last_error_describes_a_plain_number():
    header = """struct failure { char *message; }; const failure *error_last();
        /** @return 0 or an error code */ int f();"""
    assert drafted(header)[0] == ["f: success=[0] message=error_last"]


@pytest.mark.parametrize(
    ("name", "ok", "is_sure"),
    [
        ("Status", "bool ok()", True),
        ("Status", "operator bool()", False),
        ("Result", "bool ok()", False),
    ],
)
def test_a_status_class_is_sure_only_if_it_can_hold_nothing_else(name, ok, is_sure):
    sure, doubtful = drafted(f"struct {name} {{ {ok}; const char *what(); }}; {name} f();")
    [rule] = sure if is_sure else doubtful
    assert rule.startswith(f"{name}: status=") and not (doubtful if is_sure else sure)


@pytest.mark.parametrize(
    ("header", "sure"),
    [
        ("typedef void (*cb)(const char *text, int len);", ["cb: buffers={text: len}"]),
        ("struct s { void (*put)(void *data, size_t size); };", ["s::put: buffers={data: size}"]),
        ("typedef void (*cb)(void *user_data, size_t size);", []),
        ("typedef void (*cb)(char *buf, size_t *len);", []),
        ("struct s { const void *src; size_t size; size_t pos; };", ["s: buffers={src: size}"]),
        ("struct s { int n_xs; float xs[]; };", ["s: buffers={xs: n_xs}"]),
        ("struct s { const char *name; int count; };", []),
        ("struct s { const char *name; size_t name_len; };", []),
        ("union s { const void *data; size_t size; };", []),
    ],
)
def test_a_length_in_a_callback_or_struct_is_paired_too(header, sure):
    assert drafted(header)[0] == sure


def test_an_error_handler_may_have_to_jump_only_in_a_library_that_does():
    handler = "typedef void (*on_error)(int code);"
    assert drafted(handler) == ([], [])
    assert drafted(f"{handler} void lib_longjmp();") == ([], ["on_error: noreturn=True"])


def test_a_method_that_removes_may_invalidate_what_its_object_has_lent():
    header = "struct item {}; struct bag { item &at(int); void clear(); void add(); };"
    header += "struct builder { builder &name(); void reset(); };"
    assert drafted(header) == ([], ["bag::clear: invalidates=[self]"])


def emitted(header, *rules):
    library = analyzed(f"#include <std_types>\n{SETTING}{header}", *rules)
    Emitter(library, Preset(package="m"), "bindweed_runtime", {})
    return library


@pytest.mark.parametrize(
    "rule", ['buffers = { data = "len" }', 'before = "check(len)"', 'skip = "unsafe"']
)
def test_what_a_rule_has_dealt_with_is_not_suggested(rule):
    header = "void f(void *data, int len);"
    assert len(suggest.suggestions(emitted(header))) == 1
    assert suggest.suggestions(emitted(header, f'match = "f", {rule}')) == []


def test_a_container_field_is_made_live_unless_a_rule_has_decided():
    header = "struct s { std::vector<int> a, b; const std::vector<int> fixed; std::string text; };"

    def rules(*given):
        library = emitted(header, *given)
        return [each.keys for each in suggest.merge(library, suggest.suggestions(library))]

    assert rules() == [{"match": ["s::a", "s::b"], "live": True}]
    assert rules('match = "s::a", live = false') == [{"match": "s::b", "live": True}]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("template <class T> T f(T);", "f"),
        ("#define F(a, b) a + b", "F"),
        ("struct s { s(int &n); };", "s::s"),
        ("struct s { s &operator++(); };", "s::operator++"),
        ("void f(int &a); void f(float &b);", "f"),
        ("void a$b();", "a$b"),
        ("double f(); double *f(int &count);", "f"),
        ("int say(const char *format, ...);", "say"),
    ],
)
def test_the_rule_for_what_is_left_out_binds_it(header, name):
    library = emitted(header)
    [lost] = [each for each in all_named(library, name) if each.skipped]
    rule = suggest.rule_that_binds(library, lost)[1:-1].replace("T", "int")
    assert {each.bound for each in all_named(emitted(header, rule), name)} == {True}
