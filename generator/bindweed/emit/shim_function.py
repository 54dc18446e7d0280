"""The second half of a shim function: make the call, and put the results into their slots."""

from bindweed.emit import accessors, handles, shim_counted, shim_hooks, shim_status
from bindweed.emit.layout import Call, Code, after
from bindweed.emit.output import ShimFunction, Unbindable, symbol_for
from bindweed.emit.overload import TEXT
from bindweed.emit.shim_arguments import Arguments, local_of, spelled
from bindweed.ir import VOID, Function, Library, Parameter, Record, Type
from bindweed.preset import hooks

_BOXED = "bindweed::Boxed"
_COPIED_TEXT = "std::optional<std::string>"
_SELF_BOX = "slots_[0].box"

# A result: the type whose caster takes it, and the expression.
Given = tuple[str, str]
_THE_BOX: Given = _BOXED, "std::move(box_)"


class ShimWriter:
    def __init__(self, library: Library, function: Function, trampoline: str = "") -> None:
        self._library, self._function, self._trampoline = library, function, trampoline
        self._arguments = Arguments(library, function)
        types = ", ".join(str(each.type) for each in function.parameters)
        const = " const" if function.const else ""
        signature = f"{function.spelling}({types}){const}{function.operator}"
        self._shim = ShimFunction(symbol_for(function.path, signature))
        self._add = self._shim.statements.append

    def write(self) -> ShimFunction:
        function, shim = self._function, self._shim
        if function.parent and function.kind == "constructor":
            caster = "Subclass" if self._trampoline else "New"
            shim.takes.append(f"bindweed::{caster}<{function.parent.spelling}>")
        if handles.is_copy(function):
            shim.takes.append(f"const {function.parameters[0].type.plain} &")
            self._give(_BOXED, f"{_BOXED}(slots_[1].box)")
            return shim
        self._arguments.add_to(shim)
        shim.hooks = [hooks.parse(hook)[0] for hook in function.hooks]
        shim.statements += map(self._hook, function.before)
        results = self._run()
        shim.statements += map(self._hook, function.after)
        if results and function.success:
            results = [shim_status.checked(self._library, function, results[0], self._add)]
        for each in [*results, *map(self._output, function.returned_outputs)]:
            self._give(*each)
        return shim

    def _give(self, caster: str, value: str) -> None:
        slot = f"slots_[{len(self._shim.takes) + len(self._shim.gives)}]"
        how = f"put<{caster.removesuffix(' &')}>" if caster.endswith(" &") else f"store<{caster}>"
        self._shim.gives.append(caster)
        self._add(Call(f"{slot}.{how}", [value]))

    def _hook(self, hook: str) -> Call:
        return shim_hooks.expand(self._function, self._arguments, hook)

    def _passed(self) -> list[Code]:
        replaced, parameters = self._function.replace, list(self._function.parameters)
        while parameters and parameters[-1].left_out and parameters[-1].name not in replaced:
            parameters.pop()
        return [
            self._hook(replaced[p.name]) if p.name in replaced else self._arguments.passed(p)
            for p in parameters
        ]

    def _expression(self) -> Code:
        function, record = self._function, self._function.parent
        if function.instead:
            return self._hook(function.instead)
        if function.operator:
            return f"({function.operator.format('self_', *self._passed())})"
        if record and function.kind == "method":
            return self._method_call(record)
        scope = f"{record.spelling.removeprefix('struct ')}::" if record else ""
        return Call(scope + function.spelling, self._passed())

    def _method_call(self, record: Record) -> Code:
        """On an object of a Python subclass this is `super()`, which must not call back."""
        function = self._function
        virtual = Call(f"self_.{function.spelling}", self._passed())
        if function.pure:
            refusal = f'bindweed::wrong_type("{function.path} is abstract")'
            self._add(f"if ({_SELF_BOX}->overridden) throw {refusal}")
        if function.pure or not function.virtual:
            return virtual
        self._add(f"using own_class_ = {record.spelling}")
        direct = Call(f"self_.own_class_::{function.spelling}", self._passed())
        return f"({_SELF_BOX}->overridden ? {direct} : {virtual})"

    def _run(self) -> list[Given]:
        function, record, of = self._function, self._function.parent, self._function.result
        if record and function.kind == "constructor":
            self._construct(record)
            return [_THE_BOX]
        if record and handles.works_on_a_copy(function):
            self._shim.statements += handles.on_a_copy(record, function.spelling, self._passed())
            return [_THE_BOX]
        expression = self._expression()
        if of.plain == VOID:
            self._add(expression)
            return []
        stored = function.variable and function.variable.kind != "macro"
        if function.variable and (function.result_length or (of.kind == "array" and not of.size)):
            return [shim_counted.field(self._library, function.variable, str(expression))]
        if accessors.lends_objects(function):
            return [(f"bindweed::Live<{of}>", f"bindweed::live({expression}, {_SELF_BOX})")]
        if stored and of.plain.kind in ("record", "array"):
            readonly = f"{_SELF_BOX}->readonly" if function.kind == "method" else "false"
            field = spelled(of.item if of.kind == "reference" else of)
            return [(f"bindweed::InPlace<{field}>", f"{{std::addressof{expression}, {readonly}}}")]
        if of.kind == "record":
            self._add(
                Call(f"{_BOXED} box_ = bindweed::own", [Call(f"new {of.plain}", [expression])])
            )
            self._name_result(of.plain)
            return [_THE_BOX]
        is_in_place = of.kind in ("reference", "rvalue") or stored
        by_reference = bool(is_in_place) and of.plain.kind in ("record", "mapped")
        declared = "auto &&" if by_reference else f"{of.plain.decayed} "
        self._add(after(f"{declared}result_ = ", expression))
        return [self._referred(of.plain) if by_reference else self._result(of.plain.decayed)]

    def _referred(self, of: Type) -> Given:
        function, record = self._function, self._function.parent
        if of.kind == "record":
            borrowed = "bindweed::borrow(std::addressof(result_))"
            is_method = record and function.kind == "method" and not function.outputs
            if record and is_method and self._library.record(of) in record.lineage:
                self._add("const bool is_self_ = std::addressof(result_) == std::addressof(self_)")
                return _BOXED, f"is_self_ ? {_BOXED}({_SELF_BOX}) : {borrowed}"
            return _BOXED, borrowed
        # The caster runs after the lock is gone, and a hook may have returned a temporary.
        if (self._shim.locks or function.instead) and not of.has_unique_ptr:
            return self._result(of, "result_")
        return f"const {of} &", "result_"

    def _result(self, of: Type, value: str = "std::move(result_)") -> Given:
        function = self._function
        if function.result_length:
            return self._counted(of, "result_", function.result_length, bool(function.owned))
        if of.kind == "pointer" and function.owned and function.result.kind == "pointer":
            return self._owning(of, "result_")
        if of.is_wide_text and function.text_result:
            return f"bindweed::WideText<{of.item.plain}>", "bindweed::copy_wide(result_)"
        if of.kind == "pointer" and (function.text_result or of.item.kind == "char"):
            if self._shim.locks:
                return _COPIED_TEXT, "bindweed::copy_text(result_)"
            return str(TEXT), f"({TEXT})result_"
        if self._shim.locks and of.map and of.map.is_text:
            return "std::string", f"std::string({value})"
        return self._plain(of, value if of.kind == "mapped" else "result_")

    def _counted(self, of: Type, value: str, length: str, is_owned: bool) -> Given:
        free = self._function.free and self._library.in_cpp(self._function.free)
        return shim_counted.result(
            free, self._function, self._arguments, of, value, length, is_owned
        )

    def _plain(self, of: Type, value: str) -> Given:
        if of.kind == "record":
            return _BOXED, f"bindweed::own(new {of}({value}))"
        if of.kind == "pointer" and self._library.is_object(of):  # it may be locked now
            return _BOXED, f"bindweed::borrow({value})"
        return ("void *", f"(void *){value}") if of.points_to("function") else (str(of), value)

    def _output(self, parameter: Parameter) -> Given:
        of, local = parameter.type.item.plain, local_of(parameter)
        record = self._library.record(of)
        is_owned = bool(parameter.owned or self._function.free)
        if parameter.length:
            return self._counted(of, local, parameter.length, is_owned)
        if of.kind == "pointer" and (is_owned or (record and record.free)):
            if parameter.by_value:
                raise Unbindable(f"Python cannot tell whether it owns the new {parameter.name}")
            return self._owning(of, local)
        if of.kind == "pointer" and self._function.text_result:
            return str(TEXT), f"({TEXT}){local}"
        return self._plain(of, f"std::move({local})")

    def _owning(self, of: Type, value: str) -> Given:
        free = self._function.free and self._library.in_cpp(self._function.free)
        if self._library.is_object(of) or (self._library.record(of) and not free):
            own = f"own_with<{of.item}, ::{free}>" if free else "own"
            return _BOXED, f"bindweed::{own}({value})"
        if not free:
            raise Unbindable("the preset says that its result is owned, but names no `free`")
        if of.item.kind == "char" or self._function.text_result:
            return _COPIED_TEXT, f"bindweed::copy_text<::{free}>({value})"
        return (
            f"bindweed::Allocated<{of.item}>",
            f"bindweed::allocated<{of.item}, ::{free}>({value})",
        )

    def _construct(self, record: Record) -> None:
        function = self._function
        arguments = [self._expression()] if function.instead else self._passed()
        brackets = ("{", "}") if function.braced else ("(", ")")
        plain = Call("bindweed::own", [Call(f"new {record.spelling}", arguments, brackets)])
        if not self._trampoline:
            self._add(after(f"{_BOXED} box_ = ", plain))
        else:
            made: list[Code] = [Call(f"new {self._trampoline}", arguments), "methods_"]
            overriding = Call(f"bindweed::own_overriding<{record.spelling}>", made)
            self._add(f"const auto &methods_ = slots_[0].get<{self._shim.takes[0]}>().methods")
            self._add(f"{_BOXED} box_")
            self._add(after("if (!methods_.empty()) box_ = ", overriding))
            if "abstract" in record.traits or not function.public:
                self._add(
                    f'else throw bindweed::wrong_type("only a subclass can make {record.path}")'
                )
            else:
                self._add(after("else box_ = ", plain))
        self._name_result(record.type)

    def _name_result(self, of: Type) -> None:
        if any({"self", "result"} & set(hooks.parse(hook)[1]) for hook in self._function.after):
            self._add(f"auto &result_ = bindweed::get<{of}>(box_.get())")
