"""Docstrings, stubs and a site for a library that is not oneDNN."""

import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import site
from support.child import run_source
from support.generating import bindweed, write
from support.typecheck import mypy_errors, stubtest

from bindweed.docs import outside_links

HEADER = Path(__file__).with_name("awkward.hpp")
HOSTILE = '""" and {{ 1 + 1 }} and <script>alert(1)</script> and [x](script:x) and :ref:'


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    out = tmp_path_factory.mktemp("out é")
    bindweed("generate", HEADER, "--package", "awkward", "--out", out)
    return out / "awkward"


@pytest.fixture
def manual(tmp_path):
    folder = tmp_path / "my manual"
    folder.mkdir()
    (folder / "index.md").write_bytes("\ufeff# Start\r\n\r\n[Next](next.md#part)\r\n".encode())
    (folder / "next.md").write_text("# Next\n\n## Part\n\n[A file](../program.py)\n")
    (tmp_path / "program.py").write_text("")
    return folder


def build(package, out, *options, status=0):
    return bindweed("docs", package, "--out", out, *options, status=status)


def test_help_has_the_text_of_the_header(package):
    source = """
        import pydoc
        import awkward
        print(pydoc.render_doc(awkward, renderer=pydoc.plaintext), awkward.mode.slow.__doc__)
    """
    printed = run_source(source, imports_from=package.parent).stdout
    text = " ".join(printed.replace("|", " ").split())
    assert HOSTILE in text
    assert "shelf(from_: int, how: awkward.mode = awkward.mode.fast)" in text
    assert "From the left." in text
    assert text.endswith("No waiting.")


def test_stubs_match_the_package(package):
    stubtest("awkward", package.parent)


def test_stubs_keep_their_types_where_names_hide_builtins(package, tmp_path):
    program = tmp_path / "program.py"
    program.write_text(
        "from typing import assert_type\n"
        "import awkward\n"
        "shelf = awkward.shelf(from_=1)\n"
        "assert_type(shelf.list(), list[int])\n"
        "assert_type(shelf.str(), str)\n"
        "assert_type(shelf.half(1), int)\n"
        "assert_type(shelf.half(1.0), float)\n"
        "assert_type(awkward.inner.count(awkward.rack(), awkward.green), int)\n"
        "shelf.corner().weights = (1, 2)\n"
        "shelf.corner().id = 1\n"
    )
    assert [error.line for error in mypy_errors([program], package.parent)] == [10]


def test_reference_alone(package, tmp_path):
    build(package, tmp_path / "site")
    assert list(site.faults(tmp_path / "site")) == []
    reference = tmp_path / "site/reference"

    shelf = site.Page(reference / "awkward.shelf.html")
    assert HOSTILE in shelf.text
    assert ".. include:: nowhere" in shelf.text
    assert "explicit shelf(int from" in shelf.text
    assert {"awkward.point.html", "awkward.mode.html#awkward.mode.fast"} <= set(shelf.links)
    assert "awkward.shelf.html" in site.Page(reference / "awkward.rack.html").links
    assert "slow 2 No waiting." in " ".join(site.Page(reference / "awkward.mode.html").text.split())

    point = (reference / "awkward.point.html").read_text()
    assert "<msup>" in point
    assert "<img src=x" not in point
    assert "script:x" not in point


def test_a_manual_joins_the_site_and_a_broken_link_keeps_the_old_one(package, manual, tmp_path):
    out = tmp_path / "site"
    build(package, out, "--manual", manual)
    assert list(site.faults(out)) == []
    assert {"next.html", "reference/awkward.html"} <= set(site.Page(out / "index.html").links)

    (manual / "next.md").write_text("# Next\n\n## Part\n\n[Gone](gone.md)\n")
    message = build(package, out, "--manual", manual, status=2).stderr
    assert f"{manual}/next.md:5" in message
    assert "A file" in site.Page(out / "next.html").text

    (out / "next.html").unlink()
    assert "index.html: next.html#part" in site.faults(out)


def test_a_link_to_a_program_leads_to_a_page_that_shows_it(package, manual, tmp_path):
    (manual / "demo.py").write_text("print('<b>shown</b>')\n")
    (manual / "next.md").write_text("# Next\n\n## Part\n\n[A program](demo.py)\n")
    build(package, tmp_path / "site", "--manual", manual)
    [link] = (each for each in site.Page(tmp_path / "site/next.html").links if "demo" in each)
    assert "<b>shown</b>" in site.Page(tmp_path / "site" / unquote(link)).text


def test_doc_links_lead_to_the_page_of_this_release(tmp_path):
    links = {"guide_a*": "https://example.org/a", "guide_*": "https://example.org/{minor}/{name}"}
    write(tmp_path / outside_links.FILE, outside_links.dumps(links, "2.7.1"))
    address = outside_links.OutsideLinks(tmp_path).address
    assert address("guide_units") == "https://example.org/7/guide_units"
    assert address("guide_all") == "https://example.org/a"
    assert address("other") is address('guide_"><script>') is None


def test_bad_input_is_named(package, tmp_path):
    out = tmp_path / "site"
    assert "no api.json" in build(tmp_path, out, status=2).stderr
    assert "needs an index.md" in build(package, out, "--manual", tmp_path, status=2).stderr
    shutil.copy(package / "api.json", tmp_path)
    assert "generate the package again" in build(tmp_path, out, status=2).stderr
    assert "bindweed did not write it" in build(package, tmp_path, status=2).stderr


def test_a_site_and_a_package_never_replace_each_other(package, tmp_path):
    package, out = shutil.copytree(package, tmp_path / "awkward"), tmp_path / "site"
    build(package, out)
    before = set(tmp_path.rglob("*"))

    def generate(folder):
        return bindweed("generate", HEADER, "--package", "site", "--out", folder, status=2)

    assert "other output of bindweed, not a site" in build(package, package, status=2).stderr
    assert "other output of bindweed, not a package" in generate(tmp_path).stderr
    assert f"next replaces {package};" in build(package, package / "html", status=2).stderr
    assert f"next replaces {out};" in generate(out).stderr
    assert set(tmp_path.rglob("*")) == before
