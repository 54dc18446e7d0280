"""The commands of docs/shipping.md give a wheel that runs with only cffi."""

import os
import re
import shutil
import sys
from pathlib import Path

import lz4.block
from support.child import ROOT
from support.installs import run

COMPRESS = """
import importlib.util, lz4c
from lz4c._runtime import Pointer

assert not any(map(importlib.util.find_spec, ["bindweed", "bindweed_runtime", "numpy"]))
assert "/site-packages/lz4c/_libs/liblz4" in open("/proc/self/maps").read()
assert "srcSize" in lz4c.LZ4_compress_default.__doc__
packed = Pointer.allocate("uint8", 100)
size = lz4c.LZ4_compress_default(b"ab" * 50, packed.view(), 100, 100)
print(packed.view()[:size].hex())
"""


def test_the_documented_commands_give_a_wheel_that_needs_only_cffi(tmp_path):
    shutil.copytree(ROOT / "examples/lz4", tmp_path / "examples/lz4")
    page = (ROOT / "docs/shipping.md").read_text()
    build, attempt = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    run("sh", "-ec", build, cwd=tmp_path, env=path | {"PYTHONPATH": os.pathsep.join(sys.path)})
    shutil.rmtree(tmp_path / "examples")
    assert run("sh", "-ec", attempt, cwd=tmp_path, env=path).stdout.endswith("\n1.10.0\n")
    packed = run(tmp_path / "build/try/bin/python", "-c", COMPRESS, cwd=tmp_path).stdout
    assert lz4.block.decompress(bytes.fromhex(packed), 100) == b"ab" * 50
