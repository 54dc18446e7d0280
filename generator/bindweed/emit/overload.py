"""One overload as Python sees it: the annotations of what it takes and gives."""

from dataclasses import replace

from bindweed.emit.output import Unbindable
from bindweed.emit.python_types import Annotations, PythonTypes, no_form
from bindweed.ir import VOID, Function, Parameter, Type, pointer_to

TEXT = pointer_to(Type("char", "char", const=True, size=1))
_ARRAY_CASTER = "<bindweed/casters/array.hpp>"


class Overload:
    """Raises Unbindable if one of its types has no Python form."""

    def __init__(self, types: PythonTypes, function: Function) -> None:
        self.function, self._types = function, types
        self.accepts = {each: self._parameter(each).accepts for each in function.inputs}
        has_result = function.result.plain != VOID
        results = [function.result] * has_result + [each.type.item for each in function.outputs]
        self._gives = [self._result(each).gives for each in results]
        self.checks_status = has_result and bool(function.success)

    def _parameter(self, parameter: Parameter) -> Annotations:
        of, types = parameter.type, self._types
        if self.function.variable:
            return types.of(of)
        if of.kind == "reference" and of.item.kind in ("array", "function"):
            raise no_form(of)
        if parameter.consumed:
            return types.of_object_or_none(of)
        if parameter.array:
            types.use_caster(_ARRAY_CASTER)
            return Annotations("object", "")
        return types.of(as_loaded(parameter))

    def _result(self, of: Type) -> Annotations:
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


def as_loaded(parameter: Parameter) -> Type:
    """With `readonly`, every pointer is to const, so that read-only buffers pass."""
    of = parameter.type.decayed
    return _readable(of) if parameter.readonly and parameter.type.kind != "array" else of


def _readable(of: Type) -> Type:
    if of.kind == "pointer":
        return replace(of, args=(replace(of.item, const=True),))
    return replace(of, args=tuple(map(_readable, of.args)))
