"""Runs commands as a user would: in a clean environment, on a copy of the project."""

import email
import os
import shutil
import subprocess
import sys
import zipfile

from support.child import ROOT

# What would let a command see this checkout, or the variables of the make that runs the tests.
_DROPPED = ("PYTHONPATH", "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "ONEDNN", "ONEDNN_ROOT", "OUT")
_LOCAL = (".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "*.so", "_libs", "_build")


def run(*command, cwd, env=None, succeeds=True):
    inherited = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=inherited | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1500,
    )
    assert (done.returncode == 0) == succeeds, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def copy_project(target):
    """Copies the project as a fresh clone would have it: with nothing built."""

    def local(folder, names):
        outputs = {"build", "dist", "site"} if folder == str(ROOT) else set()
        return outputs | shutil.ignore_patterns(*_LOCAL)(folder, names)

    return shutil.copytree(ROOT, target, ignore=local)


def commit_all(project):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *arguments, cwd=project)


def licenses_in(wheel):
    """The text of each file that the metadata names."""
    with zipfile.ZipFile(wheel) as archive:
        (info,) = {name.split("/")[0] for name in archive.namelist() if ".dist-info/" in name}
        names = email.message_from_bytes(archive.read(f"{info}/METADATA")).get_all("License-File")
        return [archive.read(f"{info}/licenses/{name}").decode() for name in names]


class Environment:
    """A new virtual environment with nothing in it, not even pip."""

    def __init__(self, folder):
        self.folder = folder
        run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent)

    def install(self, *requirements):
        pip = [sys.executable, "-m", "pip", "--python", self.folder / "bin/python"]
        run(*pip, "install", "--no-compile", *requirements, cwd=self.folder)

    def run(self, program, *arguments, **options):
        return run(self.folder / "bin" / program, *arguments, cwd=self.folder, **options)
