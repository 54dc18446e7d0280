"""How time and memory grow with the size of a header, compile included."""

import contextlib
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import psutil

from benchmarks.agreement import check_agreement
from benchmarks.results import Findings, Row, Target, Unit
from benchmarks.shell import command
from benchmarks.timing import interleave

ROUNDS = 3
SIZES = {"1,000 declarations": 1_000, "10,000 declarations": 10_000}
WATCH_SECONDS = 0.1

# Ten declarations: a macro, an enum, a struct, its field, a class, its constructor, two methods
# and two overloads.
BLOCK = """
#define LIMIT_{n} {n}
enum class mode_{n} {{ off, on }};
struct point_{n} {{ double x; }};
/// Counts up from where it starts.
class counter_{n} {{
public:
    explicit counter_{n}(int start = {n}) : count_(start) {{}}
    int add(int step, mode_{n} mode = mode_{n}::on) {{ return count_ += step * int(mode); }}
    std::string name() const {{ return "counter_{n}"; }}
private:
    int count_;
}};
inline double weigh_{n}(const point_{n} &point) {{ return point.x; }}
inline double weigh_{n}(const std::vector<double> &values) {{ return values.at(0) + {n}; }}
"""


def header(declarations: int) -> str:
    blocks = (BLOCK.format(n=n) for n in range(declarations // 10))
    return "#include <string>\n#include <vector>\n" + "".join(blocks)


def _resident_bytes() -> int:
    """The sum over the generator and the compilers that it is running."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def _generate(declarations: int) -> dict[Unit, float]:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
        file, out = Path(scratch, "large.hpp"), f"{scratch}/out"
        file.write_text(header(declarations))
        generate = [sys.executable, "-m", "bindweed", "generate", str(file), "--package", "large"]
        peak, start = 0, time.perf_counter()
        run = pool.submit(command, [*generate, "--out", out], XDG_CACHE_HOME=scratch)
        while not wait([run], WATCH_SECONDS).done:
            peak = max(peak, _resident_bytes())
        seconds = time.perf_counter() - start
        run.result()

        last = declarations // 10 - 1
        use = f"large.counter_{last}().add(1) + large.weigh_{last}([0.5]) + large.LIMIT_{last}"
        program = f"import sys; sys.path.insert(0, sys.argv[1]); import large; print({use})"
        printed = command([sys.executable, "-c", program, out])
        check_agreement("the generated package", 3 * last + 1.5, {"bindweed": float(printed)})
    return {"s": seconds, "B": peak}


def measure() -> Findings:
    runs = interleave({name: partial(_generate, size) for name, size in SIZES.items()}, ROUNDS)
    small, large = SIZES

    def row(work: str, unit: Unit) -> Row:
        samples = {size: [run[unit] for run in runs[size]] for size in SIZES}
        return Row(work, samples, [Target(small, 12)], subject=large, unit=unit)

    return Findings([row("time", "s"), row("peak memory", "B")], [])
