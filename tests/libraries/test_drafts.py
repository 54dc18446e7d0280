"""What `bindweed init` drafts for real libraries, unedited."""

import ctypes
import dataclasses
import importlib
import random

import lz4.block
import lz4.frame
import pytest
from support.child import ROOT
from support.generating import bindweed, write

from bindweed import parse, passes, sources
from bindweed import preset as presets
from bindweed.draft import draft
from bindweed.preset import inputs

DATA = bytes(random.Random(1).choices(b"aaaaaaab\0\xff", k=20_000))
ZSTD = {
    "conda": "zstd",
    "version": "1.5.7",
    "sha256": "47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60",
}


def example(name):
    """Its preset, and the prefix of its library."""
    preset = presets.load(ROOT / "examples" / name / "preset.toml")
    return preset, sources.fetch(preset.source, None, preset.origin)


def bind_draft(folder, prefix, library, *headers):
    package = f"drafted_{library}"
    places = ["-I", prefix / "include", "-L", prefix / "lib"]
    text = bindweed("init", *headers, "--package", package, "-l", library, *places).stdout
    bindweed("generate", "--preset", write(folder / "p.toml", text), "--out", folder, "--strict")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module(package)


@pytest.fixture(scope="module")
def zstd(tmp_path_factory):
    prefix = sources.fetch(ZSTD, None, ROOT)
    return bind_draft(tmp_path_factory.mktemp("zstd"), prefix, "zstd", "zstd.h")


@pytest.fixture(scope="module")
def lz4c(tmp_path_factory):
    prefix = example("lz4")[1]
    return bind_draft(tmp_path_factory.mktemp("lz4"), prefix, "lz4", "lz4.h", "lz4frame.h")


def test_zstd_goes_there_and_back_and_refuses_each_wrong_length(zstd):
    packed, plain = bytearray(zstd.ZSTD_compressBound(len(DATA))), bytearray(len(DATA))
    with zstd.ZSTD_createCCtx() as context:
        size = zstd.ZSTD_compress2(context, packed, len(packed), DATA, len(DATA))
    assert packed.startswith(b"\x28\xb5\x2f\xfd") and size < len(DATA) / 2
    assert zstd.ZSTD_decompress(plain, len(plain), packed, size) == len(DATA) and plain == DATA
    with pytest.raises(ValueError, match="'dstCapacity' is 5, but 'dst' has room for 4"):
        zstd.ZSTD_compress(bytearray(4), 5, DATA, len(DATA), 1)
    with pytest.raises(ValueError, match="'compressedSize' is 5, but 'src' has room for 4"):
        zstd.ZSTD_decompress(plain, len(plain), b"abcd", 5)
    with pytest.raises(ValueError, match="'dictSize' is 5, but 'dictBuffer' has room for 4"):
        zstd.ZSTD_createCDict(b"abcd", 5, 1)


def test_a_zstd_context_keeps_the_dictionary_that_it_refers_to(zstd):
    packed, plain, words = bytearray(1000), bytearray(5000), DATA[:5000]
    context = zstd.ZSTD_createCCtx()
    with zstd.ZSTD_createCDict(words, 5000, 3) as dictionary:
        zstd.ZSTD_CCtx_refCDict(context, dictionary)
    others = [zstd.ZSTD_createCDict(bytes(5000), 5000, 3) for _ in range(5)]  # would take its place
    size = zstd.ZSTD_compress2(context, packed, 1000, words, 5000)
    zstd.ZSTD_decompress_usingDict(zstd.ZSTD_createDCtx(), plain, 5000, packed, size, words, 5000)
    assert size < 50 and plain == words and others


def test_lz4_agrees_with_the_other_binding_and_refuses_each_wrong_length(lz4c):
    theirs, plain = lz4.block.compress(DATA, store_size=False), bytearray(len(DATA))
    assert lz4c.LZ4_decompress_safe(theirs, plain, len(theirs), len(plain)) == len(DATA)
    packed = bytearray(lz4c.LZ4F_compressFrameBound(len(DATA), None))
    size = lz4c.LZ4F_compressFrame(packed, len(packed), DATA, len(DATA), None)
    assert plain == lz4.frame.decompress(packed[:size]) == DATA
    with pytest.raises(ValueError, match="'compressedSize' is 5, but 'src' has room for 4"):
        lz4c.LZ4_decompress_safe(b"abcd", plain, 5, len(plain))
    with pytest.raises(ValueError, match="'dstCapacity' is 5, but 'dst' has room for 4"):
        lz4c.LZ4_compress_default(DATA, bytearray(4), len(DATA), 5)


class Heap(ctypes.Structure):
    _fields_ = [(f"field{number}", ctypes.c_size_t) for number in range(10)]


def allocated():
    """The bytes that malloc has handed out: `hblkhd` and `uordblks` of glibc's `mallinfo2`."""
    ask = ctypes.CDLL(None).mallinfo2
    ask.restype = Heap
    heap = ask()
    return heap.field4 + heap.field7


@pytest.mark.parametrize(
    ("library", "create", "arguments", "free"),
    [
        ("zstd", "ZSTD_createCCtx", (), "ZSTD_freeCCtx"),
        ("zstd", "ZSTD_createDStream", (), "ZSTD_freeDStream"),
        ("lz4c", "LZ4_createStream", (), "LZ4_freeStream"),
        ("lz4c", "LZ4F_createDecompressionContext", (100,), "LZ4F_freeDecompressionContext"),
    ],
)
def test_a_context_is_freed_once(request, library, create, arguments, free):
    module = request.getfixturevalue(library)
    create, free = getattr(module, create), getattr(module, free)
    context = create(*arguments)
    free(context)
    with pytest.raises(ValueError, match="closed"):
        free(context)
    before = allocated()
    for _ in range(2000):
        create(*arguments)
    assert allocated() - before < 2000 * 50  # the smallest context has about 300 bytes


def claims(preset, prefix):
    """For each function that is bound, what its rules say about each of its parts."""
    library = parse.read(inputs.locate(preset, prefix), preset).library
    passes.run(library, preset)
    found = {}
    for function in filter(lambda each: each.bound, library.all_functions()):
        made = library.record(function.result)
        said = {"success": function.success, "free": function.free or (made and made.free)}
        for each in function.parameters:
            given = library.record(each.type.item) if each.output else None
            said[f"length of {each.name}"] = each.length
            said[f"{each.name} is an output"] = each.output and each.type.kind == "pointer"
            said[f"free of {each.name}"] = given and given.free
        found |= {(function.text, key): value for key, value in said.items()}
    for record in library.records.values():
        found |= {(each.qualified, "length"): each.length for each in record.fields}
    for alias in filter(lambda each: each.terms, library.aliases):
        found |= {(alias.qualified, name): each for name, each in alias.terms.lengths.items()}
    return found


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name not in ("lz4", "sqlite", "tinyxml2")))
        for name in sorted(each.parent.name for each in ROOT.glob("examples/*/preset.toml"))
    ],
)
def test_the_draft_never_contradicts_the_example(tmp_path, name):
    written, prefix = example(name)
    bare = dataclasses.replace(written, rules=[], libraries=[], include_dirs=[f"{prefix}/include"])
    drafted = presets.load(write(tmp_path / "preset.toml", draft(bare)))
    ours = claims(drafted, prefix)
    theirs = claims(written, prefix)
    both = [key for key in ours if ours[key] and theirs.get(key)]
    assert [(key, ours[key], theirs[key]) for key in both if ours[key] != theirs[key]] == []
    row = f"| {name} | {sum(map(bool, theirs.values()))} | {len(both)} | 0 |"
    assert row in (ROOT / "docs" / "drafting.md").read_text()
