"""An aggregate is also made from its fields: the runtime assigns them to an empty one."""

from bindweed.emit.api_builder import ApiBuilder
from bindweed.emit.layout import Call, quoted
from bindweed.emit.output import Assignment
from bindweed.ir import Record


def constructor(record: Record, api: ApiBuilder) -> list[Assignment]:
    """After the fields, of its bases too, have been emitted."""
    made = [each for each in record.functions if each.kind == "constructor"]
    is_empty_made = any(each.bound and not each.parameters for each in made)
    if "aggregate" not in record.traits or not is_empty_made or any(f.braced for f in made):
        return []
    fields = {each.python: each for holder in _bases_first(record) for each in holder.fields}
    assignable = [each for each in fields.values() if api.accepts(each)]
    if not assignable:
        return []
    api.add_field_constructor(record, assignable)
    names = [quoted(each.python) for each in assignable]
    return [Assignment("__init__", Call("_rt.from_fields", ["__init__", *names]))]


def _bases_first(record: Record) -> list[Record]:
    return [*(each for base in record.python_bases for each in _bases_first(base)), record]
