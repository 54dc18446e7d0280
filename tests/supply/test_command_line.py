"""The subcommands and options of `bindweed`, which every later release must keep."""

import re

import pytest
from support.child import ROOT
from support.generating import bindweed

GENERATE = (
    "--package --out --preset -l -I -L -D --pkg-config --language --std --release --root "
    "--standalone --no-compile --strict"
)
OPTIONS = {
    "init": "--package -l -I -L -D --pkg-config --language --std",
    "generate": GENERATE,
    "wheel": f"{GENERATE} --version --name --license",
    "diff": "--format",
    "upgrade": "--preset --out --test --strict",
    "docs": "--manual --out",
}


def test_these_are_all_the_subcommands_and_options_and_the_manual_has_them():
    assert f"{{{','.join(OPTIONS)}}}" in bindweed("--help").stdout
    manual = (ROOT / "docs/commands.md").read_text()
    for command, options in OPTIONS.items():
        listed = re.findall(r"^  (-[\w-]+)", bindweed(command, "--help").stdout, re.MULTILINE)
        assert listed == ["-h", *options.split()]
        section = manual.partition(f"## `bindweed {command}`")[2].partition("\n## ")[0]
        options = options.removeprefix(GENERATE) if command == "wheel" else options
        assert [each for each in options.split() if f"`{each}" not in section] == []


def test_an_option_cannot_be_abbreviated():
    assert "unrecognized arguments" in bindweed("diff", "a", "b", "--form=json", status=2).stderr


@pytest.mark.parametrize("variable", ["CXX", "CXXFLAGS"])
def test_an_open_quote_in_a_variable_is_named(tmp_path, variable):
    command = ["generate", "fnmatch.h", "--package", "m", "--out", tmp_path]
    message = bindweed(*command, env={variable: "'open"}, status=2).stderr
    assert message == f"""bindweed: {variable} "'open": No closing quotation\n"""


@pytest.mark.parametrize("command", [["generate"], ["upgrade", "1.0"]])
def test_a_preset_without_a_package_is_refused(tmp_path, command):
    preset = tmp_path / "preset.toml"
    preset.write_text('format = 1\nheaders = ["fnmatch.h"]\n')
    done = bindweed(*command, "--preset", preset, "--out", tmp_path / "out", status=2)
    assert "name the package" in done.stderr


def test_a_character_that_the_locale_lacks_is_escaped():
    package = ROOT / "generated/dnnl"
    printed = bindweed("diff", package, package, env={"PYTHONIOENCODING": "latin-1"}).stdout
    assert r"\u2192" in printed
