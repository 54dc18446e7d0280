"""Lays out Sphinx's sources in a temporary folder and builds them."""

import io
import re
import shutil
import tempfile
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from bindweed.api import Module
from bindweed.docs import header_text
from bindweed.docs.site import extension
from bindweed.docs.site.catalog import FOLDER, RUNTIME_PAGE, Catalog
from bindweed.docs.site.manual import add_contents, link_files_to_pages
from bindweed.errors import BindweedError
from bindweed.support import progress, publish

_SETTINGS = {
    "extensions": ["myst_parser"],
    "html_theme": "furo",
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,  # excerpts.py gives them in a way that works under file://
    "html_static_path": [str(extension.STATIC)],
    "html_use_index": False,
    "highlight_language": "text",
    "myst_heading_anchors": 4,
    "smartquotes": False,
    "suppress_warnings": ["misc.highlighting_failure"],
}


def build(package: Path, manual: Path | None, out: Path) -> None:
    """Replace `out` with the site. Any warning, such as a broken link, fails the build."""
    catalog = Catalog(header_text.load(package), package)
    if manual and not (manual / "index.md").is_file():
        raise BindweedError(f"{manual}: a manual needs an index.md")
    progress.say(f"building a site with {len(catalog.pages)} pages of reference")
    with publish.staged(out, "site") as staging, tempfile.TemporaryDirectory() as temporary:
        source, files = _lay_out(Path(temporary).resolve() / "project", manual, catalog)
        if warnings := _run_sphinx(source, staging, Path(temporary) / "doctrees", catalog, files):
            places = warnings.replace(f"{source}/", f"{manual}/" if manual else "")
            raise BindweedError(f"the site has faults:\n{places}")


def _lay_out(project: Path, manual: Path | None, catalog: Catalog) -> tuple[Path, dict[str, Path]]:
    """Returns the folder of sources, and the file that each of some pages shows."""
    files: dict[str, Path] = {}
    reference = [catalog.page_of(""), RUNTIME_PAGE]
    source = project / (manual.resolve().name if manual else "pages")
    if manual:
        shutil.copytree(manual, source)
        for sibling in manual.resolve().parent.iterdir():  # for links such as ../examples/x.py
            if sibling.name != source.name:
                (project / sibling.name).symlink_to(sibling)
        files = link_files_to_pages(source)
        add_contents(source, reference)
    for name in files:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        text = f":orphan:\n:nosearch:\n\n.. {extension.FILE_DIRECTIVE}::\n"
        (source / f"{name}.rst").write_text(text)
    (source / FOLDER).mkdir(parents=True, exist_ok=True)
    for name, page in [*catalog.pages.items(), (RUNTIME_PAGE, None)]:
        # Only modules are in the sidebar, which every page repeats.
        orphan = "" if isinstance(page, Module | None) else ":orphan:\n\n"
        (source / f"{name}.rst").write_text(f"{orphan}.. {extension.DIRECTIVE}::\n")
    if not manual:
        contents = ".. toctree::\n\n" + "".join(f"   {each}\n" for each in reference)
        (source / "index.rst").write_text(f"Reference\n=========\n\n{contents}", "utf-8")
    return source, files


def _run_sphinx(
    source: Path, out: Path, doctrees: Path, catalog: Catalog, files: dict[str, Path]
) -> str:
    """Returns the warnings."""
    warnings = io.StringIO()
    title = f"{catalog.api.package} {catalog.api.version or ''}".strip()
    settings = {**_SETTINGS, "project": catalog.api.package, "html_title": title}
    try:
        with patch_docutils(), docutils_namespace():
            app = Sphinx(source, None, out, doctrees, "html", settings, None, warnings)
            extension.install(app, catalog, files)
            app.build()
    except SphinxError as error:
        raise BindweedError(f"Sphinx failed: {error}") from error
    return re.sub(r"\x1b\[[\d;]*m", "", warnings.getvalue()).strip()
