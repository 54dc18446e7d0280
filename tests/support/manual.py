"""Reads the code blocks of the manual."""

import re
from typing import NamedTuple

from support.child import run_source

_REPLAY = """
import doctest, sys
failed, tried = doctest.testfile(sys.argv[1], module_relative=False, optionflags=doctest.ELLIPSIS)
sys.exit(bool(failed or not tried))
"""


class Block(NamedTuple):
    language: str
    text: str

    @property
    def file(self):
        """A block may name its file in a comment on its first line."""
        named = re.match(r"(?://|#) (\S+\.\w+)\n", self.text)
        return named and named[1]


def blocks(page):
    return [Block(*each) for each in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S)]


def replay(session, packages):
    """Checks a file of `>>>` lines against what Python really prints."""
    run_source(_REPLAY, session, imports_from=packages)
