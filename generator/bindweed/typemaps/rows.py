"""The types that bindweed maps by itself. Of rows for one template, the first that fits holds."""

from functools import partial

from bindweed.ir import TypeMap

_BUFFER = "_typeshed.ReadableBuffer"

_text = partial(
    TypeMap,
    accepts=f"str | {_BUFFER}",
    gives="str",
    arity=1,
    only_of=("char",),
    otherwise="a wide string",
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
    TypeMap(
        "std::complex",
        accepts="complex",
        gives="complex",
        header="<bindweed/casters/complex.hpp>",
        builtin="complex",
        only_of=("float", "double", "long double"),
        formerly="unsupported",
    ),
    TypeMap(
        "std::filesystem::path",
        accepts="str | bytes | os.PathLike[str]",
        gives="pathlib.Path",
        header="<bindweed/casters/path.hpp>",
        is_template=False,
        formerly="record",
    ),
    TypeMap(
        "bindweed::Array",
        accepts="object",
        gives="typing.Any",
        header="<bindweed/casters/array.hpp>",
        is_template=False,
        borrows=True,
    ),
)
