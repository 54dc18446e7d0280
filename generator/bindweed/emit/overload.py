"""One overload as Python sees it: the converters of what it takes and gives."""

from bindweed.emit import catalog
from bindweed.emit.catalog import Converter
from bindweed.emit.converters import Converters
from bindweed.emit.model import Unbindable
from bindweed.emit.shim_function import owns_output
from bindweed.ir import VOID, Function, Type, pointer_to

_TEXT = pointer_to(Type("char", "char", const=True, size=1))


class Overload:
    """Raises Unbindable if one of its types has no Python form."""

    def __init__(self, converters: Converters, function: Function) -> None:
        self.function, self._converters = function, converters
        counted = any(each.type.kind == "integer" for each in function.inputs)
        self.inputs = {
            p: converters.of(p.type) if function.variable else converters.of_parameter(p, counted)
            for p in function.inputs
        }
        has_result = function.result.plain != VOID
        self.results = [self._result(function.result, bool(function.owned))] if has_result else []
        for output in function.outputs:
            of = output.type.item
            self.results.append(self._result(of, owns_output(converters.library, function, of)))
        self.checks_status = has_result and bool(function.success)
        self.drops_status = has_result and len(function.success) == 1  # it would say nothing

    def _result(self, of: Type, owned: bool) -> Converter:
        converters = self._converters
        if of.kind == "pointer" and (self.function.text_result or of.item.kind == "char"):
            return converters.of(_TEXT)
        if of.points_to("function"):
            return converters.of(pointer_to(VOID))
        if of.kind == "pointer" and owned and not converters.library.record(of):
            return converters.define(catalog.owned_memory(converters.of(of)))
        if of.plain.kind == "array" and not self.function.variable:
            raise Unbindable(f"{of} has no Python form")
        return converters.of(of)

    @property
    def returns(self) -> str:
        """The annotation."""
        returned = self.results[1:] if self.drops_status else self.results
        if len(returned) > 1:
            return catalog.tuple_of(returned).gives
        return returned[0].gives if returned else "None"

    def receiver(self) -> Converter:
        """For the one word that the shim returns."""
        if len(self.results) > 1:
            return self._converters.define(catalog.tuple_of(self.results))
        return self.results[0] if self.results else self._converters.of(VOID)

    def dispatch_types(self, const_matters: bool) -> list[str]:
        """What `_rt.overloaded` is given. `None` takes any `self`."""
        function, types = self.function, [str(each) for each in self.inputs.values()]
        if function.parent and function.kind == "method" and const_matters:
            own = self._converters.of(function.parent.type)
            if not function.const:
                own = self._converters.define(catalog.writable(own))
            return [str(own), *types]
        return ["None", *types] if function.has_self else types
