"""The types that bindweed maps by itself. Of rows for one template, the first that fits holds."""

from functools import partial
from typing import Any

from bindweed.ir import TypeMap

C_COMPLEX = "bindweed::Complex"  # spells `_Complex`

_BUFFER = "_typeshed.ReadableBuffer"
_REALS = ("float", "double", "long double")

_text = partial(
    TypeMap,
    accepts=f"str | {_BUFFER}",
    gives="str",
    arity=1,
    only_of=("char",),
    otherwise="a string of such characters",
    is_template=False,
    is_text=True,
)
_sequence = partial(
    TypeMap,
    accepts="collections.abc.Sequence[{0}]",
    gives="list[{0}]",
    arity=1,
    is_container=True,
)
_set = partial(_sequence, accepts="collections.abc.Collection[{0}]", gives="set[{0}]")
_tuple = partial(TypeMap, accepts="tuple[{all}]", gives="tuple[{all}]", builtin="tuple")
_mapping = partial(
    TypeMap,
    accepts="collections.abc.Mapping[{0}, {1}]",
    gives="dict[{0}, {1}]",
    builtin="dict",
    arity=2,
    is_mapping=True,
)
_nullable = partial(TypeMap, accepts="{0} | None", gives="{0} | None", arity=1)


def _rare(pattern: str, header: str, accepts: str, gives: str, **more: Any) -> TypeMap:
    """One whose caster only the shims that use it include."""
    more = {"formerly": "unsupported"} | more
    return TypeMap(pattern, accepts, gives, f"<bindweed/casters/{header}.hpp>", **more)


_wide = partial(
    _rare,
    header="wide_text",
    accepts="str",
    gives="str",
    arity=1,
    only_of=("wchar_t", "char16_t", "char32_t"),
    otherwise="a string of such characters",
)
_listed = partial(
    _rare, accepts="collections.abc.Sequence[{0}]", gives="list[{0}]", arity=1, builtin="list"
)
_adaptor = partial(_listed, header="adaptors", verbatim=True, is_container=True)
_time = partial(_rare, header="chrono", arity=0, verbatim=True)
_stream = partial(
    _rare,
    header="streams",
    gives="",
    arity=1,
    only_of=("char",),
    is_template=False,
    is_stream=True,
    borrows=True,
)

ARRAY = TypeMap(
    "bindweed::Array",
    accepts="{runtime}._typing.Array | {runtime}._typing.CData | None",
    gives="typing.Any",
    header="<bindweed/casters/array.hpp>",
    is_template=False,
    borrows=True,
)

ROWS = (
    _text("std::string", template="std::basic_string", builtin="str"),
    _text("std::string_view", template="std::basic_string_view", borrows=True),
    TypeMap(
        "std::vector",
        accepts=f"{_BUFFER} | collections.abc.Sequence[int]",
        gives="bytes",
        builtin="list",
        arity=1,
        only_of=("unsigned char",),
        is_bytes=True,
    ),
    _sequence("std::vector", builtin="list"),
    _sequence("std::deque"),
    _sequence("std::list"),
    _sequence("std::array", arity=2),
    _set("std::set"),
    _set("std::unordered_set"),
    _tuple("std::pair"),
    _tuple("std::tuple"),
    _mapping("std::map"),
    _mapping("std::unordered_map"),
    _nullable("std::optional"),
    _nullable("std::unique_ptr", holder="unique"),
    _nullable("std::shared_ptr", holder="shared"),
    _nullable("std::function", is_callable=True),
    _wide("std::basic_string", builtin="str"),
    _wide("std::basic_string_view", borrows=True),
    _adaptor("std::queue"),
    _adaptor("std::stack"),
    _adaptor("std::priority_queue"),
    _listed("std::initializer_list", "spans"),
    _listed(
        "std::span",
        "spans",
        accepts=f"{_BUFFER} | collections.abc.Sequence[{{0}}]",
        verbatim=True,
        borrows=True,
    ),
    _rare("std::variant", "variant", "{any}", "{any}"),
    _rare("std::monostate", "variant", "None", "None", is_template=False, formerly="record"),
    _time("std::chrono::duration", accepts="datetime.timedelta", gives="datetime.timedelta"),
    _time(
        "std::chrono::time_point",
        accepts="datetime.datetime",
        gives="datetime.datetime",
        containing="system_clock",
    ),
    _stream("std::istream", template="std::basic_istream", accepts="_typeshed.SupportsRead[bytes]"),
    _stream(
        "std::ostream", template="std::basic_ostream", accepts="_typeshed.SupportsWrite[bytes]"
    ),
    _rare("std::complex", "complex", "complex", "complex", builtin="complex", only_of=_REALS),
    _rare(C_COMPLEX, "complex", "complex", "complex", builtin="complex", only_of=_REALS),
    _rare(
        "std::filesystem::path",
        "path",
        "str | bytes | os.PathLike[str]",
        "pathlib.Path",
        is_template=False,
        formerly="record",
    ),
    ARRAY,
)
