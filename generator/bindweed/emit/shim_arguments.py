"""The first half of a shim function: the casters, locals, locks and checks of its arguments."""

from dataclasses import replace

from bindweed.emit import handles, lengths, sequences
from bindweed.emit.defaults import left_to_cpp
from bindweed.emit.layout import Call, Code
from bindweed.emit.output import Local, ShimFunction
from bindweed.emit.overload import as_loaded, is_optional
from bindweed.ir import Function, Library, Parameter, Type
from bindweed.passes.protocols import is_indexable
from bindweed.preset import hooks


def local_of(parameter: Parameter) -> str:
    return f"{parameter.python}_arg"


def spelled(of: Type) -> str:
    """Also right for an array of arrays."""
    return f"bindweed::ArrayOf<{spelled(of.item)}, {of.size}>" if of.kind == "array" else str(of)


class Arguments:
    def __init__(self, library: Library, function: Function) -> None:
        self._library, self._function = library, function
        self._slots = {p: index for index, p in enumerate(function.inputs, function.has_self)}
        self._named = {each for hook in function.hooks for each in hooks.parse(hook)[1]}

    def add_to(self, shim: ShimFunction) -> None:
        function, record = self._function, self._function.parent
        if record and function.kind == "method":
            own = replace(record.type, const=function.const)
            shim.takes.append(f"{own} &")
            shim.locals.append(Local("self_", str(own), 0))
            if record.locked:
                shim.locks[0] = not function.const and not handles.works_on_a_copy(function)
        for parameter in function.parameters:
            if parameter.left_out:
                continue
            if parameter not in self._slots:
                shim.locals.append(
                    Local(local_of(parameter), str(parameter.type.decayed.item.plain))
                )
                continue
            caster = self.caster(parameter)
            if checks := lengths.of_fields(self._library, parameter):
                caster = f"bindweed::WithFieldLengths<{', '.join([caster, *checks])}>"
            shim.takes.append(caster)
            shim.locals += self._local(parameter)
            given = self._library.record(parameter.type)
            if given and given.locked:
                shim.locks[self._slots[parameter]] = False
        shim.statements += self._checks()

    def caster(self, parameter: Parameter) -> str:
        """The type whose caster loads the argument."""
        caster = self._caster(parameter)
        caster = sequences.caster(self._library, self._function, parameter, caster)
        is_lasting = parameter.lasting and not self._raw_item(parameter)
        return f"bindweed::Lasting<{caster}>" if is_lasting else caster

    def _caster(self, parameter: Parameter) -> str:
        of, function = parameter.type, self._function
        if parameter.terms:
            return lengths.with_terms(of, parameter.terms)
        if parameter.by_value:
            taken = parameter.taken
            return f"std::optional<{taken}>" if is_optional(parameter) else str(taken)
        if parameter.array:
            return "bindweed::Array" if of.kind == "pointer" else "std::vector<bindweed::Array>"
        if of.is_wide_text and of.item.const:
            return f"bindweed::WideText<{of.item.plain}>"
        if parameter.consumed:
            return f"bindweed::Consumed<{of.item}>"
        if of.plain.kind == "record":
            return f"{replace(of.plain, const=self._only_reads(of))} &"
        if of.kind == "array" and function.variable:
            return f"bindweed::Elements<{spelled(of)}>"
        # An array's length is only a maximum where another parameter may be its count.
        counted = any(each.type.kind == "integer" for each in function.inputs)
        if of.kind == "array" and of.size and not counted and _is_counted_in_numbers(of.item):
            return f"bindweed::Sized<{of.item}, {of.size}>"
        if parameter.length and not parameter.terminated and str(of.plain) == "const char *":
            return "bindweed::Sized<const char, 0>"
        loaded = as_loaded(parameter).plain
        if item := self._raw_item(parameter):
            return f"bindweed::WithItems<{loaded}, {item}, {str(self._is_used(parameter)).lower()}>"
        return str(loaded)

    def passed(self, parameter: Parameter) -> str:
        """The parameter's local, as the call is to be given it."""
        of, local = parameter.type.decayed, local_of(parameter)
        if parameter.left_out:
            return parameter.default or ""
        if is_optional(parameter):
            return f"{local} ? &*{local} : nullptr"
        if parameter.output:
            return f"&{local}" if of.kind == "pointer" else local
        if parameter.array and of.kind != "pointer":  # a hook may have changed them
            return f"bindweed::addresses_in({self.raw(parameter)})"
        if of.kind == "reference":
            return local
        if of.plain.kind == "record" and self._only_reads(of):
            return f"{of.plain}({local})" if of.kind == "rvalue" else local
        movable = of.plain.kind in ("record", "mapped") and not self._function.after
        return f"std::move({local})" if movable or of.kind == "rvalue" else local

    def raw(self, parameter: Parameter) -> str:
        """What a hook's `raw(...)` stands for."""
        slot, of = f"slots_[{self._slots[parameter]}]", parameter.type.decayed.plain
        if parameter.array:
            return f"{slot}.get<{self.caster(parameter)}>()"
        if self._raw_item(parameter):
            return f"{self.caster(parameter)}::items_in({slot})"
        is_object = of.map.holder if of.map else self._library.record(of)
        return f"{slot}.box" if is_object else f"{slot}.buffer"

    def _raw_item(self, parameter: Parameter) -> str:
        """How a hook sees each item, if one looks into this container."""
        of = parameter.type.plain
        if f"raw({parameter.name})" not in self._named or not of.map or parameter.array:
            return ""
        if not of.map.is_container:
            return "bindweed::Entry" if of.map.is_mapping else ""
        if self._library.record(of.item):
            return "bindweed::Box *"
        return "bindweed::Buffer" if of.item.kind == "pointer" else "bindweed::word"

    def _local(self, parameter: Parameter) -> list[Local]:
        of, caster = parameter.type, self.caster(parameter)
        local = Local(local_of(parameter), str(of.decayed.plain), self._slots[parameter])
        if parameter.by_value:
            local.type = self._caster(parameter)
            if parameter in left_to_cpp(self._function):
                given = "" if parameter.output else f"bindweed::pointed_to({parameter.default})"
                local.default = f"bindweed::Same<{local.type}>({given})"
            return [local]
        if of.plain.kind == "record":
            local.type = caster.removesuffix(" &")
        elif parameter.array:
            local.type = caster
            local.part = "{}.data" if of.kind == "pointer" else "bindweed::addresses_in({})"
        elif of.kind == "array" and self._function.variable:
            local.type = caster
        elif self._raw_item(parameter):
            if not self._is_used(parameter):
                return []
            loaded = f"bindweed::WithItems<{of.plain}, {self._raw_item(parameter)}, true>"
            local.part = f"{loaded}::container_in(slots_[{local.slot}])"
        elif of.kind == "reference" and of.item.const and of.item.kind == "mapped":
            local.type = str(of.item)
        if parameter in left_to_cpp(self._function):
            local.default = parameter.default or ""
            if (
                of.plain.kind != "record" and not of.is_stream
            ):  # a copy, which the function may move from
                local.default = f"bindweed::as_parameter<{of.decayed.plain}>({local.default})"
        return [local]

    def _only_reads(self, of: Type) -> bool:
        record = self._library.record(of)
        return of.item.const if of.kind == "reference" else bool(record and "copy" in record.traits)

    def _is_used(self, parameter: Parameter) -> bool:
        """An `instead` may read a container only raw."""
        return not self._function.instead or bool({parameter.name, "arguments"} & self._named)

    def _checks(self) -> list[Code]:
        function, record = self._function, self._function.parent
        checks: list[Code] = [
            self._length_check(buffer, buffer.length)
            for buffer in function.inputs
            if buffer.length and buffer.type.decayed.kind == "pointer" and not buffer.by_value
        ]
        if function.operator.startswith("{0}[") and record and is_indexable(record, function):
            checks.append(
                f"bindweed::check_index({local_of(function.parameters[0])}, self_.size())"
            )
        return checks

    def count(self, name: str) -> str:
        """The value of a parameter that gives a length."""
        parameter = next(each for each in self._function.parameters if each.name == name)
        local = local_of(parameter)
        is_pointer = parameter.type.kind == "pointer" and not parameter.output
        return f"{local} ? *{local} : 0" if is_pointer else local

    def _length_check(self, buffer: Parameter, length: str) -> Call:
        item, count = buffer.type.decayed.item, lengths.product(length, self.count)
        size = "1" if item.kind == "void" else f"sizeof({item.plain})"
        named = next((each for each in self._function.inputs if each.name == length), None)
        if (
            named
            and named.type.kind != "pointer"
            and buffer.terminated
            and buffer.type.decayed.is_text
        ):
            count = f"{count} == ({named.type.plain})-1 ? 0 : {count}"
        given = self.raw(buffer) if buffer.array else f"slots_[{self._slots[buffer]}].buffer"
        checked = [
            f'"{buffer.python}"',
            given,
            size,
            f'"{named.python if named else length}"',
            count,
        ]
        return Call("bindweed::check_length", checked)


def _is_counted_in_numbers(item: Type) -> bool:
    """Text that is only read may be shorter than its array."""
    return item.kind not in ("record", "pointer", "array") and str(item) != "const char"
