"""What the project adds to the headers. Every later release must keep each of these lines."""

import enum
import inspect
import json
from pathlib import Path

import bindweed_runtime
import dnnl

RUNTIME = """
Object
Object.close(self, /)
Pointer()
Pointer.address
Pointer.allocate(T, n=1)
Pointer.capacity
Pointer.cast(self, T)
Pointer.close(self)
Pointer.fill(self, byte)
Pointer.from_address(address, T, n, deallocator=None)
Pointer.from_buffer(obj)
Pointer.limit
Pointer.position
Pointer.view(self)
Scope()
Scope.detach(self, obj)
StatusError
addressof(obj)
live_bytes()
live_objects(cls=None)
offsetof(T, field)
sizeof(T)
"""

DNNL = """
SlowPathWarning
c.ffi
error.explain(self)
error.what(self)
get_num_threads()
memory.copy_of(array, engine)
memory.dtype
memory.from_array(array, engine)
memory.get_host_scalar_value(self)
memory.set_host_scalar_value(self, value)
memory.shape
memory.to(self, desc)
plan(stream, steps)
plan.profile(self)
plan.run(self)
primitive_desc_base.explain(self)
set_num_threads(n)
set_slow_path_warnings(enabled)
"""


def is_mixin(cls):
    """Users cannot name it, so its members count as those of its subclasses."""
    is_ours = cls.__module__.startswith(("dnnl._", "bindweed_runtime._"))
    return is_ours and cls is not bindweed_runtime.Object


def public(scope, prefix=""):
    """Each path and value, down through classes, modules and functions; not what is inherited."""
    bases = scope.__mro__[1:] if isinstance(scope, type) else ()
    bases = [base for base in bases if not is_mixin(base)]
    for name in dir(scope):
        if name.startswith("_") or any(hasattr(base, name) for base in bases):
            continue
        value = getattr(scope, name)
        if isinstance(value, enum.Enum):
            continue
        yield prefix + name, value
        if callable(value) or inspect.ismodule(value):
            yield from public(value, f"{prefix}{name}.")


def line(path, value):
    if not callable(value) or path in (
        "Object",
        "StatusError",
        "SlowPathWarning",
    ):  # whose signatures are C's
        return path
    parameters = inspect.signature(value).parameters.values()
    return f"{path}{inspect.Signature([p.replace(annotation=p.empty) for p in parameters])}"


def test_the_runtime():
    assert [line(*each) for each in public(bindweed_runtime)] == RUNTIME.strip().splitlines()


def test_dnnl():
    api = json.loads((Path(dnnl.__file__).parent / "api.json").read_text())
    groups = "modules", "classes", "enums", "functions", "fields", "constants"
    declared = {each["path"] for group in groups for each in api[group]}
    typedefs = [each["path"] for each in api["aliases"] if "._extras." not in each["target"]]
    added = [
        line(path, value)
        for path, value in public(dnnl)
        if path not in declared and not any(f"{path}.".startswith(f"{t}.") for t in typedefs)
    ]
    assert added == DNNL.strip().splitlines()
