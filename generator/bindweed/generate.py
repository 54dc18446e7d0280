"""Headers in, a compiled package out: the steps in order, and the files that they write."""

import shutil
from pathlib import Path

from bindweed import bundle, inputs, publish, sources, toolchain
from bindweed import preset as presets
from bindweed.errors import BindweedError
from bindweed.freshness import Stamp
from bindweed.preset import Preset

_NOT_COPIED = shutil.ignore_patterns("__pycache__", "_src")


def generate(
    preset: Path | Preset,
    out: Path,
    *,
    release: str | None = None,
    root: Path | None = None,
    standalone: bool = False,
    compile: bool = True,
) -> Path:
    """Write `out/PACKAGE`, which a failure leaves as it was."""
    preset = presets.load(preset) if isinstance(preset, Path) else preset
    toolchain.require()
    if release and (root or preset.source is None):
        raise BindweedError("a release needs a preset with a [source], and no root of your own")
    if root and not root.is_dir():
        raise BindweedError(f"cannot find the folder {root}")
    fetched = None
    if preset.source is not None and not root:
        fetched = sources.fetch(preset.source, release, preset.source_origin)
    if compile or standalone:
        toolchain.build_runtime()
    target = out.absolute() / preset.package
    extras = [Path(each.folder) for each in preset.pythons if each.folder]
    with publish.locked(target):
        located = inputs.locate(preset, fetched or root)
        stamp = Stamp(target, ascii((preset, located, standalone, compile)), extras)
        if stamp.is_fresh():
            toolchain.progress(f"{out / preset.package} is up to date")
            return target
        with publish.staged(target) as folder:
            _write_package(preset, located, folder, fetched, root, standalone, compile)
        stamp.record(located.read)
    return target


def _write_package(
    preset: Preset,
    located: inputs.Inputs,
    folder: Path,
    fetched: Path | None,
    root: Path | None,
    standalone: bool,
    compile: bool,
) -> None:
    from bindweed import api_json, build, docs, emit, frontend, passes
    from bindweed.plan import Planner

    version = frontend.version(located, preset.version_macros)
    preset = presets.for_version(preset, version)
    inputs.add_natives(located, preset)
    headers = frontend.read(located, preset.rules)
    located.read.update(headers.files)
    passes.run(headers.library, preset)
    link = _link_arguments(preset, located, folder, fetched, root) if compile else []

    runtime = f"{preset.package}._runtime" if standalone else "bindweed_runtime"
    context = emit.Context(preset, located, headers, version, standalone)
    dropped: dict[str, str] = {}
    while True:
        planner = Planner(headers.library, preset, runtime, dropped)
        _write(folder, emit.render(planner, context))
        failed = (
            build.build(folder, planner.plan, preset, located, link, headers.is_c)
            if compile
            else {}
        )
        if not failed:
            break
        if failed.keys() <= dropped.keys():
            raise BindweedError(f"cannot build {', '.join(failed)}: {next(iter(failed.values()))}")
        toolchain.progress(f"leaving out {len(failed)} that cannot be built: see REPORT.md")
        dropped |= failed

    api = planner.surface.api(".".join(map(str, version or ())) or None, runtime)
    _write(folder, {"api.json": api_json.dumps(api.public()), **docs.render(api)})
    if extras := preset.python_setting("folder"):
        if not Path(extras).is_dir():
            raise BindweedError(f"{preset.origin}: cannot find the folder {extras}")
        shutil.copytree(extras, folder / "_extras", ignore=_NOT_COPIED)
    if standalone:
        shutil.copytree(toolchain.runtime_folder(), folder / "_runtime", ignore=_NOT_COPIED)


def _link_arguments(
    preset: Preset, located: inputs.Inputs, folder: Path, fetched: Path | None, root: Path | None
) -> list[str]:
    libraries = [
        *preset.libraries,
        *(each for native in preset.natives for each in native.libraries),
    ]
    if fetched:
        return bundle.bundle(fetched, libraries, folder)
    folders = [*map(Path, preset.library_dirs), *(bundle.library_dirs_of(root) if root else ())]
    located.read.update(bundle.find(libraries, folders))
    return bundle.link_to(libraries, folders, folder)


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
