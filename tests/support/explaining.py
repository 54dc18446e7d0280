"""Make an `assert` say which values it compared.

pytest's own rewriting keeps every intermediate value until the assertion ends. In `make().part().n`
that would keep the owner alive, and so hide a wrong lifetime. This keeps only the final operands.
"""

import ast
import copy

_LONGEST_VALUE = 500


def run(tree, filename, names):
    """Like `exec`, for a parsed module."""
    names["_Operands"] = _Operands
    exec(compile(ast.fix_missing_locations(_Rewriter().visit(tree)), filename, "exec"), names)


def shown(value):
    try:
        text = repr(value)
    except Exception as error:
        return f"<{type(value).__name__}, whose repr raises {error!r}>"
    half = _LONGEST_VALUE // 2
    return text if len(text) <= _LONGEST_VALUE else f"{text[:half]}...{text[-half:]}"


class _Operands:
    """The values that one condition has evaluated so far, by their place in it."""

    def __init__(self, condition):
        self._condition, self._values = condition, {}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._values.clear()

    def note(self, place, value):
        self._values[place] = value
        return value

    def explain(self):
        origins = []

        def by_value(place, operand):
            if place not in self._values:  # the condition was decided before it
                return operand
            text, source = shown(self._values[place]), ast.unparse(operand)
            if text != source:
                origins.append(f"  where {text} = {source}")
            return ast.Name(text)

        condition = _map_operands(ast.parse(self._condition, mode="eval").body, by_value)
        return "\n".join([f"assert {ast.unparse(condition)}", *origins])


def _map_operands(condition, change):
    """A copy, with `change(place, operand)` for all that it compares, tests or passes."""
    places = iter(range(len(list(ast.walk(condition)))))

    def operand(node):
        return node if isinstance(node, ast.Starred) else change(next(places), node)

    def visit(node):
        match node:
            case ast.BoolOp():
                node.values = list(map(visit, node.values))
            case ast.UnaryOp(op=ast.Not()):
                node.operand = visit(node.operand)
            case ast.Compare():
                node.left, *node.comparators = map(operand, [node.left, *node.comparators])
            case ast.Call(args=[_, *_]):
                node.args = list(map(operand, node.args))
            case _:
                return operand(node)
        return node

    return visit(copy.deepcopy(condition))


def _conjuncts(condition):
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And):
        return [each for value in condition.values for each in _conjuncts(value)]
    return [condition]


def _noted(place, operand):
    return ast.Call(ast.parse("_operands.note").body[0].value, [ast.Constant(place), operand], [])


class _Rewriter(ast.NodeTransformer):
    def visit_Assert(self, node):
        """Each side of an `and` lets go of its operands before the next is evaluated."""
        return node if node.msg else list(map(self._explained, _conjuncts(node.test)))

    def _explained(self, condition):
        source = f"({ast.unparse(condition)})"
        template = f"with _Operands({source!r}) as _operands: assert ..., _operands.explain()"
        [block] = ast.parse(template).body
        block.body[0].test = _map_operands(condition, _noted)
        return block
