"""Prepares a folder of Markdown pages for Sphinx: its sidebar, and the files that it links to."""

import os
import re
from pathlib import Path
from urllib.parse import quote

FILES = "files"  # the folder of the pages that each show one file
LANGUAGES = {".py": "python", ".toml": "toml", ".txt": "text"}
LANGUAGES |= dict.fromkeys([".c", ".cpp", ".h", ".hpp"], "cpp")

_CODE_OR_LINK = re.compile(
    r"^```.*?^```|`[^`\n]*`|(?<=\]\()(?P<target>[^()#\s:]+)(?=\))", re.S | re.M
)


def add_contents(source: Path, reference: list[str]) -> None:
    """Put every page in the sidebar, under the heading of index.md that first links to it."""
    index = source / "index.md"
    text = index.read_text("utf-8-sig", "replace")
    unlisted = sorted(path.relative_to(source).as_posix() for path in source.rglob("*.md"))
    unlisted.remove(index.name)
    opening, *parts = re.split(r"^## +(.+)", text, flags=re.MULTILINE)
    groups: dict[str, list[str]] = {}
    for caption, body in [*zip(parts[::2], parts[1::2], strict=True), ("Manual", opening)]:
        for name in re.findall(r"\]\(([^()#]+\.md)", body):
            if name in unlisted:
                unlisted.remove(name)
                groups.setdefault(caption.replace("`", "").strip(), []).append(name)
    if unlisted:
        groups.setdefault("Manual", []).extend(unlisted)
    for caption, entries in [*groups.items(), ("Reference", reference)]:
        quoted = caption.replace("\\", "").replace('"', "'")
        listed = "\n".join(entries)
        text += f'\n\n```{{toctree}}\n:hidden:\n:caption: "{quoted}"\n\n{listed}\n```\n'
    index.write_text(text, "utf-8")


def link_files_to_pages(source: Path) -> dict[str, Path]:
    """Left to Sphinx, a link to a program would download it. Returns the file of each new page."""
    files: dict[str, Path] = {}
    for page in source.rglob("*.md"):

        def relinked(found: re.Match[str], folder: Path = page.parent) -> str:
            file = Path(os.path.normpath(folder / (found["target"] or "")))
            is_shown = file.suffix in LANGUAGES and file.is_relative_to(source.parent)
            if not (found["target"] and is_shown and file.is_file()):
                return found[0]
            name = f"{FILES}/{file.relative_to(source.parent).as_posix()}"
            files[name] = file
            return quote(os.path.relpath(source / f"{name}.rst", folder))

        page.write_text(
            _CODE_OR_LINK.sub(relinked, page.read_text("utf-8-sig", "replace")), "utf-8"
        )
    return files
