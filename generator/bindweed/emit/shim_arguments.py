"""The first half of a shim function: lock, take and check its arguments."""

from dataclasses import replace

from bindweed.emit.defaults import left_to_cpp
from bindweed.emit.layout import Call, lines
from bindweed.emit.model import Unbindable
from bindweed.ir import Function, Library, Parameter, Record, Type
from bindweed.preset import hooks

_MOST_DEFAULTS = 63  # one bit of a word each


class Body(list[str]):
    """Lines of C++."""

    def add(self, statement: Call | str, before: str = "") -> None:
        self.extend(lines(statement, 4, before, ";", comma=""))


def word_of(parameter: Parameter) -> str:
    return f"{parameter.python}_word"


def local_of(parameter: Parameter) -> str:
    return f"{parameter.python}_arg"


class Arguments:
    def __init__(self, library: Library, function: Function, body: Body) -> None:
        self._library, self._function, self._body = library, function, body
        self._omittable = left_to_cpp(function)
        if len(self._omittable) > _MOST_DEFAULTS:
            raise Unbindable(f"it has more than {_MOST_DEFAULTS} default arguments")

    @property
    def words(self) -> list[str]:
        """The parameters of the shim function."""
        receiver = ["self_word"] if self._function.kind == "method" else []
        omitted = ["omitted_"] if self._omittable else []
        return [*receiver, *map(word_of, self._function.inputs), *omitted]

    def take_all(self) -> None:
        self._lock()
        if self._function.kind == "method":
            self._take_self()
        # What is given away goes last, when nothing else can be refused.
        for parameter in sorted(self._function.parameters, key=_is_given_away):
            self._take(parameter)
        self._check_bounds()

    def passed(self, parameter: Parameter) -> str:
        """The parameter's local, as the call is to be given it."""
        of, local = parameter.type.decayed, local_of(parameter)
        if parameter.output:
            return f"&{local}" if of.kind == "pointer" else local
        if of.kind == "reference":
            return local
        if of.plain.kind == "record" and self._only_reads(of):
            return f"{of.plain}({local})" if of.kind == "rvalue" else local
        movable = of.plain.kind in ("record", "std") and not self._function.after
        return f"std::move({local})" if movable or of.kind == "rvalue" else local

    def _lock(self) -> None:
        function, claims = self._function, []
        if function.kind == "method" and function.parent and function.parent.locked:
            changes = not function.const and not function.sharing
            claims.append(("self_word", changes))
        for parameter in function.inputs:
            record = self._library.record(parameter.type)
            if record and record.locked:
                claims.append((word_of(parameter), False))
        if claims:
            self._body.add("bindweed::Lock lock_")
            for word, exclusive in claims:
                mode = "true" if exclusive else "false"
                self._body.add(f"lock_.add(bindweed::box_or_null({word}), {mode})")
            self._body.add("lock_.acquire()")

    def _take_self(self) -> None:
        function, source = self._function, "self_word"
        assert function.parent
        if function.sharing == "reset":
            self._body.add("bindweed::Boxed box_ = bindweed::clone(bindweed::box_of(self_word))")
            source = "box_.get()"
        of = replace(function.parent.type, const=function.const)
        self._body.add(f"auto &self_ = bindweed::get<{of}>({source})")

    def _take(self, parameter: Parameter) -> None:
        of, local, word = parameter.type.decayed, local_of(parameter), word_of(parameter)
        if parameter.output:
            self._body.add(f"{of.item.plain} {local}{{}}")
        elif parameter.consumed:
            value = f"bindweed::take_over<{of.item}>(bindweed::box_of({word}))"
            self._body.add(f"auto {local} = {value}")
        elif of.plain.kind == "record":
            target = replace(of.plain, const=self._only_reads(of))
            if parameter in self._omittable:
                self._body.add(f"bindweed::Default<{target}> {local}_default")
            value = f"bindweed::get<{target}>({word})"
            self._declare(parameter, f"auto &{local}", value, f"{local}_default")
        elif self._is_used(parameter):
            is_const = of.kind == "reference" and of.item.const
            declared = f"const auto {local}" if is_const else f"auto {local}"
            value = f"bindweed::take<{of.plain}>({word})"
            self._declare(parameter, declared, value, f"bindweed::as<{of.plain}>")

    def _declare(self, parameter: Parameter, declared: str, value: str, convert: str) -> None:
        if parameter not in self._omittable:
            self._body.add(f"{declared} = {value}")
            return
        self._body += [
            f"{declared} = omitted_ & {1 << self._omittable.index(parameter):#x}",
            f"    ? {convert}({parameter.default})",
            f"    : {value};",
        ]

    def _only_reads(self, of: Type) -> bool:
        record = self._library.record(of)
        return of.item.const if of.kind == "reference" else bool(record and "copy" in record.traits)

    def _is_used(self, parameter: Parameter) -> bool:
        """An array is assigned from its word, and an `instead` may read a container raw."""
        function = self._function
        if function.variable:
            return parameter.type.kind != "array"
        if not function.instead or parameter.type.plain.kind != "std":
            return True
        return any({parameter.name, "arguments"} & set(hooks.parse(h)[1]) for h in function.hooks)

    def _check_bounds(self) -> None:
        function, record = self._function, self._function.parent
        for buffer in function.inputs:
            if buffer.length and buffer.type.decayed.kind == "pointer":
                length = next(each for each in function.parameters if each.name == buffer.length)
                self._check_length(buffer, length)
        if function.operator.startswith("{0}[") and record and is_indexable(record, function):
            index = local_of(function.parameters[0])
            self._body.add(f"bindweed::check_index({index}, self_.size())")

    def _check_length(self, buffer: Parameter, length: Parameter) -> None:
        item, count = buffer.type.decayed.item, local_of(length)
        size = "1" if item.kind == "void" else f"sizeof({item.plain})"
        if length.type.kind == "pointer":
            count = f"{count} ? *{count} : 0"
        elif buffer.terminated and item.kind == "char" and item.const:
            count = f"{count} == decltype({count})(-1) ? 0 : {count}"
        checked = [f'"{buffer.python}"', word_of(buffer), size, f'"{length.python}"', count]
        self._body.add(Call("bindweed::check_length", checked))


def is_indexable(record: Record, subscript: Function) -> bool:
    """Whether `size()` bounds its `operator[]`."""
    methods = (each for holder in record.lineage for each in holder.functions)
    sized = any(f.name == "size" and f.const and f.public and not f.parameters for f in methods)
    return sized and subscript.parameters[0].type.plain.kind == "integer"


def _is_given_away(parameter: Parameter) -> bool:
    return parameter.consumed or parameter.type.has_unique_ptr
