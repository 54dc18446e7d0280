"""Find the callbacks that are given data with a length, and those that must not return."""

from collections.abc import Iterator

from bindweed.ir import Alias, Library, Parameter, Variable
from bindweed.suggest import buffers
from bindweed.suggest.model import Suggestion, Topic, Value
from bindweed.suggest.words import has, vocabulary

_FATAL = vocabulary("error fatal panic abort exit longjmp")
_JUMPING = vocabulary("longjmp setjmp jmpbuf")


def suggest(library: Library) -> Iterator[Suggestion]:
    jumps = any(has(each.name, _JUMPING) for each in library.functions)
    for each in library.declarations():
        if not isinstance(each, Alias | Variable) or each.terms is None or each.skipped:
            continue
        signature = each.type.callback
        if not signature or (isinstance(each, Variable) and (each.typedefs or not each.bound)):
            continue  # the typedef gets the rule
        result, *types = signature.args
        parameters = [
            Parameter(name, of, positional=name == f"arg{n}", length=each.terms.lengths.get(name))
            for n, (name, of) in enumerate(zip(each.terms.names, types, strict=True), 1)
        ]
        for pair in buffers.pairs_among(library, each.name, parameters):
            keys: dict[str, Value] = {"buffers": {pair.pointer.name: pair.length}}
            yield Suggestion(Topic.CALLBACKS, each, keys, pair.why, pair.doubt)
        if jumps and result.kind == "void" and has(each.name, _FATAL) and not each.terms.noreturn:
            why = "The library uses longjmp, and this callback is named as handling an error."
            check = "Check that it must not return."
            yield Suggestion(Topic.CALLBACKS, each, {"noreturn": True}, why, check)
