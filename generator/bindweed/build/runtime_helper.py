"""Compile `_native`, the helper that `bindweed_runtime` needs."""

import hashlib

from bindweed import platform
from bindweed.support import progress, publish, toolchain

_FLAGS = ["-std=c++17", "-O2", "-fno-plt", "-fno-exceptions", "-shared", *toolchain.COMMON_FLAGS]


def build() -> None:
    """Compile the helper, if this is a checkout and its sources have changed."""
    target = toolchain.RUNTIME / f"_native{platform.EXTENSION_SUFFIX}"
    source_folder = toolchain.RUNTIME_SOURCES / "module"
    sources = sorted(source_folder.iterdir())
    sources += [
        *sorted(toolchain.RUNTIME_SOURCES.glob("*.hpp")),
        toolchain.INCLUDE / "bindweed/box.hpp",
    ]
    # The helper holds the digest of its sources, so that an installed one is never rebuilt.
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    if target.exists() and digest.encode() in target.read_bytes():
        return
    progress.say("compiling the runtime")
    flags = [*_FLAGS, f'-DSOURCE_DIGEST="{digest}"', *toolchain.runtime_search()]
    with publish.drafted(target) as draft:
        toolchain.run([*flags, source_folder / "module.cpp", "-o", draft], "compile the runtime")
