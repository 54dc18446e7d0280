"""The header cases and `dnnl`, with each compiler and interpreter. See `make test-platforms`."""

import dataclasses
import filecmp
import functools
import itertools
import re

import pytest
from support.child import ROOT
from support.generating import write

from . import programs
from .setups import SETUPS

slow = pytest.mark.slow
each_setup = pytest.mark.parametrize("name", SETUPS)

GENERATE_DNNL = "-m", "bindweed", "generate", "--strict", "--preset", "presets/onednn/preset.toml"
THREADING_TESTS = [
    "tests/generator/test_threads.py",
    "tests/hazards/test_graph_running.py",
    "tests/hazards/test_interrupted_plans.py",
    "tests/hazards/test_shared_between_threads.py",
    "tests/runtime",
]


@pytest.fixture(scope="module")
def setup_of(tmp_path_factory):
    return functools.cache(lambda name: SETUPS[name]().check_out(tmp_path_factory.mktemp("tree")))


@pytest.fixture(scope="module")
def with_dnnl(setup_of):
    @functools.cache
    def generated(name):
        setup = setup_of(name)
        setup.run(*GENERATE_DNNL, "--out", "generated", *setup.onednn)
        return setup

    return generated


def test_the_manual_claims_what_runs_here():
    text = (ROOT / "docs/platforms.md").read_text()
    assert re.findall(r"^\| `([^`]+)` \|", text, re.MULTILINE) == list(SETUPS)


@slow
@each_setup
def test_dnnl_computes(with_dnnl, name):
    setup = with_dnnl(name)
    assert str(setup.checkout) in setup.run("-P", "-m", "dnnl")
    setup.run("-m", "pytest", "-q", "tests/versions/test_this_release.py")


@slow
@pytest.mark.parametrize("name", [each for each in SETUPS if each != "arm"])  # another oneDNN
def test_generated_is_the_same(with_dnnl, name):
    files = programs.run("git", "ls-files", "generated", cwd=ROOT).splitlines()
    same, *_ = filecmp.cmpfiles(ROOT, with_dnnl(name).checkout, files, shallow=False)
    assert same == files


@slow
@each_setup
def test_header_cases(setup_of, name):
    # clang++ takes less of c_only.h as it is than g++ does, which changes the shim's own names.
    wanted = "test_line or cleanly or (python_text and not c_only)"
    setup_of(name).test("tests/generator/test_cases.py", "-k", wanted)


@slow
def test_threads_without_the_gil(with_dnnl):
    setup = with_dnnl("free-threaded")
    source = "import dnnl, dnnl.c, dnnl.graph, sys; dnnl.plan; print(sys._is_gil_enabled())"
    assert setup.run("-c", source) == "False\n"
    setup.test(*THREADING_TESTS)


@slow
def test_free_threaded_python_fetches_from_conda(setup_of, tmp_path):
    source = """
from pathlib import Path
from bindweed import sources
print(sources.fetch({"conda": "lz4-c", "version": "1.9.4"}, None, Path("preset.toml")))
"""
    prefix = setup_of("free-threaded").run("-c", source, XDG_CACHE_HOME=str(tmp_path)).strip()
    assert (tmp_path / prefix / "include/lz4.h").exists()


@slow
def test_one_build_serves_later_pythons(with_dnnl, setup_of):
    later = dataclasses.replace(setup_of("cpython-3.14"), checkout=with_dnnl("usual").checkout)
    later.run("-m", "pytest", "-q", "tests/versions/test_this_release.py")


@slow
@pytest.mark.parametrize(("builder", "user"), [*itertools.permutations(["usual", "free-threaded"])])
def test_a_build_for_another_interpreter_is_refused(with_dnnl, builder, user):
    built, using = with_dnnl(builder), with_dnnl(user)
    source = """
import sys
sys.path[:0] = sys.argv[1:]
try:
    import dnnl
except ImportError as error:
    print(error)
"""
    for folder, package in (("generated", "dnnl"), ("runtime", "bindweed_runtime")):
        message = using.run("-c", source, built.checkout / folder)
        assert message.startswith(f"{package} was built for another interpreter")


@slow
def test_arm_gets_its_own_packages_or_is_told_what_is_missing(setup_of, tmp_path):
    setup = setup_of("arm")
    try:
        setup.run(*GENERATE_DNNL, "--out", tmp_path)
    except AssertionError as error:
        assert re.search("no release '.*' of onednn for linux-aarch64;.* --root", str(error))
    else:
        assert "matmul   ok" in setup.run("-P", "-m", "dnnl", PYTHONPATH=f"{tmp_path}:runtime")


@slow
def test_a_library_of_a_newer_gcc_works_in_any_order_of_imports(setup_of, tmp_path):
    prefix, setup = programs.conda("libsentencepiece 0.2.1.*"), setup_of("usual")
    headers = [prefix / f"include/sentencepiece_{each}.h" for each in ("processor", "trainer")]
    options = ["-L", prefix / "lib", "-lsentencepiece", "-lsentencepiece_train", "--package", "m"]
    setup.run("-m", "bindweed", "generate", *headers, *options, "--out", tmp_path)
    words = ["".join(each) for each in itertools.product("abcdef", repeat=3)]
    write(tmp_path / "text", "\n".join(" ".join(words[n::7]) for n in range(7)))
    source = """
import importlib, os, sys
os.chdir(sys.argv[1])
sys.path.insert(0, sys.argv[1])
for name in sys.argv[2:]:
    importlib.import_module(name)
from m import sentencepiece as pieces
assert pieces.SentencePieceTrainer.Train("--input=text --model_prefix=m --vocab_size=30").ok()
model = pieces.SentencePieceProcessor()
assert model.Load("m.model").ok()
print(model.GetPieceSize(), model.DecodeIds(model.EncodeAsIds("fade bead")))
"""
    for order in (["m"], ["numpy", "m"], ["bindweed_runtime", "m", "numpy"], ["torch", "m"]):
        assert setup.run("-c", source, tmp_path, *order) == "30 fade bead\n"
