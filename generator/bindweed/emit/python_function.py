"""The Python of one overload: send the arguments, call the shim, keep what must live, receive."""

from bindweed.emit import defaults
from bindweed.emit.converters import Converters
from bindweed.emit.layout import Block, Call, lines, python_tuple, quoted
from bindweed.emit.model import Unbindable
from bindweed.emit.overload import Overload
from bindweed.emit.shim_function import returns_self
from bindweed.ir import MODULE, RESULT, SELF, VOID, Lifetime, Parameter, pointer_to


class PythonWriter:
    def __init__(self, converters: Converters, overload: Overload, indent: int) -> None:
        self._converters, self._overload, self._function = converters, overload, overload.function
        self._indent = indent
        self._depth = 0  # of the `with` statements that the body is in so far
        self._body: list[str] = []
        self._taken = {each.python for each in self._function.parameters}
        self._locals: dict[str, str] = {}  # what holds a sent argument, by its name in a lifetime

    def write(self, symbol: str, overrides: str = "") -> Block:
        """`overrides` is the entry of `_types.py` that finds a Python subclass's methods."""
        function = self._function
        if function.sharing:
            self._share_handle()
        arguments = self._arguments()
        methods = ""
        if overrides:
            methods = self._assign("overrides", f"_t.{overrides}.of(self)")
            arguments.append(methods)
        # A keeper that the call makes can only be given its due afterwards.
        made = {RESULT, *(each.name for each in function.outputs)}
        if function.kind == "constructor":
            made.add(SELF)
        self._keep_before([each for each in function.lifetimes if each.keeper not in made])
        call = self._expire_after(Call(f"_lib.{symbol}", arguments))
        afterwards = [each for each in function.lifetimes if each.keeper in made]
        if function.kind == "constructor" or function.sharing:
            self._adopt(call, afterwards, methods)
        else:
            self._receive(call, afterwards)
        return self._definition()

    def write_handle_copy(self) -> Block:
        """A handle's copy is the same C++ object, and needs no shim function."""
        self._add(self._send(self._function.inputs[0]), "self._cell = ")
        return self._definition()

    def _definition(self) -> Block:
        function = self._function
        parameters = ["self"] if function.has_self else []
        last_unnamed = next((p for p in reversed(function.inputs) if p.positional), None)
        for each in function.inputs:
            default = defaults.python_default(each) or "_rt.OMITTED"
            parameters.append(each.python if each.default is None else f"{each.python}={default}")
            if each is last_unnamed:
                parameters.append("/")
        head = lines(Call(f"def {function.python}", parameters), self._indent, after=":")
        return Block(head, [Block(self._body)], spaced=True)

    def _add(self, statement: Call | str, before: str = "", after: str = "") -> None:
        margin = "    " * self._depth
        indent = self._indent + 4 + len(margin)
        self._body += [margin + line for line in lines(statement, indent, before, after)]

    def _unused(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def _assign(self, name: str, value: Call | str) -> str:
        """To a new local, whose name is returned."""
        name = self._unused(name)
        self._add(value, f"{name} = ")
        return name

    # Before the call

    def _share_handle(self) -> None:
        handle, *weak = (each.python for each in self._function.inputs)
        self._add(f"if _rt.share(self, {handle}{'' if weak else ', or_refuse=True'}):")
        self._add("    return")
        for flag in weak:
            self._add(f"{flag} = _rt.is_owned(self, {handle}) or {flag}")

    def _arguments(self) -> list[Call | str]:
        """What a lifetime names is sent once, into a local: another thread may close the object."""
        function = self._function
        named = {name for each in function.lifetimes for name in (each.keeper, each.kept)}
        named |= set(function.invalidates)
        arguments: list[Call | str] = []
        if function.kind == "method":
            if SELF in named:
                self._locals[SELF] = self._assign("cell", "self._cell")
            arguments.append(self._locals.get(SELF, "self._cell"))
        for each in function.inputs:
            if each.name in named:
                self._locals[each.name] = self._assign(f"{each.python}_sent", self._send(each))
            arguments.append(self._locals.get(each.name) or self._send(each))
        if omittable := defaults.left_to_cpp(function):
            arguments.append(Call("_rt.omitted", [each.python for each in omittable]))
        return arguments

    def _send(self, parameter: Parameter) -> Call:
        function, name = self._function, parameter.python
        method = "send_optional" if parameter in defaults.left_to_cpp(function) else "send"
        value = f'_rt.not_null({name}, "{name}")' if parameter.not_null else name
        label = function.python if function.variable else name
        return Call(f"{self._overload.inputs[parameter]}.{method}", [value, f'"{label}"'])

    def _sent(self, name: str) -> str:
        if name not in self._locals:
            raise Unbindable(f"the preset's lifetime for {name.strip('<>')} names no input")
        return self._locals[name]

    def _kept(self, lifetime: Lifetime) -> str:
        sent = self._sent(lifetime.kept)
        through = {"inherits": "_rt.kept_by", "copies": "_rt.needed_by"}.get(lifetime.how)
        return f"{through}({sent})" if through else sent

    def _keep_before(self, lifetimes: list[Lifetime]) -> None:
        """Before the call, as one that fails may have stored the pointer all the same."""
        for each in lifetimes:
            if each.keeper == MODULE:
                self._add(f"_rt.keep_forever({self._kept(each)})")
            elif each.how != "holds":
                self._add(f"_rt.keep({self._sent(each.keeper)}, {self._kept(each)})")
        for each in lifetimes:
            if each.how == "holds":
                keeper, slot = self._sent(each.keeper), quoted(each.slot or each.kept)
                self._add(f"with _rt.holding({keeper}, {slot}, {self._kept(each)}):")
                self._depth += 1

    # After the call. Each `call` is the call itself, or the local that has its word.

    def _expire_after(self, call: Call) -> Call | str:
        """Before the word is received, which raises if the call has failed."""
        function = self._function
        statements = [f"{self._sent(name)}.invalidate()" for name in function.invalidates]
        statements += [f"_rt.close_if_taken({p.python})" for p in function.inputs if p.consumed]
        if not statements:
            return call
        word = self._assign("word", call)
        for statement in statements:
            self._add(statement)
        return word

    def _adopt(self, call: Call | str, lifetimes: list[Lifetime], methods: str) -> None:
        function = self._function
        assert function.parent
        converter = str(self._converters.of(function.parent.type))
        if function.sharing == "reset":  # `self` may be of a derived class
            converter = "self._converter_"
        kept = [self._kept(each) for each in lifetimes if each.how != "holds"]
        held = {
            each.slot or each.kept: self._kept(each) for each in lifetimes if each.how == "holds"
        }
        if methods:
            held[" overrides"] = methods  # a slot that no parameter or field can be called
        adoption = Call(f"{converter}.adopt", ["self", call, *kept])
        if held:
            cell = self._assign("cell", adoption)
            for slot, thing in held.items():
                self._add(f"{cell}.hold({quoted(slot)}, {thing})")
        else:
            self._add(adoption)
        if function.sharing:
            self._add(f"_rt.depend(self, {function.inputs[0].python})")

    def _receive(self, call: Call | str, lifetimes: list[Lifetime]) -> None:
        function, overload = self._function, self._overload
        kept = [self._kept(each) for each in lifetimes]
        if function.variable and kept:  # what was assigned to the field, too
            kept.append(f"{self._sent(SELF)}.held({quoted(function.python)})")
        if returns_self(self._converters.library, function):
            call = self._assign("word", call)
            self._add(f"if {call} == _rt.SAME_OBJECT:")
            self._add("    return self")
        received = Call(f"{overload.receiver()}.receive", [call, *kept])
        if overload.checks_status:
            self._require_success(received)
        elif overload.results:
            self._return(received)
        else:
            self._add(received)

    def _return(self, received: Call) -> None:
        function, of = self._function, self._function.result.plain
        reads = function.variable.kind if function.variable else None
        if reads == "field" and of.kind == "array" and of.item.kind != "char":
            received = Call("_rt.array_field", ["self", quoted(function.python), received])
        is_address = reads == "macro" and of == pointer_to(VOID)  # a Pointer, even when null
        self._add(received, "return ", " or _rt.Pointer()" if is_address else "")

    def _require_success(self, received: Call) -> None:
        function = self._function
        status, outputs = self._unused("status"), [each.python for each in function.outputs]
        self._add(received, f"{', '.join([status, *outputs])} = ")
        check = [status, python_tuple([str(each) for each in function.success])]
        if name := function.raises:
            raised = self._converters.library.records.get(name)
            if not raised or not raised.exception:
                raise Unbindable(f"the preset's `raises` names {name}, no bound exception")
            check.append(quoted(raised.path))
        self._add(Call("_package.failures.require", check))
        returned = outputs if self._overload.drops_status else [status, *outputs]
        if returned:
            self._add(f"return {', '.join(returned)}")
