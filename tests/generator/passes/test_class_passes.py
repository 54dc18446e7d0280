"""The passes that complete a class: its bases, constructors, virtual methods and C handle."""

import pytest
from support.analysis import all_named, analyzed, named

from bindweed.errors import BindweedError


def names(declarations):
    return [each.name for each in declarations]


def taken(functions):
    """The parameter types of each that is bound."""
    return [", ".join(str(p.type) for p in each.parameters) for each in functions if each.bound]


class TestInheritance:
    def test_a_base_that_another_base_brings_is_not_repeated(self):
        library = analyzed("""
            struct a {}; struct b : virtual a {}; struct c {}; class p {};
            struct d : virtual a, b, c, private p {};
        """)
        assert names(library.records["d"].python_bases) == ["b", "c"]
        assert names(library.records["d"].ancestors) == ["b", "a", "c"]

    def test_a_base_that_python_cannot_order_lends_its_members(self):
        library = analyzed("""
            struct x {}; struct y {};
            struct xy : virtual x, virtual y {}; struct yx : virtual y, virtual x { int lent(); };
            struct both : xy, yx {};
        """)
        assert names(library.records["both"].python_bases) == ["xy"]
        assert named(library, "both::lent").declared_as == "yx::lent"

    def test_an_unbound_base_lends_what_is_not_hidden(self):
        header = """
            struct root {};
            struct base : root { bool same(const base &); int hidden(int); int n; };
            struct derived : base { int hidden(); };
        """
        library = analyzed(header, 'match = "base", skip = "internal"')
        assert names(library.records["derived"].python_bases) == ["root"]
        assert taken(all_named(library, "derived::same")) == ["const derived &"]
        assert taken(all_named(library, "derived::hidden")) == [""]
        assert named(library, "derived::n").bound

    def test_using_brings_overloads_and_constructors(self):
        derived = analyzed("""
            struct base { base(int); base(const base &); void f(int); void f(char); };
            struct derived : base { using base::base; using base::f; void f(char); };
        """).records["derived"]
        assert taken(derived.methods_named("f")) == ["char", "int"]
        assert taken(derived.methods_named("derived")) == ["int", "const derived &"]

    def test_a_lock_passes_to_derived_classes_only(self):
        header = "struct a {}; struct b : a {}; struct c : b {};"
        library = analyzed(header, 'match = "b", locked = true')
        assert [each.locked for each in library.records.values()] == [False, True, True]

    def test_a_line_of_bases_has_a_limit(self):
        header = "struct s0 {};" + "".join(f"struct s{n + 1} : s{n} {{}};" for n in range(200))
        with pytest.raises(BindweedError, match="s200: past the limit of 200 bases"):
            analyzed(header)


class TestUnboundBases:
    HEADER = """
        template <class T> struct base {};
        struct a : base<int> {}; struct b : base<int> {}; struct c : base<char> {};
        void one(const base<int> &, int);
        void declared(base<int> &); void declared(a &);
        void two(base<int> &, base<int> &);
    """

    @pytest.mark.parametrize(
        ("name", "overloads"),
        [
            ("one", ["const base<int> &, int", "const a &, int", "const b &, int"]),
            ("declared", ["base<int> &", "b &", "a &"]),
            ("two", ["base<int> &, base<int> &"]),
        ],
    )
    def test_a_reference_takes_each_derived_class(self, name, overloads):
        assert taken(all_named(analyzed(self.HEADER), name)) == overloads


class TestConstructors:
    @pytest.mark.parametrize(
        ("body", "constructors"),
        [
            ("", ["", "const s &"]),
            ("s(int);", ["int", "const s &"]),
            ("s(); s(const s &); s(s &&);", ["", "const s &"]),
            ("s(); s(s &&);", [""]),
            ("s() = delete;", ["const s &"]),
            ("private: std::vector<std::unique_ptr<int>> items;", [""]),
            ("s(int); private: ~s();", []),
        ],
    )
    def test_python_gets_those_that_cpp_can_use(self, body, constructors):
        library = analyzed(f"#include <std_types>\nstruct s {{ {body} }};")
        assert taken(all_named(library, "s::s")) == constructors

    def test_an_exception_keeps_only_its_numbers_and_text(self):
        record = analyzed("""#include <stdexcept>
            struct e : std::exception { e(int); int code; const char *file; int *at; void log(); };
        """).records["e"]
        assert names(each for each in record.fields if each.bound) == ["code", "file"]
        assert taken(record.functions) == []

    def test_python_cannot_make_what_the_library_frees(self):
        library = analyzed("struct s { s(); }; void end(s *);", 'match = "s", free = "end"')
        assert taken(all_named(library, "s::s")) == []


class TestVirtuals:
    HEADER = """
        struct base { virtual int a(); virtual int a() const; virtual int b(); virtual int c();
                      int plain(); protected: base(); private: virtual int hook(); };
        struct middle : base { int a() override; int b() final; };
        struct last final : middle {};
        struct closed { protected: closed(); };
    """

    def test_a_subclass_overrides_the_last_overrider_that_is_not_final(self):
        library = analyzed(self.HEADER)
        assert [(f.qualified, f.const) for f in library.records["middle"].overridable] == [
            ("middle::a", False),
            ("base::a", True),
            ("base::c", False),
            ("base::hook", False),
        ]
        assert library.records["last"].overridable == []

    def test_only_a_subclass_reaches_what_is_not_public(self):
        library = analyzed(self.HEADER)
        assert not named(library, "base::hook").bound
        assert taken(all_named(library, "base::base")) == ["", "const base &"]
        assert taken(all_named(library, "closed::closed")) == ["const closed &"]


class TestHandles:
    HEADER = """
        struct c_thing; struct c_other;
        template <class T> struct handle { T get() const; void reset(T, bool weak = false); };
        struct thing : handle<c_thing *> {
            thing(c_thing *raw); thing(const thing &); thing(c_other *from, const int *sizes);
        };
        struct special : thing { special(c_thing *cloned); special(c_thing *raw, bool weak); };
    """
    RULE = 'match = "handle", handle = true'

    def test_derived_classes_share_the_handle_of_the_first(self):
        records = analyzed(self.HEADER, self.RULE).records
        found = [(str(records[n].handle), records[n].handle_root) for n in ("thing", "special")]
        assert found == [("c_thing *", True), ("c_thing *", False)]

    def test_the_members_that_could_free_a_handle_twice_are_marked(self):
        records = analyzed(self.HEADER, self.RULE).records
        assert [f.sharing for f in records["thing"].functions] == ["adopt", "copy", "", "", "reset"]
        assert [f.sharing for f in records["special"].functions] == ["", "adopt", "copy"]

    def test_a_constructor_keeps_other_handles_and_no_data(self):
        made = all_named(analyzed(self.HEADER, self.RULE), "thing::thing")[2]
        assert [(p.stored, p.not_null) for p in made.parameters] == [(True, True), (False, False)]

    def test_a_handle_needs_get(self):
        with pytest.raises(BindweedError, match="`handle` for thing: it has no method `get`"):
            analyzed(self.HEADER.replace("get()", "raw()"), self.RULE)


def test_a_mapped_class_has_members_only_in_derived_classes(tmp_path):
    (tmp_path / "caster.hpp").touch()
    table = f"match = 'text', header = '{tmp_path}/caster.hpp', accepts = 'str', gives = 'str'"
    header = "struct text { int size(); }; struct name : text {};"
    library = analyzed(header, settings=f"type = [{{ {table} }}]")
    assert "maps its class" in named(library, "text::size").skipped
    assert named(library, "name::size").bound
