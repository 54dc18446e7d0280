"""Run `bindweed generate` as a user would."""

from support.child import ROOT, run_python

CASES = ROOT / "tests" / "generator" / "cases"


def generate(*arguments, out, status=0):
    """Binds into `out/m`, and returns the finished process."""
    command = ["-m", "bindweed", "generate", *arguments, "--package", "m", "--out", out]
    done = run_python(*command, status=status, timeout=600)
    assert "Traceback" not in done.stderr
    return done


def refusal(*arguments, out):
    """The message of a run that must fail."""
    return generate(*arguments, "--no-compile", out=out, status=2).stderr


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
