"""The C++ of one shim function: take the arguments, run the hooks and the call, give the result."""

import re

from bindweed import hooks
from bindweed.ir import VOID, Function, Library, Parameter, Record, Type
from bindweed.plan.layout import Call, lines
from bindweed.plan.model import ShimFunction, Unbindable, symbol_for

_MOST_DEFAULTS = 63
_LITERALS = {
    "bool": re.compile("true|false"),
    "integer": re.compile(r"(0|-?[1-9]\d{0,8})[UL]*"),
    "float": re.compile(r"(-?\d+(?:\.\d*)?)[FL]?"),
}


def python_default(parameter: Parameter) -> str | None:
    """A default that is a plain literal stands in the Python signature."""
    of, text = parameter.type.plain, parameter.default or ""
    if of.kind == "pointer" and text in ("nullptr", "0"):
        return "None"
    found = of.kind in _LITERALS and _LITERALS[of.kind].fullmatch(text)
    if not found:
        return None
    if of.kind == "integer":
        bits = 8 * of.size - (not of.name.startswith("unsigned"))
        lowest = 0 if of.name.startswith("unsigned") or "U" in text else -(1 << bits)
        return found[1] if lowest <= int(found[1]) < 1 << bits else None
    if of.kind == "float":  # 0.1F is another number than 0.1 when the parameter is a double
        return repr(float(found[1])) if of.name == "float" or "F" not in text else None
    return text.title()


def left_to_cpp(function: Function) -> list[Parameter]:
    return [p for p in function.inputs if p.default is not None and python_default(p) is None]


def owns_output(library: Library, function: Function, of: Type) -> bool:
    record = library.record(of)
    return of.kind == "pointer" and bool(function.free or (record and record.free))


class ShimWriter:
    def __init__(self, library: Library, function: Function, trampoline: str = "") -> None:
        self._library, self._function, self._trampoline = library, function, trampoline
        self._body: list[str] = []
        self._names = {each.name: each for each in function.parameters}
        self._omittable = left_to_cpp(function)
        self._hooks = [*function.before, *function.after, *function.replace.values()]
        self._hooks += filter(None, [function.instead])

    def write(self) -> ShimFunction:
        function = self._function
        if len(self._omittable) > _MOST_DEFAULTS:
            raise Unbindable(f"it has more than {_MOST_DEFAULTS} default arguments")
        self._lock()
        if function.kind == "method":
            self._take_self()
        # What is given away goes last, when nothing else can be refused.
        for parameter in sorted(function.parameters, key=_is_given_away):
            self._take(parameter)
        self._check_bounds()
        for hook in function.before:
            self._add(self._hook(hook))
        self._call_and_give()
        words = ["self_word"] * (function.kind == "method") + [_word(p) for p in function.inputs]
        words += ["omitted_"] * bool(self._omittable) + ["overrides_"] * bool(self._trampoline)
        types = ", ".join(str(each.type) for each in function.parameters)
        signature = f"{function.spelling}({types}){' const' * function.const}{function.operator}"
        called = [hooks.parse(hook)[0] for hook in self._hooks]
        return ShimFunction(symbol_for(function.path, signature), words, self._body, hooks=called)

    def _add(self, statement: Call | str, before: str = "", after: str = ";") -> None:
        self._body += lines(statement, 4, before, after, comma="")

    def _lock(self) -> None:
        function, claims = self._function, []
        if function.kind == "method" and function.parent and function.parent.locked:
            changes = not function.const and not function.sharing
            claims.append(("self_word", changes or "self" in function.exclusive))
        for parameter in function.inputs:
            record = self._library.record(parameter.type)
            if record and record.locked:
                claims.append((_word(parameter), parameter.name in function.exclusive))
        if claims:
            self._add("bindweed::Lock lock_")
            for word, exclusive in claims:
                self._add(f"lock_.add(bindweed::box_or_null({word}), {str(exclusive).lower()})")
            self._add("lock_.acquire()")

    def _take_self(self) -> None:
        function = self._function
        assert function.parent
        of = f"{'const ' * function.const}{function.parent.spelling}"
        if function.sharing == "reset":
            self._add("bindweed::Boxed box_ = bindweed::clone(bindweed::box_of(self_word))")
        source = "box_.get()" if function.sharing == "reset" else "self_word"
        self._add(f"auto &self_ = bindweed::get<{of}>({source})")

    def _take(self, parameter: Parameter) -> None:
        of, local, word = parameter.type.decayed, _local(parameter), _word(parameter)
        if parameter.output:
            self._add(f"{of.item.plain} {local}{{}}")
            return
        if not self._is_used(parameter):
            return
        omitted = ""
        if parameter in self._omittable:
            omitted = f"omitted_ & {1 << self._omittable.index(parameter):#x}"
        if parameter.consumed:
            self._add(f"auto {local} = bindweed::take_over<{of.item}>(bindweed::box_of({word}))")
        elif of.plain.kind == "record":
            target = f"{'const ' * self._only_reads(of)}{of.plain}"
            value = f"bindweed::get<{target}>({word})"
            if omitted:
                self._add(f"bindweed::Default<{target}> {local}_default")
                self._choose(
                    f"auto &{local}", omitted, f"{local}_default({parameter.default})", value
                )
            else:
                self._add(f"auto &{local} = {value}")
        else:
            declared = f"{'const ' * (of.kind == 'reference' and of.item.const)}auto {local}"
            value = f"bindweed::take<{of.plain}>({word})"
            if omitted:
                self._choose(
                    declared, omitted, f"bindweed::as<{of.plain}>({parameter.default})", value
                )
            else:
                self._add(f"{declared} = {value}")

    def _choose(self, declared: str, condition: str, default: str, value: str) -> None:
        self._body += [f"{declared} = {condition}", f"    ? {default}", f"    : {value};"]

    def _only_reads(self, of: Type) -> bool:
        record = self._library.record(of)
        return of.item.const if of.kind == "reference" else bool(record and "copy" in record.traits)

    def _is_used(self, parameter: Parameter) -> bool:
        """A container is not built for an `instead` that reads it raw."""
        if self._function.variable:
            return parameter.type.kind != "array"
        if not self._function.instead or parameter.type.plain.kind != "std":
            return True
        return any({parameter.name, "arguments"} & set(hooks.parse(h)[1]) for h in self._hooks)

    def _check_bounds(self) -> None:
        function, record = self._function, self._function.parent
        for parameter in function.inputs:
            if parameter.length and parameter.type.decayed.kind == "pointer":
                item, length = parameter.type.decayed.item, self._names[parameter.length]
                size = "1" if item.kind == "void" else f"sizeof({item.plain})"
                count = _local(length)
                if length.type.kind == "pointer":
                    count = f"{count} ? *{count} : 0"
                arguments = [
                    f'"{parameter.python}"',
                    _word(parameter),
                    size,
                    f'"{length.python}"',
                    count,
                ]
                self._add(Call("bindweed::check_length", list(arguments)))
        if function.operator.startswith("{0}[") and record and is_indexable(record, function):
            self._add(f"bindweed::check_index({_local(function.parameters[0])}, self_.size())")

    def _argument(self, parameter: Parameter) -> Call | str:
        of, local = parameter.type.decayed, _local(parameter)
        if parameter.name in self._function.replace:
            return self._hook(self._function.replace[parameter.name])
        if parameter.output:
            return f"&{local}" if of.kind == "pointer" else local
        if of.kind == "reference":
            return local
        if of.plain.kind == "record" and self._only_reads(of):
            return f"{of.plain}({local})" if of.kind == "rvalue" else local
        movable = of.plain.kind in ("record", "std") and not self._function.after
        return f"std::move({local})" if movable or of.kind == "rvalue" else local

    def _hook(self, hook: str) -> Call:
        function, arguments = hooks.parse(hook)
        expanded: list[Call | str] = []
        for argument in arguments:
            if argument == "arguments":
                named = self._function.parameters
                expanded += [f'bindweed::named("{p.python}", {_local(p)})' for p in named]
            elif argument == "where":
                expanded.append(f'"{self._function.path.removesuffix(".__init__")}"')
            elif name := hooks.raw_name(argument):
                expanded.append(self._raw(name))
            elif argument in self._names:
                expanded.append(_local(self._names[argument]))
            elif argument in ("self", "result"):
                constructs = self._function.kind == "constructor"
                expanded.append("result_" if constructs else f"{argument}_")
            else:
                expanded.append(argument)
        return Call(f"::{function}", expanded)

    def _raw(self, name: str) -> str:
        if name not in self._names:
            made = name == "result" or self._function.kind == "constructor"
            return "box_.get()" if made else "bindweed::box_of(self_word)"
        of, word = self._names[name].type.decayed.plain, _word(self._names[name])
        if of.kind != "std":
            return f"bindweed::{'box_or_null' if self._library.record(of) else 'buffer_of'}({word})"
        if of.name.startswith("string") or of.item.name == "unsigned char":
            return f"bindweed::buffer_of({word})"
        if of.item.kind == "pointer" and not self._library.record(of.item):
            return f"bindweed::Buffers({word})"
        item = (
            "Entry"
            if of.name.endswith("map")
            else "Box *"
            if self._library.record(of.item)
            else "word"
        )
        return f"bindweed::items_of<bindweed::{item}>({word})"

    def _expression(self) -> Call | str:
        function, record = self._function, self._function.parent
        if function.instead:
            return self._hook(function.instead)
        arguments = [self._argument(each) for each in function.parameters]
        if function.operator:
            return f"({function.operator.format('self_', *arguments)})"
        if function.kind != "method":
            scope = f"{record.spelling.removeprefix('struct ')}::" if record else ""
            return Call(scope + function.spelling, arguments)
        assert record
        virtual = Call(f"self_.{function.spelling}", arguments)
        if not function.virtual:
            return virtual
        # From Python's super(): the virtual call would come straight back.
        overridden = "bindweed::box_of(self_word)->overridden"
        if function.pure:
            self._add(
                f'if ({overridden}) throw bindweed::wrong_type("{function.path} is abstract")'
            )
            return virtual
        direct = Call(f"self_.bindweed::Same<{record.spelling}>::{function.spelling}", arguments)
        return f"({overridden} ? {direct} : {virtual})"

    def _call_and_give(self) -> None:
        function = self._function
        if function.kind == "constructor":
            assert function.parent
            self._construct(function.parent)
            given = ["std::move(box_)"]
        elif function.sharing == "reset":
            self._add(self._expression())
            given = ["bindweed::reidentified(std::move(box_))"]
        else:
            given = self._call(function.result)
        for hook in function.after:
            self._add(self._hook(hook))
        for each in function.outputs:
            of = each.type.item.plain
            owned = owns_output(self._library, function, of)
            given.append(
                self._owning(of, _local(each))
                if owned
                else f"bindweed::give(std::move({_local(each)}))"
            )
        if len(given) > 1:
            words = [
                g
                if g.startswith("bindweed::give") or "own_memory" in g
                else f"bindweed::to_word({g}.release())"
                for g in given
            ]
            given = [f"bindweed::pack({{{', '.join(words)}}})"]
        self._add(Call("call_.result", list(given)), "return ")

    def _construct(self, record: Record) -> None:
        function = self._function
        arguments = (
            [self._expression()]
            if function.instead
            else list(map(self._argument, function.parameters))
        )
        plain = Call("bindweed::own", [Call(f"new {record.spelling}", arguments)])
        if not self._trampoline:
            self._add(plain, "bindweed::Boxed box_ = ")
        else:
            made = Call(f"new {self._trampoline}", arguments)
            overriding = Call(f"bindweed::own_overriding<{record.spelling}>", [made, "overrides_"])
            self._add("bindweed::Boxed box_")
            self._add(overriding, "if (overrides_) box_ = ")
            if "abstract" in record.traits or not function.public:
                self._add(
                    f'else throw bindweed::wrong_type("only a subclass can make {record.path}")'
                )
            else:
                self._add(plain, "else box_ = ")
        self._name_result(record.type)

    def _name_result(self, of: Type) -> None:
        if any({"self", "result"} & set(hooks.parse(hook)[1]) for hook in self._function.after):
            self._add(f"auto &result_ = bindweed::get<{of}>(box_.get())")

    def _call(self, of: Type) -> list[str]:
        """Runs it, and returns the expression that gives its result, if there is one."""
        function, expression = self._function, self._expression()
        if of.plain == VOID:
            self._add(expression)
            return []
        if function.variable and not function.parameters and function.variable.kind != "macro":
            readonly = (
                "bindweed::box_of(self_word)->readonly" if function.kind == "method" else "false"
            )
            if of.plain.kind in ("record", "array"):
                target = (
                    str(expression).replace(
                        "self_", f"const_cast<{function.parent.spelling} &>(self_)", 1
                    )
                    if function.kind == "method" and function.parent
                    else expression
                )
                return [f"bindweed::give_in_place({target}, {readonly})"]
        if of.kind == "record":
            self._add(
                Call("bindweed::own", [Call(f"new {of.plain}", [expression])]),
                "bindweed::Boxed box_ = ",
            )
            self._name_result(of.plain)
            return ["std::move(box_)"]
        by_reference = of.kind in ("reference", "rvalue")
        in_place = by_reference or (function.variable and of.kind == "std")
        self._add(expression, "auto &&result_ = " if in_place else f"{of.plain.decayed} result_ = ")
        if by_reference and of.item.kind == "record":
            if returns_self(self._library, function):
                self._add(
                    "if (std::addressof(result_) == std::addressof(self_)) return call_.result(bindweed::same_object)"
                )
            return ["bindweed::borrow(std::addressof(result_))"]
        if of.kind == "pointer" and function.owned:
            return [self._owning(of, "result_")]
        if of.kind == "pointer" and function.text_result:
            return ["bindweed::give_text(result_)"]
        moved = of.kind == "std" and not function.variable
        return [f"bindweed::give({'std::move(result_)' if moved else 'result_'})"]

    def _owning(self, of: Type, value: str) -> str:
        free = self._function.free
        if self._library.record(of):
            return (
                f"bindweed::own_with<{of.item}, ::{free}>({value})"
                if free
                else f"bindweed::own({value})"
            )
        if not free:
            raise Unbindable("the preset says that its result is owned, but names no `free`")
        if of.item.kind == "char" or self._function.text_result:
            return f"bindweed::give_owned_text<{of.item}, ::{free}>({value})"
        return f"bindweed::own_memory<{of.item}, ::{free}>({value})"


def returns_self(library: Library, function: Function) -> bool:
    """Whether the result may be `*this`."""
    record, of = function.parent, function.result
    if not record or function.kind != "method" or of.kind != "reference" or function.outputs:
        return False
    return library.record(of) in [record, *record.ancestors] and of.item.kind == "record"


def is_indexable(record: Record, subscript: Function) -> bool:
    """Whether `size()` bounds its `operator[]`."""
    methods = (each for holder in [record, *record.ancestors] for each in holder.functions)
    sized = any(f.name == "size" and f.const and f.public and not f.parameters for f in methods)
    return sized and subscript.parameters[0].type.plain.kind == "integer"


def _is_given_away(parameter: Parameter) -> bool:
    return parameter.consumed or any(each.name == "unique_ptr" for each in parameter.type.walk())


def _word(parameter: Parameter) -> str:
    return f"{parameter.python}_word"


def _local(parameter: Parameter) -> str:
    return f"{parameter.python}_arg"
