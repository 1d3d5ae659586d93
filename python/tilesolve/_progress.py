"""A line on standard error that is drawn over itself, which terminals and notebooks both show."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeAlias

#: `True` for the bar, or a function of the boards that are done and their total, if that is known.
Progress: TypeAlias = bool | Callable[[int, int | None], object]
#: Is also told of the table that is being built, and how much of that is there.
Watcher: TypeAlias = Callable[[int, int | None, tuple[str, float] | None], object]

BAR_WIDTH = 20
LINE_WIDTH = 79
#: A notebook sends each line to the browser.
SECONDS_BETWEEN_LINES = 0.2


class Bar:
    def __init__(self) -> None:
        self.began = time.monotonic()
        self.next_drawing = self.began
        self.line = ""
        self.widest = 0

    def update(self, done: int, total: int | None, building: tuple[str, float] | None) -> None:
        now = time.monotonic()
        self.line = _describe(done, total, building, now - self.began)[:LINE_WIDTH]
        if now >= self.next_drawing:
            self.next_drawing = now + SECONDS_BETWEEN_LINES
            self.draw(end="")

    def draw(self, end: str) -> None:
        self.widest = max(self.widest, len(self.line))
        if self.line:
            print(f"\r{self.line:{self.widest}}", end=end, file=sys.stderr, flush=True)


def _describe(
    done: int, total: int | None, building: tuple[str, float] | None, seconds: float
) -> str:
    def bar(share: float) -> str:
        return f"[{'#' * int(BAR_WIDTH * share):.<{BAR_WIDTH}}]"

    if building:
        table, share = building
        return f"{bar(share)} {share:.0%} building {table}"
    so_far = timedelta(seconds=round(seconds))
    if not total:
        return f"{done:,} boards in {so_far}"
    total = max(total, done)
    line = f"{bar(done / total)} {done:,}/{total:,} boards in {so_far}"
    if 0 < done < total:
        line += f", {timedelta(seconds=round(seconds * (total - done) / done))} left"
    return line


@contextmanager
def watching(progress: Progress) -> Iterator[Watcher | None]:
    if callable(progress):
        report = progress
        yield lambda done, total, _building: report(done, total)
    elif progress:
        bar = Bar()
        try:
            yield bar.update
        finally:
            bar.draw(end="\n")
    else:
        yield None
