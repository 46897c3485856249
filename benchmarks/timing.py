"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

GUJI = str(Path(sys.executable).with_name("guji"))
# Where no large translator is bundled, both names mean the small one.
MODELS = ["fast", "best"] if (Path(__file__).parents[1] / "src/guji_hf/bundled/large").exists() else ["fast"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak


def evenly(lines: Sequence[str], most: int) -> list[str]:
    """All the lines, or `most` of them at even distances."""
    count = min(most, len(lines))
    return [lines[number * len(lines) // count] for number in range(count)]


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def cost(*command: str | Path) -> Cost:
    """Run a command, on Linux or macOS. Call this before importing anything large: a child starts as large."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
