"""Times the installed package beside its command, by turns, in CPU seconds on one thread.

Run it with: python python/benches/speed.py
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import tilesolve

TURNS = 3


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of this process and its children."""
    before = os.times()
    work()
    return sum(os.times()[:4]) - sum(before[:4])


def measure(command: str, work: str, size: str, count: int, **options: str) -> None:
    boards = tilesolve.generate(size, count, seed=1)
    flags = [f"--{name}={value}" for name, value in options.items()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boards.txt")
        drawing = ["generate", f"--size={size}", f"--count={count}", "--seed=1", f"--output={path}"]
        subprocess.run([command, *drawing], check=True)

        def by_the_command() -> None:
            solving = [command, "solve", str(path), "--quiet", "--threads=1", *flags]
            subprocess.run(solving, stdout=subprocess.DEVNULL, check=True)

        def by_the_package() -> None:
            tilesolve.solve_many(boards, threads=1, **options)  # type: ignore[arg-type]
            # Other limits make it drop its tables, so that each turn loads them again.
            tilesolve.solve("1 2/3 0", threads=1, memory="1G")

        turns = [(cpu_seconds(by_the_package), cpu_seconds(by_the_command)) for _ in range(TURNS)]
    ours, theirs = map(min, zip(*turns, strict=True))
    print(f"| {work} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.2f} |")


def main() -> None:
    command = str(Path(sys.executable).with_name("tilesolve"))
    print("| Work | `solve_many` | The command | Ratio |\n| --- | --- | --- | --- |")
    work = "10 million 8-puzzles by `lookup`"
    for columns in ("path_length", "path_length,status"):
        measure(command, f"{work}, `{columns}`", "3x3", 10**7, algorithm="lookup", columns=columns)
    measure(command, "5,000 random 15-puzzles, the default columns", "4x4", 5000)


if __name__ == "__main__":
    main()
