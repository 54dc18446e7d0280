"""Tell the user what a long run is doing."""

import os


def say(message: str) -> None:
    """One write to stderr, so that the lines of several threads do not mix."""
    os.write(2, f"{message}\n".encode(errors="surrogateescape"))
