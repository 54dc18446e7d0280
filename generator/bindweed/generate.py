"""Headers in, a compiled package out: the steps in order, and the files that they write."""

import keyword
import shutil
from dataclasses import dataclass
from pathlib import Path

from bindweed import platform, sources
from bindweed import preset as presets
from bindweed.build import bundle, libraries, pkg_config, runtime_helper
from bindweed.build.freshness import Stamp
from bindweed.errors import BindweedError
from bindweed.platform import linking
from bindweed.preset import Preset, inputs
from bindweed.support import progress, publish, toolchain


@dataclass(frozen=True)
class _Options:
    fetched: Path | None  # the prefix in the cache that the preset's [source] gave
    root: Path | None  # or one of the user's own
    standalone: bool
    compile: bool
    strict: bool


def generate(
    preset: Path | Preset,
    out: Path,
    *,
    release: str | None = None,
    root: Path | None = None,
    standalone: bool = False,
    compile: bool = True,
    strict: bool = False,
) -> Path:
    """Write `out/PACKAGE`, which a failure leaves as it was."""
    preset = presets.load(preset) if isinstance(preset, Path) else preset
    package = package_folder(preset, out)
    toolchain.require()
    preset = pkg_config.applied(preset)
    if release and (root or preset.source is None):
        raise BindweedError("a release needs a preset with a [source], and no root of your own")
    if root and not root.is_dir():
        raise BindweedError(f"cannot find the folder {root}")
    fetched = None
    if preset.source is not None and not root:
        fetched = sources.fetch(preset.source, release, preset.source_origin)
    if compile or standalone:
        runtime_helper.build()
    options = _Options(fetched, root and root.absolute(), standalone, compile, strict)
    target = package.absolute()
    with publish.locked(target):
        if edited := _update(preset, package, options):
            progress.say(f"{edited[0]} changed meanwhile: generating again")
            _update(preset, package, options)
    return target


def _update(preset: Preset, package: Path, options: _Options) -> list[str]:
    """Returns the inputs that changed while it ran."""
    extras = [Path(each.folder) for each in preset.pythons if each.folder]
    located = inputs.locate(preset, options.fetched or options.root)
    stamp = Stamp(package, ascii((preset, located, options)), extras)
    if stamp.is_fresh():
        progress.say(f"{package} is up to date")
        return []
    with publish.staged(package, "package") as folder:
        _write_package(preset, located, folder, options)
    return stamp.record(located)


def package_folder(preset: Preset, out: Path) -> Path:
    if not preset.package or keyword.iskeyword(preset.package):
        raise BindweedError(
            "name the package, with --package or in the preset, as Python can import it"
        )
    return out / preset.package


def _write_package(preset: Preset, located: inputs.Inputs, folder: Path, options: _Options) -> None:
    # Loaded only now, so that a run which finds the package up to date stays quick.
    from bindweed import docs, parse, passes
    from bindweed.api import api_json
    from bindweed.build import shim
    from bindweed.build.known_missing import KnownMissing
    from bindweed.emit import Emitter
    from bindweed.emit.render import Context, render
    from bindweed.passes import idle_rules

    version = parse.version(located, preset.version_macros)
    preset = presets.for_version(preset, version)
    inputs.add_natives(located, preset)
    headers = parse.read(located, preset)
    located.read.update(headers.files)
    matches = passes.run(headers.library, preset)
    link = _link_arguments(preset, located, folder, options) if options.compile else []

    runtime = f"{preset.package}._runtime" if options.standalone else "bindweed_runtime"
    context = Context(preset, located, headers, version, options.standalone)
    emitter = first = Emitter(headers.library, preset, runtime, {})
    idle_rules.check(matches, options.strict)  # now, as what the library lacks is no rule's fault
    known_missing = KnownMissing(preset, located)
    failed = known_missing.among(first.output) if options.compile else {}
    dropped: dict[str, str] = {}
    while True:  # until the shim builds: each round leaves out what the one before could not
        if failed:
            progress.say(f"leaving out {len(failed)} that cannot be built: see REPORT.md")
            dropped |= failed
            emitter = Emitter(headers.library, preset, runtime, dropped)
        _write(folder, render(emitter, context))
        if not options.compile:
            break
        failed = shim.build(
            folder, emitter.output, preset, located, link, headers.is_c, options.strict
        )
        if not failed:
            known_missing.record(first.output, dropped)
            break
        if failed.keys() <= dropped.keys():
            raise BindweedError(f"cannot build {', '.join(failed)}: {next(iter(failed.values()))}")

    api = emitter.api.build(".".join(map(str, version or ())) or None, runtime)
    _write(folder, {"api.json": api_json.dumps(api.public()), **docs.render(api, preset.doc_links)})
    if extras := preset.python_setting("folder"):
        if not Path(extras).is_dir():
            raise BindweedError(f"{preset.origin}: cannot find the folder {extras}")
        shutil.copytree(extras, folder / "_extras", ignore=_not_copied)
    if options.standalone:
        shutil.copytree(toolchain.RUNTIME, folder / "_runtime", ignore=_not_copied)
        shutil.copyfile(bundle.LICENSES / "Apache-2.0.txt", folder / "_runtime/LICENSE")


def _not_copied(folder: str, names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if name in ("__pycache__", "_src")
        or (Path(folder) == toolchain.RUNTIME and platform.is_foreign_extension(name))
    ]


def _link_arguments(
    preset: Preset, located: inputs.Inputs, folder: Path, options: _Options
) -> list[str]:
    folders = [Path(each) for each in preset.library_dirs]
    if options.fetched:
        folders.insert(0, options.fetched / "lib")
    if options.root:
        folders += linking.library_folders(options.root)
    files = [libraries.find(name, folders, located.tried) for name in preset.libraries]
    return bundle.link(files, folder, options.fetched, located.tried)


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
