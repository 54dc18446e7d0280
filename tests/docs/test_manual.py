"""The manual's code runs, and its pages can be reached."""

import re

import pytest
from support.child import ROOT, run_source

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", *MANUAL]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def program(page):
    """The page's Python blocks, each on its own lines of the page, so that a traceback finds it."""
    text = page.read_text()
    source = ""
    for block in BLOCK.finditer(text):
        source += "\n" * (text.count("\n", 0, block.start(1)) - source.count("\n")) + block[1]
    return source


def name_of(page):
    return page.name


@pytest.mark.parametrize("page", [page for page in PAGES if program(page)], ids=name_of)
def test_python_blocks_run(page):
    run_source(
        "import sys; exec(compile(sys.argv.pop(), sys.argv.pop(), 'exec'))", page, program(page)
    )


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_linked_files_exist(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_index_lists_every_page():
    index = (ROOT / "docs/index.md").read_text()
    assert [page.name for page in MANUAL if f"({page.name})" not in index] == ["index.md"]
