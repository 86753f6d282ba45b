"""Runs a command, and says what it and all its children cost."""

import contextlib
import itertools
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
COST_HEADER = ("Cores used", "Wall, s", "CPU, s", "Peak memory, MB")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    # The most that the whole tree held at once, in MB. Pages that its processes share count for each of them.
    memory: float
    output: str

    def cells(self) -> tuple[str, ...]:
        """For a table's row, under `COST_HEADER`."""
        return f"{self.cpu / self.wall:.1f}", f"{self.wall:.1f}", f"{self.cpu:.1f}", f"{self.memory:.0f}"


def measure(command: Sequence[object], env: Mapping[str, str] | None = None, *, status: int = 0) -> Cost:
    """Run to the end, from the project's root, with `env` added. Any other exit status stops the benchmark."""
    cpu: dict[int, float] = {}
    peak, ended = [0], threading.Event()

    def watch(root: psutil.Process) -> None:
        members, ticks = [root], itertools.count()
        while not ended.wait(0.1):
            held = 0
            # Listing children reads every process of the machine, at a cost to a command that uses all cores.
            if next(ticks) % 10 == 0:
                with contextlib.suppress(psutil.Error):
                    members = [root, *root.children(recursive=True)]
            for member in members:
                with contextlib.suppress(psutil.Error):
                    held += member.memory_info().rss
                    cpu[member.pid] = sum(member.cpu_times()[:2])
            peak[0] = max(peak[0], held)

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        before, started = os.times(), time.perf_counter()
        process = psutil.Popen(
            [str(word) for word in command], cwd=ROOT, env={**os.environ, **(env or {})}, stdout=log, stderr=log
        )
        threading.Thread(target=watch, args=[process], daemon=True).start()
        exited = process.wait()
        wall, after = time.perf_counter() - started, os.times()
        ended.set()
        log.seek(0)
        output = log.read()
    if exited != status:
        sys.exit(f"{' '.join(map(str, command))} exited with {exited}:\n{output[-2000:]}")
    # The system's count is exact, but misses children that nobody waited for, and Windows keeps none.
    waited_for = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, max(waited_for, sum(cpu.values())), peak[0] / 1e6, output)


def gleanery(home: Path, *words: object, env: Mapping[str, str] | None = None, status: int = 0) -> Cost:
    """Measure one of the product's commands on this data folder."""
    return measure(
        [sys.executable, ROOT / "manage.py", *words], {"GLEANERY_HOME": str(home), **(env or {})}, status=status
    )


def take_turns(sides: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """Each side's median. A machine's speed drifts from minute to minute, so the sides alternate."""
    runs = []
    for number in range(1, rounds + 1):
        runs.append(costs := {label: run() for label, run in sides.items()})
        print(f"Round {number}:", "; ".join(f"{label} {cost.wall:.1f} s" for label, cost in costs.items()), flush=True)
    print()
    return {label: sorted((run[label] for run in runs), key=lambda cost: cost.wall)[rounds // 2] for label in sides}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)) + " |")
