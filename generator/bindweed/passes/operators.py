"""Turn C++ operators into Python's special methods."""

from dataclasses import replace

from bindweed.ir import BOOL, VOID, Function, Library, Parameter, Record, Type, reference_to

_ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod", "&": "and", "|": "or",
    "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_IN_PLACE = {f"{symbol}=": f"i{name}" for symbol, name in _ARITHMETIC.items()}
_BINARY = _ARITHMETIC | _COMPARISONS | _IN_PLACE
_UNARY = {"-": "neg", "+": "pos", "~": "invert"}
_CONVERSIONS = {"bool": "bool", "integer": "int", "float": "float"}

RETURN_NOT_IMPLEMENTED = frozenset(
    f"__{name}__" for name in [*_BINARY.values(), *(f"r{each}" for each in _ARITHMETIC.values())]
)


def translate(library: Library) -> None:
    for function in library.all_functions():
        symbol = function.name.removeprefix("operator")
        is_operator = symbol != function.name and not function.name.isidentifier()
        if not is_operator or function.python or function.skipped:
            continue
        if function.parent:
            _member(function, function.parent, symbol)
        else:
            _free(library, function, symbol)
        if symbol in _IN_PLACE and function.parent and function.operator:
            _return_object(function, function.parent)
    library.functions = [each for each in library.functions if not each.parent]
    for record in library.records.values():
        equal = {f.signature[1] for f in record.functions if f.python == "__eq__"}
        for function in record.functions:  # Python derives != from ==
            function.covered |= function.python == "__ne__" and function.signature[1] in equal


def _member(function: Function, record: Record, symbol: str) -> None:
    count = len(function.parameters)
    if symbol in _BINARY and count == 1:
        function.python, function.operator = f"__{_BINARY[symbol]}__", f"{{0}} {symbol} {{1}}"
    elif symbol in _UNARY and count == 0:
        function.python, function.operator = f"__{_UNARY[symbol]}__", f"{symbol}{{0}}"
    elif symbol == "()":
        function.python = "__call__"
    elif symbol == "[]" and count == 1:
        function.python, function.operator = "__getitem__", "{0}[{1}]"
        _add_assignment(function, record)
    elif symbol.startswith(" ") and function.result.kind in _CONVERSIONS:
        function.python = f"__{_CONVERSIONS[function.result.kind]}__"
    elif function.tests_truth:
        function.python, function.operator = "__bool__", "static_cast<bool>({0})"
        function.result = BOOL
        function.covered = bool(record.methods_named("operator bool"))
    elif symbol == "=":
        function.skipped = "Python's assignment rebinds a name, and never changes an object"
    else:
        function.skipped = "Python has no such operator"


def _return_object(function: Function, record: Record) -> None:
    """Python's `a += b` binds `a` to the result, whatever that is."""
    if function.result.plain.kind != "record":
        function.operator = f"({function.operator}, {{0}})"
        function.result = reference_to(record.type, const=function.const)


def _add_assignment(getter: Function, record: Record) -> None:
    if getter.result.kind == "reference" and not getter.result.item.const:
        setter = getter.copy_into(record)
        setter.python, setter.operator, setter.result = "__setitem__", "{0}[{1}] = {2}", VOID
        setter.parameters.append(Parameter("value", getter.result.plain))
        value = getter.result.plain  # the assignment of a class may do anything
        setter.keeps_gil &= bool(getter.gil_rule) or value.kind not in ("record", "mapped")
        record.functions.append(setter)


def _free(library: Library, function: Function, symbol: str) -> None:
    types = [each.type for each in function.parameters]
    records = [library.record(each) if each.plain.kind == "record" else None for each in types]
    if symbol == "<<" and len(types) == 2 and records[1] and types[0].plain.name == "std::ostream":
        _print_with(records[1], function)
    elif types and all(each.plain.kind == "enum" for each in types):
        function.covered = True  # an IntEnum or IntFlag has these
    elif len(types) == 1 and records[0] and symbol in _UNARY:
        _move_into(records[0], function, 0, _UNARY[symbol], f"{symbol}{{0}}")
    elif len(types) == 2 and records[0] and symbol in _BINARY:
        _move_into(records[0], function, 0, _BINARY[symbol], f"{{0}} {symbol} {{1}}")
    elif len(types) == 2 and records[1] and symbol in _ARITHMETIC | _COMPARISONS:
        name = _MIRRORED.get(_BINARY[symbol], f"r{_BINARY[symbol]}")
        _move_into(records[1], function, 1, name, f"{{1}} {symbol} {{0}}")
    else:
        function.skipped = "Python has no such operator, or no operand is of a bound class"


def _print_with(record: Record, function: Function) -> None:
    """Its result is a string, whose row brings the header that has `written`."""
    stream = function.parameters[0].type.plain
    assert stream.map
    _move_into(record, function, 1, "str", "bindweed::written([&](auto &out_) {{ out_ << {0}; }})")
    text = replace(stream.map, pattern="std::string", gives="str", is_stream=False, borrows=False)
    function.parameters, function.result = [], Type("mapped", text.pattern, map=text)


def _move_into(record: Record, function: Function, index: int, name: str, operator: str) -> None:
    receiver = function.parameters.pop(index).type
    function.kind, function.parent = "method", record
    function.const = receiver.kind != "reference" or receiver.item.const
    function.python, function.operator = f"__{name}__", operator
    record.functions.append(function)
