"""One overload as Python sees it: the annotations of what it takes and gives."""

from dataclasses import replace

from bindweed.emit import accessors, lengths, sequences
from bindweed.emit.output import Unbindable
from bindweed.emit.python_types import Annotations, PythonTypes, no_form, require_two_way
from bindweed.ir import VOID, Function, Parameter, Type, pointer_to
from bindweed.preset import hooks

TEXT = pointer_to(Type("char", "char", const=True, size=1))
_WIDE_CASTER = "<bindweed/casters/wide_text.hpp>"
_STATUS_CASTER = "<bindweed/casters/status.hpp>"


class Overload:
    """Raises Unbindable if one of its types has no Python form."""

    def __init__(self, types: PythonTypes, function: Function) -> None:
        self.function, self._types = function, types
        self.accepts: dict[Parameter, str] = {}
        for each in function.inputs:
            try:
                self.accepts[each] = self._parameter(each).accepts
            except Unbindable:
                if each.default is None or each.output or _is_named_by_hook(function, each):
                    raise
                each.left_out = True
        has_result = function.result.plain != VOID
        results = [(function.result, function.result_length)] * has_result
        results += [(each.type.item, each.length) for each in function.returned_outputs]
        self._gives = [self._result(*each).gives for each in results]
        self.checks_status = has_result and bool(function.success)
        if accessors.lends_objects(function):
            types.use_caster("<bindweed/casters/live.hpp>")
        if self.checks_status and (function.message or function.result.plain.kind == "record"):
            types.use_caster(_STATUS_CASTER)

    def _parameter(self, parameter: Parameter) -> Annotations:
        of, types = parameter.type, self._types
        if lengths.of_fields(types.library, parameter):
            types.use_caster(lengths.COUNTED_HEADER)
        if parameter.terms:
            return types.of_callback(of, parameter.terms)
        if self.function.variable or not of.is_stream:
            require_two_way(of)
        if items := sequences.annotation(types, self.function, parameter):
            return Annotations(items, "")
        if of.is_wide_text and of.item.const:
            types.use_caster(_WIDE_CASTER)
            return Annotations(f"str | {types.of(of).accepts}", "")
        if self.function.variable:
            return types.of(of)
        if parameter.by_value:
            accepts = types.of(parameter.taken).accepts
            return Annotations(accepts + " | None" * is_optional(parameter), "")
        if of.kind == "reference" and of.item.kind in ("array", "function"):
            raise no_form(of)
        if of.kind == "reference" and of.item.kind == "record" and not of.item.const:
            return Annotations(types.of(of).gives, "")  # nothing converts to it
        if parameter.consumed:
            return types.of_object_or_none(of)
        if parameter.array:
            return types.of_any_array(of)
        return types.of(as_loaded(parameter))

    def _result(self, of: Type, length: str | None) -> Annotations:
        require_two_way(of)
        if of.is_wide_text and self.function.text_result:
            self._types.use_caster(_WIDE_CASTER)
        if length:
            gives = self._types.of_counted(of).gives
            gives = "str" if self.function.text_result else gives
            return Annotations("", gives + " | None" * (of.kind == "pointer"))
        if of.kind == "array" and not of.size and self.function.variable:
            return self._types.of(of.decayed)
        if of.kind == "pointer" and (self.function.text_result or of.item.kind == "char"):
            return self._types.of(TEXT)
        if of.plain.kind == "array" and not self.function.variable:
            raise Unbindable(f"{of} has no Python form")
        return self._types.of(pointer_to(VOID) if of.points_to("function") else of)

    @property
    def returns(self) -> str:
        drops_status = self.checks_status and len(self.function.success) == 1
        returned = self._gives[drops_status:]
        if len(returned) > 1:
            return f"tuple[{', '.join(returned)}]"
        return returned[0] if returned else "None"


def _is_named_by_hook(function: Function, parameter: Parameter) -> bool:
    """A guard that cannot see an argument must not be passed by."""
    names = {parameter.name, f"raw({parameter.name})", "arguments"}
    return any(names & set(hooks.parse(each)[1]) for each in function.hooks)


def is_optional(parameter: Parameter) -> bool:
    """Whether it is a pointer to a string or container that is only read, and so may be null."""
    return parameter.by_value and parameter.type.kind == "pointer" and not parameter.output


def as_loaded(parameter: Parameter) -> Type:
    """With `readonly`, every pointer is to const, so that read-only buffers pass."""
    of = parameter.type.decayed
    return _readable(of) if parameter.readonly and parameter.type.kind != "array" else of


def _readable(of: Type) -> Type:
    if of.kind == "pointer":
        return replace(of, args=(replace(of.item, const=True),))
    return replace(of, args=tuple(map(_readable, of.args)))
