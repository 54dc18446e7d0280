"""Run `bindweed` as a user would."""

from support.child import ROOT, run_python

CASES = ROOT / "tests" / "generator" / "cases"


def bindweed(*arguments, **options):
    """Runs the command, with the options of `run_python`, and returns the finished process."""
    done = run_python("-m", "bindweed", *arguments, timeout=1800, **options)
    assert "Traceback" not in done.stderr
    return done


def generate(*arguments, out, status=0):
    """Binds into `out/m`."""
    return bindweed("generate", *arguments, "--package", "m", "--out", out, status=status)


def refusal(*arguments, out):
    """The message of a run that must fail."""
    return generate(*arguments, "--no-compile", out=out, status=2).stderr


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
