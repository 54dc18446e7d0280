"""The page of the runtime's classes, which the signatures of every package name."""

from bindweed.docs.site.extras import Definition, definitions_in
from bindweed.support import toolchain

NAME = "bindweed_runtime"

_FILES = {
    "Object": "_native.pyi",
    "Pointer": "_memory/pointer.py",
    "Scope": "_memory/scope.py",
    "StatusError": "_errors.py",
}
CLASSES = tuple(_FILES)


def definitions() -> dict[str, Definition]:
    return {name: definitions_in(toolchain.RUNTIME / file)[name] for name, file in _FILES.items()}
