"""Walk a directed graph."""

from collections.abc import Mapping


def reachable(edges: Mapping[str, set[str]], start: str) -> set[str]:
    """What one or more steps lead to. That includes `start` only if it is on a cycle."""
    reached: set[str] = set()
    queue = [start]
    while queue:
        new = edges.get(queue.pop(), set()) - reached
        reached |= new
        queue += new
    return reached
