"""Everything is bound, with the values and layouts that the C++ compiler gives."""

import json
import re
import struct
import subprocess
from pathlib import Path

import pytest
from support.child import ROOT
from support.releases import only_on

import bindweed_runtime as rt
import dnnl
from bindweed import preset, sources

PACKAGE = Path(dnnl.__file__).parent
API = json.loads((PACKAGE / "api.json").read_text())
REPORT = (PACKAGE / "REPORT.md").read_text()


@pytest.fixture(scope="module")
def include():
    pinned = preset.load(ROOT / "presets" / "onednn" / "preset.toml")
    return sources.fetch(pinned.source, None, pinned.source_origin) / "include"


def find(path):
    found = dnnl
    for name in path.split("."):
        found = getattr(found, name)
    return found


def in_cpp(path):
    return path.removeprefix("c.") if path.startswith("c.") else f"dnnl::{path.replace('.', '::')}"


def python_values():
    """Each C++ expression, with what Python has for it."""
    return enumerators() | macros() | sizes_and_offsets()


def enumerators():
    values = {}
    for enum in API["enums"]:
        for name, member in find(enum["path"]).__members__.items():
            values[f"{in_cpp(enum['path'])}::{name}"] = int(member)
    return values


def macros():
    post_op = "DNNL_ARG_ATTR_MULTIPLE_POST_OP"
    values = {f"{post_op}({index})": find(post_op)(index) for index in (0, 31)}
    for name in (each["path"] for each in API["constants"] if "." not in each["path"]):
        value = getattr(dnnl, name)
        if isinstance(value, float):
            values[f"bits({name})"] = struct.unpack("I", struct.pack("f", value))[0]
        elif isinstance(value, str):
            values[f"!strcmp({name}, {json.dumps(value)})"] = 1
        else:
            values[name] = value.address if isinstance(value, rt.Pointer) else value
    return values


def type_in_cpp(path):
    """The type of an unnamed union `f` is `f_union` in Python, and has no name in C."""
    union = re.fullmatch(r"c\.(.*)\.(\w+)_union", path)
    return f"decltype({union[1]}::{union[2]})" if union else in_cpp(path)


def sizes_and_offsets():
    classes = [each["path"] for each in API["classes"] if each["kind"] != "exception"]
    values = {f"sizeof({type_in_cpp(path)})": rt.sizeof(find(path)) for path in classes}
    for owner, _, name in (each["path"].rpartition(".") for each in API["fields"]):
        if owner.startswith("c."):
            values[f"offsetof({type_in_cpp(owner)}, {name})"] = rt.offsetof(find(owner), name)
    return values


def test_enumerators_macros_sizes_and_offsets_are_the_compilers(include, tmp_path):
    values = python_values()
    assert len(values) > 3000
    prints = [f'std::printf("%llu\\n", (unsigned long long)({each}));' for each in values]
    source = tmp_path / "values.cpp"
    source.write_text(
        "#include <cstdio>\n#include <cstring>\n"
        "#include <oneapi/dnnl/dnnl.hpp>\n#include <oneapi/dnnl/dnnl_graph.hpp>\n"
        "unsigned bits(float f) { unsigned u; std::memcpy(&u, &f, 4); return u; }\n"
        "int main() {\n" + "\n".join(prints) + "\n}\n"
    )
    subprocess.run(["g++", f"-I{include}", source, "-o", tmp_path / "values"], check=True)
    printed = subprocess.run([tmp_path / "values"], check=True, capture_output=True).stdout.split()
    expected = dict(zip(values, map(int, printed), strict=True))
    assert {name: value % 2**64 for name, value in values.items()} == expected


def test_every_c_function_and_enumerator_in_the_headers_text_is_there(include):
    names = ("dnnl", "dnnl_common", "dnnl_graph", "dnnl_debug")
    names += ("dnnl_types", "dnnl_common_types", "dnnl_graph_types")
    headers = [f"-include{include}/oneapi/dnnl/{name}.h" for name in names]
    command = ["g++", "-x", "c", "-E", "-P", f"-I{include}", *headers, "/dev/null"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    functions = set(re.findall(r"\b(dnnl_\w+)\(", text))
    bodies = re.findall(r"enum\s*\w*\s*\{(.*?)\}", text, re.DOTALL)
    enumerators = {name for body in bodies for name in re.findall(r"\bdnnl_\w+", body)}
    assert len(functions) > 200
    assert len(enumerators) > 1000
    assert [name for name in functions | enumerators if not hasattr(dnnl.c, name)] == []


@only_on("==3.13.4")
def test_counts():
    functions = [each["path"] for each in API["functions"] if each["kind"] == "function"]
    assert sum(path.startswith("c.dnnl_") for path in functions) == 256
    assert len(API["enums"]) == 56
    assert sum(not each["path"].startswith("c.") for each in API["classes"]) == 112


def test_only_plumbing_is_left_out():
    reasons = set(re.findall(r"^- `.*`: (.*)$", REPORT, re.MULTILINE))
    plumbing = ("the preset skips it", "it is a macro", "it is a function-like macro", "Python")
    templates = re.findall(r"^- `(.*)`: it is a template", REPORT, re.MULTILINE)
    assert [each for each in reasons if not each.startswith((*plumbing, "it is a template"))] == []
    assert set(templates) <= {"dnnl::graph::req"}
