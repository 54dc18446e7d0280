"""The Python of one overload: send the arguments, call the shim, keep what must live, receive."""

from bindweed.ir import VOID, Function, Lifetime, Parameter, Type
from bindweed.plan import defaults, shim_function
from bindweed.plan.converters import Converter, Converters
from bindweed.plan.layout import Call, lines, python_tuple, quoted
from bindweed.plan.model import Block, Unbindable


class Overload:
    """Raises Unbindable if one of its types has no Python form."""

    def __init__(self, converters: Converters, function: Function) -> None:
        self.function, self._converters = function, converters
        counted = any(each.type.kind == "integer" for each in function.inputs)
        self.inputs = {
            p: converters.of(p.type) if function.variable else converters.of_parameter(p, counted)
            for p in function.inputs
        }
        results = [(function.result, bool(function.owned))] * (function.result.plain != VOID)
        for of in (each.type.item for each in function.outputs):
            results.append((of, shim_function.owns_output(converters.library, function, of)))
        self._results = [self._result(of, owned) for of, owned in results]
        self._drops_status = len(function.success) == 1 and function.result.plain != VOID
        self._taken = {each.python for each in function.parameters}
        self._sent: dict[str, str] = {}  # the local that holds an argument, where it needs one
        self._body: list[str] = []
        self._indent = 4

    def _result(self, of: Type, owned: bool) -> Converter:
        converters = self._converters
        if of.kind == "pointer" and (self.function.text_result or of.item.kind == "char"):
            return converters.of(Type("pointer", args=(Type("char", "char", const=True, size=1),)))
        if of.kind == "pointer" and of.item.kind == "function":
            return converters.of(Type("pointer", args=(VOID,)))
        if of.kind == "pointer" and owned and not converters.library.record(of):
            return converters.owned_memory(of)
        if of.plain.kind == "array" and not self.function.variable:
            raise Unbindable(f"{of} has no Python form")
        return converters.of(of)

    @property
    def returns(self) -> str:
        gives = [each.gives for each in self._results[self._drops_status :]]
        return f"tuple[{', '.join(gives)}]" if len(gives) > 1 else "".join(gives) or "None"

    def dispatch_types(self, const_matters: bool) -> list[Call | str]:
        """What `_rt.overloaded` is given."""
        function, record = self.function, self.function.parent
        receiver = "None"
        if record and const_matters:
            own = self._converters.of(record.type)
            receiver = str(own if function.const else self._converters.writable(record))
        has_self = function.kind in ("method", "constructor")
        return [*[receiver] * has_self, *map(str, self.inputs.values())]

    def block(self, symbol: str, indent: int, overrides: str = "") -> Block:
        function = self.function
        self._indent = indent + 4
        parameters: list[Call | str] = ["self"] * (function.kind in ("method", "constructor"))
        last_unnamed = next((p for p in reversed(function.inputs) if p.positional), None)
        for each in function.inputs:
            default = defaults.python_default(each) or "_rt.OMITTED"
            parameters.append(each.python if each.default is None else f"{each.python}={default}")
            parameters += ["/"] * (each is last_unnamed)
        if function.sharing == "copy":
            self._add(self._send(function.inputs[0]), "self._cell = ")
        else:
            self._write_body(symbol, overrides)
        head = lines(Call(f"def {function.python}", parameters), indent, after=":")
        return Block(head, [Block(self._body)], spaced=True)

    def _add(self, statement: Call | str, before: str = "", depth: int = 0) -> None:
        self._body += [
            "    " * depth + line for line in lines(statement, self._indent + 4 * depth, before)
        ]

    def _local(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def _send(self, parameter: Parameter) -> Call:
        name = parameter.python
        optional = parameter in defaults.left_to_cpp(self.function)
        value = f'_rt.not_null({name}, "{name}")' if parameter.not_null else name
        label = self.function.python if self.function.variable else name
        return Call(f"{self.inputs[parameter]}.send{'_optional' * optional}", [value, f'"{label}"'])

    def _write_body(self, symbol: str, overrides: str) -> None:
        function = self.function
        constructs = function.kind == "constructor"
        made = "self" if constructs else "result"
        if function.sharing:
            self._share_handle()
        arguments = self._arguments()
        if overrides:
            methods = self._local("overrides")
            self._add(f"{methods} = _t.{overrides}.of(self)")
            arguments.append(methods)
        existing = [each for each in function.lifetimes if each.keeper not in (made, "result")]
        for each in existing:
            if each.how != "holds":
                self._keep_before(each)
        call: Call | str = Call(f"_lib.{symbol}", arguments)
        holds = [each for each in existing if each.how == "holds"]
        for depth, each in enumerate(holds):
            slot = [self._sent[each.keeper], quoted(each.slot or each.kept), self._sent[each.kept]]
            self._add(f"{Call('with _rt.holding', list(slot))}:", depth=depth)
        afterwards = [f"{self._sent[name]}.invalidate()" for name in function.invalidates]
        afterwards += [f"_rt.close_if_taken({p.python})" for p in function.inputs if p.consumed]
        if afterwards:
            word = self._local("word")
            self._add(call, f"{word} = ", len(holds))
            for statement in afterwards:
                self._add(statement, depth=len(holds))
            call = word
        mine = [each for each in function.lifetimes if each.keeper == made]
        if constructs or function.sharing:
            self._adopt(call, mine, methods if overrides else "")
        else:
            self._receive(call, [self._kept(each) for each in mine], len(holds))

    def _share_handle(self) -> None:
        handle, *weak = (each.python for each in self.function.inputs)
        self._add(f"if _rt.share(self, {handle}{', or_refuse=True' * (not weak)}):")
        self._add("return", depth=1)
        for flag in weak:
            self._add(f"{flag} = _rt.is_owned(self, {handle}) or {flag}")

    def _arguments(self) -> list[Call | str]:
        """What a lifetime names is sent once, into a local: another thread may close the object."""
        function = self.function
        named = {name for each in function.lifetimes for name in (each.keeper, each.kept)}
        named |= set(function.invalidates)
        arguments: list[Call | str] = []
        if function.kind == "method":
            if "self" in named:
                self._sent["self"] = self._local("cell")
                self._add(f"{self._sent['self']} = self._cell")
            arguments.append(self._sent.get("self", "self._cell"))
        for each in function.inputs:
            if each.name in named:
                self._sent[each.name] = self._local(f"{each.python}_sent")
                self._add(self._send(each), f"{self._sent[each.name]} = ")
            arguments.append(self._sent.get(each.name) or self._send(each))
        if omittable := defaults.left_to_cpp(function):
            arguments.append(Call("_rt.omitted", [each.python for each in omittable]))
        return arguments

    def _kept(self, lifetime: Lifetime) -> str:
        if lifetime.kept not in self._sent:
            raise Unbindable(f"the preset's lifetime for {lifetime.kept} names no input")
        sent = self._sent[lifetime.kept]
        through = {"inherits": "_rt.kept_by({})", "copies": "_rt.needed_by({})"}
        return through.get(lifetime.how, "{}").format(sent)

    def _keep_before(self, lifetime: Lifetime) -> None:
        """Before the call, as one that fails may have stored the pointer all the same."""
        if lifetime.keeper == "module":
            self._add(f"_rt.keep_forever({self._kept(lifetime)})")
        else:
            self._add(f"_rt.keep({self._sent[lifetime.keeper]}, {self._kept(lifetime)})")

    def _adopt(self, call: Call | str, lifetimes: list[Lifetime], overrides: str) -> None:
        function = self.function
        assert function.parent
        converter = (
            "self._converter_"
            if function.sharing == "reset"
            else self._converters.of(function.parent.type)
        )
        kept = [self._kept(each) for each in lifetimes if each.how != "holds"]
        held = {
            each.slot or each.kept: self._kept(each) for each in lifetimes if each.how == "holds"
        }
        held |= {" overrides": overrides} if overrides else {}
        cell = self._local("cell")
        self._add(Call(f"{converter}.adopt", ["self", call, *kept]), f"{cell} = " * bool(held))
        for slot, thing in held.items():
            self._add(f"{cell}.hold({quoted(slot)}, {thing})")
        if function.sharing:
            self._add(f"_rt.depend(self, {function.inputs[0].python})")

    def _receive(self, call: Call | str, kept: list[str], depth: int) -> None:
        function, converters, results = self.function, self._converters, self._results
        converter = (
            converters.tuple_of(results)
            if len(results) > 1
            else results[0]
            if results
            else converters.of(VOID)
        )
        if function.variable and kept:
            kept.append(f"{self._sent['self']}.held({quoted(function.python)})")
        if shim_function.returns_self(converters.library, function):
            word = self._local("word")
            self._add(call, f"{word} = ", depth)
            self._add(f"if {word} == _rt.SAME_OBJECT:", depth=depth)
            self._add("return self", depth=depth + 1)
            call = word
        received = Call(f"{converter}.receive", [call, *kept])
        if function.success and results:
            self._require_success(received, depth)
        elif (
            function.variable
            and function.result.kind == "array"
            and function.kind == "method"
            and function.result.item.kind != "char"
        ):
            self._add(
                Call("_rt.array_field", ["self", quoted(function.python), received]), "return "
            )
        elif (
            function.variable
            and function.variable.kind == "macro"
            and str(function.result.plain) == "void *"
        ):
            self._add(Call(received.head, received.arguments, " or _rt.Pointer()"), "return ")
        else:
            self._add(received, "return " * bool(results), depth)

    def _require_success(self, received: Call, depth: int) -> None:
        function = self.function
        names = [self._local("status"), *(each.python for each in function.outputs)]
        self._add(received, f"{', '.join(names)} = ", depth)
        check: list[Call | str] = [names[0], python_tuple([str(each) for each in function.success])]
        if function.raises:
            raised = self._converters.library.records.get(function.raises)
            if not raised or not raised.exception:
                raise Unbindable(
                    f"the preset's `raises` names {function.raises}, no bound exception"
                )
            check.append(quoted(raised.path))
        self._add(Call("_package.failures.require", check), depth=depth)
        if names[self._drops_status :]:
            self._add(f"return {', '.join(names[self._drops_status :])}", depth=depth)
