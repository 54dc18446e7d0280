"""Run the comment lines of a header case, in a process of their own: `case_runner HEADER DIR`."""

import builtins
import importlib
import re
import sys
from pathlib import Path

import bindweed_runtime

_CHECK = re.compile(r"^// (do|true|report|raises (\S+)): (.*)$")


def run(header, out):
    sys.path.insert(0, str(out))
    names = {"m": importlib.import_module("m"), "rt": bindweed_runtime}
    checked = 0
    for number, line in enumerate(header.read_text(encoding="utf-8").splitlines(), 1):
        if not (found := _CHECK.match(line)):
            continue
        print(f"{header.name}:{number}: {line}", file=sys.stderr, flush=True)
        verb, exception, text = found.groups()
        if verb == "do":
            exec(text.replace("\\n\\t", "\n\t").replace("\\n\\n", "\n"), names)
        elif verb == "true":
            assert eval(text, names)
        elif verb == "report":
            assert text in (out / "m" / "REPORT.md").read_text(encoding="utf-8")
        else:
            expected = getattr(builtins, exception, None) or eval(exception, names)
            try:
                exec(text, names)
            except expected:
                pass
            else:
                raise AssertionError(f"no {exception}")
        checked += verb != "do"
    assert checked


if __name__ == "__main__":
    run(Path(sys.argv[1]), Path(sys.argv[2]))
