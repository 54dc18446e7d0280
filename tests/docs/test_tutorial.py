"""Follows docs/tutorial.md and the README's own example from top to bottom, as a reader would."""

import os
import re
import sys
from pathlib import Path

from support.child import ROOT
from support.generating import write
from support.installs import run
from support.manual import blocks, replay

VARIABLES = {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "PYTHONPATH": os.pathsep.join(each for each in sys.path if "site-packages" not in each),
}


def follow(text, folder):
    """Saves each named file and runs each command. A text block is part of what that printed."""
    printed = ""
    for block in blocks(text):
        if block.file:
            write(folder / block.file, block.text)
        elif block.language == "sh":
            variables = VARIABLES if "bindweed" in block.text else {"PATH": VARIABLES["PATH"]}
            printed = run("sh", "-ec", block.text, cwd=folder, env=variables).stdout
        elif block.language == "pycon":
            replay(write(folder / "session.txt", block.text), folder / "build")
        else:
            assert block.text in printed


def test_the_tutorial_leads_to_an_installed_wheel(tmp_path):
    follow((ROOT / "docs/tutorial.md").read_text(), tmp_path)
    assert list(tmp_path.glob("try/lib/*/site-packages/tally.libs/libtally*"))


def test_the_readme_binds_a_header(tmp_path):
    section = (ROOT / "README.md").read_text().partition("## Bind a library")[2].partition("\n## ")
    follow(re.sub(r"^pip install .*\n", "", section[0], flags=re.MULTILINE), tmp_path)
    assert list(tmp_path.glob("build/*/REPORT.md"))
