"""Add the constructors that C++ declares by itself, and set aside those Python cannot use."""

from bindweed.ir import VOID, Function, Library, Parameter, Record, reference_to
from bindweed.passes.inheritance import is_copy_or_move


def add_implicit(library: Library) -> None:
    for record in library.records.values():
        declared = [each for each in record.functions if each.kind == "constructor"]
        if record.exception:
            _keep_to_exception(record)
        elif record.free:
            _keep_opaque(record)
        elif "destroy" not in record.traits:
            for each in declared:
                each.skipped = "the class has no public destructor"
        else:
            _complete(record, declared)


def _complete(record: Record, declared: list[Function]) -> None:
    copies = [each for each in declared if is_copy_or_move(each, record)]
    for each in copies:
        each.covered = each.parameters[0].type.kind == "rvalue"  # Python has nothing to move from
        each.parameters[0].name = each.parameters[0].name or "other"
    if record.holds_unique and all(each.covered for each in copies):
        record.traits -= {"copy", "assign"}  # a vector claims a copy that it cannot make
    if not record.declares_constructor and record.traits & {"default", "abstract"}:
        record.functions.insert(0, _implicit(record, []))
    if _needs_braces(record):
        fields = [Parameter(each.name, each.type) for each in record.fields]
        braced = _implicit(record, fields)
        braced.braced, braced.keeps_gil = True, record.quick_members
        braced.text = f"{braced.name}({', '.join(each.text for each in record.fields)})"
        record.functions.append(braced)
    if "copy" in record.traits and all(each.covered for each in copies):
        other = Parameter("other", reference_to(record.type, const=True))
        record.functions.append(_implicit(record, [other]))


def _needs_braces(record: Record) -> bool:
    """Any other aggregate is made empty, and then has its fields assigned."""
    fields = record.fields
    is_fixed = "default" not in record.traits or any(each.type.const for each in fields)
    is_simple = not any(
        each.overlaid or each.bit_width or each.type.kind == "array" for each in fields
    )
    is_whole = bool(fields) and not record.bases and record.keyword != "union"
    return "aggregate" in record.traits and is_fixed and is_simple and is_whole


def _implicit(record: Record, parameters: list[Parameter]) -> Function:
    name = record.constructor_name
    return Function(
        kind="constructor",
        name=name,
        qualified=f"{record.qualified}::{name}",
        declared_as=f"{record.qualified}::{name}",
        text=f"{name}(const {name} &other)" if parameters else f"{name}()",
        namespaces=record.namespaces,
        parent=record,
        parameters=parameters,
        result=VOID,
        keeps_gil=record.quick_members or ("plain" if parameters else "zeroed") in record.traits,
    )


def _keep_to_exception(record: Record) -> None:
    reason = "its class becomes a Python exception, which has the message and the numbers"
    for function in record.functions:
        if function.name == "what" or function.kind == "constructor":
            function.covered = True
        elif function.kind != "static":
            function.skipped = reason
    for field in record.fields:
        row = field.type.map
        is_text = (row and row.is_text and not row.borrows) or str(field.type) == "const char *"
        if field.type.kind not in ("bool", "integer", "float", "enum") and not is_text:
            field.skipped = reason


def _keep_opaque(record: Record) -> None:
    record.size = 0
    for function in record.functions:
        if function.kind == "constructor":
            function.skipped = "the preset makes its class a handle that the library allocates"
