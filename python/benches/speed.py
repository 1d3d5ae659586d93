"""Times the installed package, in CPU seconds on one thread.

Run it with: python python/benches/speed.py [arrays] [command]

`arrays`, the default, times the array functions beside plain numpy. `command` times `solve_many`
beside the command, by turns, and takes longer.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tilesolve

TURNS = 3
Array = NDArray[Any]


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of this process and its children."""
    before = time.process_time() + sum(os.times()[2:4])
    work()
    return time.process_time() + sum(os.times()[2:4]) - before


def best(work: Callable[[], object], turns: int = TURNS) -> float:
    return min(cpu_seconds(work) for _ in range(turns))


def numpy_manhattan(boards: Array) -> Array:
    side, tiles = boards.shape[2], boards.reshape(len(boards), -1)
    cell, home = np.arange(tiles.shape[1], dtype=tiles.dtype), tiles - 1
    away = abs(cell // side - home // side) + abs(cell % side - home % side)
    return np.asarray((away * (tiles > 0)).sum(axis=1))


def numpy_step(boards: Array, moves: Array) -> Array:
    side, tiles = boards.shape[2], boards.reshape(len(boards), -1).copy()
    each, blank = np.arange(len(boards)), tiles.argmin(axis=1)
    row = (blank // side + np.array([-1, 1, 0, 0])[moves]).clip(0, side - 1)
    column = (blank % side + np.array([0, 0, -1, 1])[moves]).clip(0, side - 1)
    target = row * side + column
    tiles[each, blank] = tiles[each, target]
    tiles[each, target] = 0
    return tiles.reshape(boards.shape)


def numpy_children(boards: Array) -> Array:
    return np.stack([numpy_step(boards, np.array(move)) for move in range(4)], axis=1)


def arrays() -> None:
    print("| Work | Time | Plain numpy | Ratio | Target |\n| --- | --- | --- | --- | --- |")
    boards = tilesolve.generate("4x4", 10**6, seed=1)
    moves = np.random.default_rng(1).integers(4, size=len(boards))

    def beside_numpy(work: str, ours: Callable[[], Array], theirs: Callable[[], Array]) -> None:
        assert np.array_equal(ours(), theirs()), work
        own, plain = best(ours), best(theirs)
        figures = f"{own * 1e3:.1f} ms | {plain * 1e3:.0f} ms | {plain / own:.1f}"
        print(f"| {work}, a million 15-puzzles | {figures} | 5 times numpy |", flush=True)

    beside_numpy(
        "`estimate` with `manhattan`",
        lambda: tilesolve.estimate(boards, "manhattan"),
        lambda: numpy_manhattan(boards),
    )
    beside_numpy(
        "`children`", lambda: tilesolve.children(boards)[0], lambda: numpy_children(boards)
    )
    beside_numpy("`step`", lambda: tilesolve.step(boards, moves), lambda: numpy_step(boards, moves))

    # This builds or loads the tables.
    tilesolve.estimate(boards[:1], "pdb")
    seconds = best(lambda: tilesolve.estimate(boards, "pdb"), turns=2)
    print(
        f"| `estimate` with `pdb`, a million 15-puzzles | {seconds:.2f} s | | | 5 s |", flush=True
    )
    eights = tilesolve.generate("3x3", 10**7, seed=1)
    seconds = best(lambda: tilesolve.distance(eights))
    print(f"| `distance`, 10 million 8-puzzles | {seconds:.2f} s | | | 0.5 s |")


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


def beside_the_command() -> None:
    command = str(Path(sys.executable).with_name("tilesolve"))
    print("| Work | `solve_many` | The command | Ratio |\n| --- | --- | --- | --- |")
    work = "10 million 8-puzzles by `lookup`"
    for columns in ("path_length", "path_length,status"):
        measure(command, f"{work}, `{columns}`", "3x3", 10**7, algorithm="lookup", columns=columns)
    measure(command, "5,000 random 15-puzzles, the default columns", "4x4", 5000)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["arrays"]:
        {"arrays": arrays, "command": beside_the_command}[name]()
