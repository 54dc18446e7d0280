"""Refuse a package whose library has the soname of another package's.

The loader keeps one library for each soname, so the second package would call the first one's.
"""

import os
import sys


def check(package: str, own: dict[str, str]) -> None:
    """`own` has the package's libraries by soname, as in the `_link.py` of every package."""
    for name in list(sys.modules) if own else ():
        other = name.removesuffix("._link")
        if other in (name, package) or f"{other}._shim" not in sys.modules:
            continue
        loaded = getattr(sys.modules[name], "SONAMES", {})
        for soname in own.keys() & loaded.keys():
            if _differ(own[soname], loaded[soname]):
                raise ImportError(
                    f"{package} needs {own[soname]}, but {other} has loaded {loaded[soname]}, and "
                    f"a process holds only one {soname}. Generate both for one library, or give "
                    "the two libraries different sonames."
                )


def _differ(one: str, other: str) -> bool:
    """A library that is no longer where it was linked is found through LD_LIBRARY_PATH."""
    import filecmp

    return os.path.exists(one) and os.path.exists(other) and not filecmp.cmp(one, other)
