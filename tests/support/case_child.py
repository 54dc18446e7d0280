"""The process in which `case_runner` runs a header's lines: `case_child JOB RESULTS`.

Each outcome is written at once, so that after a crash the runner knows which line was running.
"""

import ast
import faulthandler
import importlib
import json
import sys
import traceback
from pathlib import Path

from support import explaining

IMPORT = 0  # in place of a line's number


def main(job, results):
    package, names = Path(job["out"]) / "m", {}
    sys.path.insert(0, job["out"])

    def attempt(number, action, *arguments):
        faulthandler.dump_traceback_later(job["seconds"], exit=True)
        try:
            failure = action(names, *arguments)
        except BaseException as error:
            failure = _described(error)
        print(json.dumps([number, failure]), file=results, flush=True)
        return not failure

    if attempt(IMPORT, _import):
        for number, verb, exception, text in job["lines"]:
            attempt(number, _check, verb, exception, text, package)
    faulthandler.dump_traceback_later(job["seconds"], exit=True)  # the exit may hang too


def _import(names):
    names.update(m=importlib.import_module("m"), rt=importlib.import_module("bindweed_runtime"))


def _check(names, verb, exception, text, package):
    """Returns or raises what is wrong, if anything."""
    if verb == "report":
        report = (package / "REPORT.md").read_text(encoding="utf-8")
        return None if text in report else f"{text!r} is not in REPORT.md:\n{report}"
    if verb == "true":
        tree = ast.Module([ast.Assert(ast.parse(text.strip(), mode="eval").body)], [])
    else:
        tree = ast.parse(text.replace("\\n\\t", "\n\t").replace("\\n\\n", "\n"))
    if verb != "raises":
        return explaining.run(tree, "<line>", names)
    expected = eval(compile(exception, "<line>", "eval"), names)
    try:
        value = _last_value(tree, names)
    except expected:
        return None
    return f"did not raise {exception}, and gave {explaining.shown(value)}"


def _last_value(tree, names):
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
    explaining.run(tree, "<line>", names)
    return last and eval(compile(ast.Expression(last), "<line>", "eval"), names)


def _described(error):
    """Its traceback, from the first frame that is neither the runner's nor the line's own."""
    frames, ours = error.__traceback__, (__file__, explaining.__file__, "<line>")
    while frames and frames.tb_frame.f_code.co_filename in ours:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


if __name__ == "__main__":
    with open(sys.argv[2], "w", encoding="utf-8") as file:
        main(json.loads(Path(sys.argv[1]).read_bytes()), file)
