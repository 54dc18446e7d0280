"""Which instances of class templates are bound, and under what names."""

import re
from collections.abc import Iterable, Iterator

from bindweed.ir import Function, Record, Type
from bindweed.parse.declarations import Reader
from bindweed.parse.requests import Requests

_MOST_ROUNDS = 4  # the members of an instance may name ever larger ones
_WORDS = {"*": " ptr ", "&": " ref ", "-": " minus "}


def name_requested(reader: Reader, wanted: Requests) -> None:
    """By a rule or a typedef."""
    for python, of in wanted.class_instances():
        if record := reader.instance(of):
            record.python, record.covered = python, False
    for alias in list(reader.library.aliases):
        record = reader.instance(alias.type)
        if record and record.template and record.covered and not alias.parent:
            record.python, record.covered = alias.name, False
            record.namespaces, record.parent = alias.namespaces, None


def add_implied(reader: Reader) -> None:
    """Those that a signature, field, variable or base names."""
    library = reader.library
    used = [*_in_functions(library.functions), *(each.type for each in library.variables)]
    records = [each for each in library.records.values() if not each.covered]
    for _ in range(_MOST_ROUNDS):
        used += [of for record in records for of in _in_record(record)]
        named = dict.fromkeys(part.plain for of in used for part in of.walk())
        found = filter(None, map(reader.instance, named))
        used, records = [], [r for r in found if r.template and r.covered and r.complete]
        for record in records:
            record.python, record.covered, record.implied = _name_of(record), False, True
    instantiated = {record.template for record in library.records.values()}
    for template in library.templates:
        if template.spelling in instantiated:
            template.skipped, template.covered = "", True


def _in_functions(functions: Iterable[Function]) -> Iterator[Type]:
    for each in functions:
        # Python walks a range by itself, and has no use for the iterators.
        if each.public and not each.skipped and not re.fullmatch("c?r?(begin|end)", each.name):
            yield each.result
            yield from (parameter.type for parameter in each.parameters)


def _in_record(record: Record) -> list[Type]:
    return [*record.bases, *_in_functions(record.functions), *(f.type for f in record.fields)]


def _name_of(record: Record) -> str:
    """`result_int` for `ns::result<int>`."""
    text = re.sub(r"[*&-]", lambda mark: _WORDS[mark[0]], re.sub(r"\w+::", "", record.name))
    return "_".join(re.findall(r"[^\W_]+", text))
