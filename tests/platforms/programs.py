"""Fetches the compilers, interpreters and libraries of other platforms, into build/platforms."""

import functools
import os
import re
import shlex
import shutil
import subprocess

from support.child import ROOT

from bindweed.sources import rattler_python

FOLDER = ROOT / "build" / "platforms"

_ARM_PACKAGES = ["python3.11", "libpython3.11-dev", "libdnnl-dev", "libstdc++6", "zlib1g"]
_CROSS_PACKAGES = ["qemu-user-static", "g++-aarch64-linux-gnu"]
_BINUTILS = ["nm", "objdump", "readelf", "strip", "c++filt"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def once(name, fill, wanted=()):
    """The folder of that name, which `fill(folder)` has completed, now or in an earlier run."""
    folder = FOLDER / re.sub(r"[^\w.]+", "-", name).strip("-.")
    mark = folder / "complete"
    if not mark.exists() or mark.read_text() != " ".join(wanted):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        fill(folder)
        mark.write_text(" ".join(wanted))
    return folder


def conda(*specs):
    installer = ROOT / ".ci" / "conda_prefix.py"
    install = functools.partial(rattler_python.run, installer, failure="cannot install")
    return once(" ".join(specs), lambda folder: install(folder, *specs))


def write_script(path, command):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)


def debian(architecture, packages):
    """The packages and all that they need, unpacked. It needs Debian 12's sources, but no root."""

    def unpack(folder):
        state = folder / "apt"
        for part in ("lists/partial", "archives/partial"):
            (state / part).mkdir(parents=True, exist_ok=True)
        (state / "status").touch()
        settings = {"Dir::State": state, "Dir::Cache": state, "Debug::NoLocking": 1}
        settings |= {"Dir::State::status": state / "status", "Acquire::Languages": "none"}
        settings |= dict.fromkeys(["APT::Architecture", "APT::Architectures"], architecture)
        apt = ["apt-get", *(f"-o{key}={value}" for key, value in settings.items())]
        run(*apt, "update")
        run(*apt, "install", "--yes", "--download-only", "--no-install-recommends", *packages)
        for archive in state.glob("archives/*.deb"):
            run("dpkg-deb", "--extract", archive, folder)
        for link in folder.rglob("*"):
            if link.is_symlink() and (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(folder / target.relative_to("/"))

    return once(f"debian {architecture}", unpack)


def arm_system():
    """A folder with Debian's Python and oneDNN for Arm, and a bin/ of programs to use them by."""
    system, tools = debian("arm64", _ARM_PACKAGES), debian("amd64", _CROSS_PACKAGES)
    programs = system / "emulated" / "bin"
    # With -0, Python takes this script for itself, and so its children are emulated too.
    emulator = [tools / "usr/bin/qemu-aarch64-static", "-L", system, "-0", programs / "python"]
    home = f"PYTHONHOME={system / 'usr'}"
    write_script(programs / "python", ["env", home, *emulator, system / "usr/bin/python3.11"])
    # The compiler is a cross compiler, as an emulated one would take hours.
    libraries = tools / "libraries"
    libraries.mkdir(exist_ok=True)
    for pattern in ("lib*-arm64.so*", "libisl*", "libmpc*", "libmpfr*", "libgmp*", "libjansson*"):
        for file in (tools / "usr/lib/x86_64-linux-gnu").glob(pattern):
            if not os.path.lexists(libraries / file.name):
                (libraries / file.name).symlink_to(file)
    # Its own libc.so is a script with absolute paths. The system's is read relative to the sysroot.
    for name in ("libc.so", "libc.a"):
        (tools / "usr/aarch64-linux-gnu/lib" / name).unlink(missing_ok=True)
    cross = ["env", f"LD_LIBRARY_PATH={libraries}"]
    for name in _BINUTILS:
        write_script(programs / name, [*cross, tools / f"usr/bin/aarch64-linux-gnu-{name}"])
    compiler = tools / "usr/bin/aarch64-linux-gnu-g++-12"
    write_script(programs / "g++", [*cross, compiler, f"--sysroot={system}"])
    return system, programs
