"""Walk a directed graph."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

Node = TypeVar("Node")


def reachable(edges: Mapping[str, set[str]], start: str) -> set[str]:
    """What one or more steps lead to. That includes `start` only if it is on a cycle."""
    reached: set[str] = set()
    queue = [start]
    while queue:
        new = edges.get(queue.pop(), set()) - reached
        reached |= new
        queue += new
    return reached


def components(edges: Mapping[Node, Iterable[Node]]) -> Iterator[list[Node]]:
    """The strongly connected components, each after all that it leads to (Kosaraju's algorithm)."""
    backward: dict[Node, list[Node]] = {node: [] for node in edges}
    for node, targets in edges.items():
        for target in targets:
            backward[target].append(node)
    seen: set[Node] = set()
    order = [node for start in edges for node in _postorder(backward, start, seen)]
    seen.clear()
    return filter(None, (_postorder(edges, start, seen) for start in reversed(order)))


def _postorder(edges: Mapping[Node, Iterable[Node]], start: Node, seen: set[Node]) -> list[Node]:
    """The nodes not yet seen. It does not recurse, as a path may be of any length."""
    found, path = [], [] if start in seen else [(start, iter(edges[start]))]
    seen.add(start)
    while path:
        for target in path[-1][1]:
            if target not in seen:
                seen.add(target)
                path.append((target, iter(edges[target])))
                break
        else:
            found.append(path.pop()[0])
    return found
