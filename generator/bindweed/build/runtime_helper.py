"""Find `bindweed_runtime` without importing it, and compile the native helper that it needs."""

import hashlib
from importlib.util import find_spec
from pathlib import Path

from bindweed.support import progress, publish, toolchain

_FLAGS = ["-std=c++17", "-O2", "-fno-exceptions", "-shared", *toolchain.COMMON_FLAGS]


def folder() -> Path:
    spec = find_spec("bindweed_runtime")
    assert spec and spec.origin
    return Path(spec.origin).parent


def build() -> None:
    """Compile the helper, if this is a checkout and its sources have changed."""
    target, source_folder = folder() / "_native.abi3.so", folder() / "_src"
    sources = [*sorted(source_folder.iterdir()), toolchain.INCLUDE / "bindweed" / "box.hpp"]
    # The helper holds the digest of its sources, so that an installed one is never rebuilt.
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    if target.exists() and digest.encode() in target.read_bytes():
        return
    progress.say("compiling the runtime")
    flags = [*_FLAGS, f'-DSOURCE_DIGEST="{digest}"']
    flags += [f"-I{toolchain.INCLUDE}", f"-I{toolchain.python_include()}"]
    with publish.drafted(target) as draft:
        toolchain.run([*flags, source_folder / "module.cpp", "-o", draft], "compile the runtime")
