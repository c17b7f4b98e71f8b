"""How the lab scales: `python benchmarks/scale.py`, on a machine with two idle cores.

Each run is the whole `tournament` command in a new process, from start-up to the summary, with every row stored.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_bytes: int
    stored_bytes: int
    win_rate: float


def measure(episodes: int, workers: int) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "meeplegym", "tournament", "CreatureBank", "--agent", "random"]
        command += ["--episodes", str(episodes), "--workers", str(workers), "--out", folder]
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"the run failed with status {process.returncode}")
        summary = json.loads((Path(folder) / "summary.json").read_text())
        assert summary["episodes"] == episodes
        stored = sum(path.stat().st_size for path in Path(folder).rglob("*.parquet"))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)  # compiled agents play on its threads
    return Measured(seconds, peak, stored, summary["games"][0]["agents"][0]["win_rate"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1_000_000)
    episodes = parser.parse_args().episodes
    measure(1, 1)  # compiles, if need be
    print("| Episodes | Workers | Seconds | Peak memory, MB | Stored, MB |\n| --- | --- | --- | --- | --- |")
    runs = []
    for count, workers in ((1, 1), (episodes, 1), (episodes, 2), (10 * episodes, 2)):
        runs.append(run := measure(count, workers))
        sizes = f"{run.peak_bytes / 1e6:.0f} | {run.stored_bytes / 1e6:.0f}"
        print(f"| {count:,} | {workers} | {run.seconds:.1f} | {sizes} |", flush=True)
    _, alone, paired, long = runs
    assert alone.win_rate == paired.win_rate
    print(f"\nTwo workers are {alone.seconds / paired.seconds:.2f} times as fast as one, start-up included.")
    print(
        f"Ten times the episodes take {long.seconds / paired.seconds:.1f} times as long, "
        f"in {long.peak_bytes / paired.peak_bytes:.2f} times the memory."
    )


if __name__ == "__main__":
    main()
