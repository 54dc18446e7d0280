"""Render the output through the templates, as the text of each file of the package."""

import functools
import hashlib
import re
from dataclasses import dataclass

import jinja2
from jinja2.bccache import Bucket

from bindweed.emit import Emitter, Output, layout, report
from bindweed.emit.layout import Call, quoted
from bindweed.emit.output import symbol_for
from bindweed.parse import Headers
from bindweed.preset import Preset
from bindweed.preset.inputs import Inputs
from bindweed.support import cache, toolchain

SHIM = "_shim/shim.cpp"
C_SOURCE = "_shim/inline.c"
CDEF = "_shim/shim.cdef"
_PROTOCOL = 3  # how generated code calls the runtime, which refuses any other
_END_OF_INCLUDES = "// The bound classes."


@dataclass
class Context:
    preset: Preset
    inputs: Inputs
    headers: Headers
    version: tuple[int, ...] | None
    standalone: bool


class _CompiledTemplates(jinja2.BytecodeCache):
    def load_bytecode(self, bucket: Bucket) -> None:
        if stored := cache.load(cache.folder("templates") / bucket.key):
            bucket.bytecode_from_string(stored)

    def dump_bytecode(self, bucket: Bucket) -> None:
        cache.store(cache.folder("templates") / bucket.key, bucket.bytecode_to_string())


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(toolchain.TEMPLATES / "package"),
        bytecode_cache=_CompiledTemplates(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"quoted": quoted, "wrap": layout.wrap, "markdown": _markdown}
    environment.globals |= {"call": Call, "after": layout.after, "symbol_for": symbol_for}
    return environment


def _markdown(text: str) -> str:
    return "".join(f"\\{each}" if each in "\\<>[]*|" else each for each in text)


def _macros_in_the_way(shim: str, headers: Headers) -> list[str]:
    """The headers' macros that would rewrite a word of the shim which does not mean them."""
    macros = [each for each in headers.library.declarations() if each.is_macro]
    evaluated = {
        each.name for each in macros if each.bound and getattr(each, "value", None) is None
    }
    code = re.sub(r'"[^"\n]*"', "", shim.rpartition(_END_OF_INCLUDES)[2])
    return sorted({each.name for each in macros} & set(re.findall(r"\w+", code)) - evaluated)


def _package_object(output: Output, preset: Preset, interface: int) -> Call:
    modules = layout.python_tuple([quoted(path) for path in output.modules if path], "modules=")
    renamed = [f"{quoted(old)}: {quoted(new)}" for old, new in output.renamed.items()]
    arguments = ["__package__", f"protocol={_PROTOCOL}", f"interface={interface}", modules]
    arguments.append(Call("renamed=", renamed, ("{", "}")))
    for key in ("errors", "on_load_error"):
        if hook := preset.python_setting(key):
            arguments.append(f"{key}={quoted(hook)}")
    return Call("_rt.Package", arguments)


def render(emitter: Emitter, context: Context) -> dict[str, str]:
    output = emitter.output
    declarations, structs = emitter.types.c_types.finish()
    values = vars(context) | {"output": output, "package": context.preset.package}

    def text(template: str, **more: object) -> str:
        return _environment().get_template(f"{template}.j2").render(values, **more)

    shim = text("shim.cpp", undefined=[])
    if undefined := _macros_in_the_way(shim, context.headers):
        shim = text("shim.cpp", undefined=undefined)
    # The shim's text is the interface: any change to it must be compiled before it is used.
    interface = int(hashlib.sha256(shim.encode()).hexdigest()[:15], 16)
    package_object = _package_object(output, context.preset, interface)
    files = {
        SHIM: shim + text("interface.cpp", interface=interface),
        CDEF: text("shim.cdef"),
        "_types.py": text("types.py", package_object=package_object),
        "_enums.py": text("enums.py"),
        "_c_types.py": text("c_types.py", declarations=declarations, structs=structs),
        "_about.py": text("about.py"),
        "REPORT.md": text("report.md", report=report.report_on(context.headers.library)),
    }
    if context.headers.c_source:
        files[C_SOURCE] = text("inline.c")
    if context.preset.python_setting("main"):
        files["__main__.py"] = text("main.py")
    for path, module in output.modules.items():
        parts = [*filter(None, path.split(".")), "__init__.py"]
        files["/".join(parts)] = text("module.py", module=module, root="." * len(parts))
    return files
