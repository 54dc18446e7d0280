"""The C++ of one shim function: with its arguments taken, make the call and give the result."""

from dataclasses import dataclass

from bindweed.emit import shim_hooks
from bindweed.emit.layout import Call
from bindweed.emit.model import ShimFunction, Unbindable, symbol_for
from bindweed.emit.shim_arguments import Arguments, Body, local_of
from bindweed.ir import VOID, Function, Library, Parameter, Record, Type
from bindweed.preset import hooks

_SELF_BOX = "bindweed::box_of(self_word)"


@dataclass(frozen=True)
class Given:
    """An expression for one result: a word, or a box that still owns itself."""

    text: str
    boxed: bool = False

    @property
    def word(self) -> str:
        return f"bindweed::to_word({self.text}.release())" if self.boxed else self.text


_THE_BOX = Given("std::move(box_)", boxed=True)


def owns_output(library: Library, function: Function, of: Type) -> bool:
    record = library.record(of)
    return of.kind == "pointer" and bool(function.free or (record and record.free))


def returns_self(library: Library, function: Function) -> bool:
    """Whether the result may be `*this`."""
    record, of = function.parent, function.result
    if not record or function.kind != "method" or of.kind != "reference" or function.outputs:
        return False
    is_related = library.record(of) in record.lineage
    return is_related and of.item.kind == "record" and not function.variable


class ShimWriter:
    def __init__(self, library: Library, function: Function, trampoline: str = "") -> None:
        self._library, self._function, self._trampoline = library, function, trampoline
        self._body = Body()
        self._arguments = Arguments(library, function, self._body)

    def write(self) -> ShimFunction:
        function = self._function
        self._arguments.take_all()
        for hook in function.before:
            self._body.add(self._hook(hook))
        given = self._run()
        for hook in function.after:
            self._body.add(self._hook(hook))
        given += map(self._output, function.outputs)
        results = [each.text for each in given]
        if len(given) > 1:
            results = [f"bindweed::pack({{{', '.join(each.word for each in given)}}})"]
        self._body.add(Call("call_.result", results), "return ")

        types = ", ".join(str(each.type) for each in function.parameters)
        const = " const" if function.const else ""
        signature = f"{function.spelling}({types}){const}{function.operator}"
        words = self._arguments.words + (["overrides_"] if self._trampoline else [])
        called = [hooks.parse(hook)[0] for hook in function.hooks]
        return ShimFunction(symbol_for(function.path, signature), words, self._body, hooks=called)

    def _hook(self, hook: str) -> Call:
        return shim_hooks.expand(self._library, self._function, hook)

    def _passed(self) -> list[Call | str]:
        replaced = self._function.replace
        return [
            self._hook(replaced[p.name]) if p.name in replaced else self._arguments.passed(p)
            for p in self._function.parameters
        ]

    def _expression(self) -> Call | str:
        function, record = self._function, self._function.parent
        if function.instead:
            return self._hook(function.instead)
        if function.operator:
            return f"({function.operator.format('self_', *self._passed())})"
        if record and function.kind == "method":
            return self._method_call(record)
        scope = f"{record.spelling.removeprefix('struct ')}::" if record else ""
        return Call(scope + function.spelling, self._passed())

    def _method_call(self, record: Record) -> Call | str:
        """On an object of a Python subclass this is `super()`, which must not call back."""
        function = self._function
        virtual = Call(f"self_.{function.spelling}", self._passed())
        if function.pure:
            refusal = f'bindweed::wrong_type("{function.path} is abstract")'
            self._body.add(f"if ({_SELF_BOX}->overridden) throw {refusal}")
        if function.pure or not function.virtual:
            return virtual
        self._body.add(f"using own_class_ = {record.spelling}")
        direct = Call(f"self_.own_class_::{function.spelling}", self._passed())
        return f"({_SELF_BOX}->overridden ? {direct} : {virtual})"

    def _run(self) -> list[Given]:
        function, of = self._function, self._function.result
        if function.parent and function.kind == "constructor":
            self._construct(function.parent)
            return [_THE_BOX]
        expression = self._expression()
        if function.sharing == "reset":
            self._body.add(expression)
            return [Given("bindweed::reidentified(std::move(box_))", boxed=True)]
        if of.plain == VOID:
            self._body.add(expression)
            return []
        stored = function.variable and function.variable.kind != "macro"
        if stored and of.plain.kind in ("record", "array"):
            return [self._in_place()]
        if of.kind == "record":
            made = Call("bindweed::own", [Call(f"new {of.plain}", [expression])])
            self._body.add(made, "bindweed::Boxed box_ = ")
            self._name_result(of.plain)
            return [_THE_BOX]
        by_reference = of.kind in ("reference", "rvalue") or bool(stored and of.kind == "std")
        declared = "auto &&" if by_reference else f"{of.plain.decayed} "
        self._body.add(expression, f"{declared}result_ = ")
        return [self._result(of, by_reference)]

    def _in_place(self) -> Given:
        function, record = self._function, self._function.parent
        if not record or function.kind != "method":
            return Given(f"bindweed::give_in_place({function.operator}, false)")
        field = function.operator.format(f"const_cast<{record.spelling} &>(self_)")
        return Given(f"bindweed::give_in_place({field}, {_SELF_BOX}->readonly)")

    def _result(self, of: Type, by_reference: bool) -> Given:
        function = self._function
        if by_reference and of.plain.kind == "record":
            if returns_self(self._library, function):
                self._body.append("if (std::addressof(result_) == std::addressof(self_))")
                self._body.append("    return call_.result(bindweed::same_object);")
            return Given("bindweed::borrow(std::addressof(result_))", boxed=True)
        if of.kind == "pointer" and function.owned:
            return self._owning(of, "result_")
        if of.kind == "pointer" and function.text_result:
            return Given("bindweed::give_text(result_)")
        moved = of.kind == "std" and not by_reference
        return Given(f"bindweed::give({'std::move(result_)' if moved else 'result_'})")

    def _output(self, parameter: Parameter) -> Given:
        of, local = parameter.type.item.plain, local_of(parameter)
        if owns_output(self._library, self._function, of):
            return self._owning(of, local)
        return Given(f"bindweed::give(std::move({local}))")

    def _owning(self, of: Type, value: str) -> Given:
        free = self._function.free
        if self._library.record(of):
            own = f"own_with<{of.item}, ::{free}>" if free else "own"
            return Given(f"bindweed::{own}({value})", boxed=True)
        if not free:
            raise Unbindable("the preset says that its result is owned, but names no `free`")
        is_text = of.item.kind == "char" or self._function.text_result
        own = "give_owned_text" if is_text else "own_memory"
        return Given(f"bindweed::{own}<{of.item}, ::{free}>({value})")

    def _construct(self, record: Record) -> None:
        function, body = self._function, self._body
        arguments = [self._expression()] if function.instead else self._passed()
        plain = Call("bindweed::own", [Call(f"new {record.spelling}", arguments)])
        if not self._trampoline:
            body.add(plain, "bindweed::Boxed box_ = ")
        else:
            made = Call(f"new {self._trampoline}", arguments)
            overriding = Call(f"bindweed::own_overriding<{record.spelling}>", [made, "overrides_"])
            body.add("bindweed::Boxed box_")
            body.add(overriding, "if (overrides_) box_ = ")
            if "abstract" in record.traits or not function.public:
                refusal = f'bindweed::wrong_type("only a subclass can make {record.path}")'
                body.add(f"else throw {refusal}")
            else:
                body.add(plain, "else box_ = ")
        self._name_result(record.type)

    def _name_result(self, of: Type) -> None:
        if any({"self", "result"} & set(hooks.parse(hook)[1]) for hook in self._function.after):
            self._body.add(f"auto &result_ = bindweed::get<{of}>(box_.get())")
