"""Runs one operation of the native module, and makes a table of what it returns."""

import json
import logging
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._heuristics import Function
from ._input import Input, NativeColumn, exclusions_of, narrowest, native_columns, text_of
from ._progress import Progress, Watcher, watching
from ._results import Table

LOGGER = logging.getLogger("tilesolve")
LOGGER.addHandler(logging.NullHandler())

#: The rarer types of column come as text. These make each kind's values of it.
READERS: dict[str, Callable[[str], object]] = {
    "json": json.loads,
    "bytes": bytes.fromhex,
    "decimal": Decimal,
    "date": lambda text: date.fromisoformat(text[:10]),
    "float32": lambda text: float(np.float32(text)),
    "float64": float,
}


class TilesolveWarning(UserWarning):
    """A result is not quite what was asked for, or an input was not taken as it stands."""

    __module__ = "tilesolve"


@dataclass
class Listener:
    """The native module reads these attributes."""

    log: Callable[[int, str], None]
    progress: Watcher | None


@dataclass
class Request:
    """The native module reads these attributes."""

    operation: str
    keywords: dict[str, Any]
    paths: list[str]
    columns: list[tuple[str, NativeColumn]]
    heuristics: Sequence[tuple[str, str | Function]]
    listener: Listener


@contextmanager
def listening(progress: Progress) -> Iterator[Listener]:
    """Logs a call's messages as they come, and raises its warnings once it has a result."""
    heard = []

    def log(level: int, message: str) -> None:
        LOGGER.log(level, message)
        if level >= logging.WARNING:
            heard.append(message)

    with watching(progress) as watcher:
        yield Listener(log, watcher)
    for message in heard:
        warnings.warn(message, TilesolveWarning, stacklevel=_level_of_the_caller())


def _level_of_the_caller() -> int:
    level, frame = 1, sys._getframe(1)
    ours = ("tilesolve.", "contextlib")
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(ours):
        level, frame = level + 1, frame.f_back
    return level


def without(arguments: dict[str, Any], *names: str) -> dict[str, Any]:
    """The keywords that were given, among a function's `locals()`, but for these."""
    return {name: it for name, it in arguments.items() if it is not None and name not in names}


def call(
    operation: str,
    given: Input,
    options: dict[str, Any],
    heuristics: Sequence[tuple[str, str | Function]] = (),
) -> Table:
    [table] = call_for_tables(operation, given, options, heuristics)
    return table


def call_for_tables(
    operation: str,
    given: Input,
    options: dict[str, Any],
    heuristics: Sequence[tuple[str, str | Function]] = (),
) -> list[Table]:
    keywords = without(options, "progress")
    if "goal" in keywords:
        keywords["goal"] = text_of(keywords["goal"])
    if "exclude" in keywords:
        inputs = exclusions_of(keywords["exclude"])
        paths = [path for it in inputs for path in it.paths]
        keywords["exclude"] = (paths, [native_columns(it) for it in inputs if it.columns])
    # Only `row` tells which of the input's values belong to each row of such a result.
    # Beside a key, `line` does.
    index = "row" if keywords.get("key") is None else "line"
    reshapers = ("each_state", "solutions", "shard", "key")
    has_other_rows = any(keywords.get(name) for name in reshapers)
    has_other_rows = has_other_rows and bool(given.columns) and not keywords.get("by")
    asked = names_in(keywords.get("columns"))
    is_default = index == "row" and not is_exact(asked)
    is_asked = index in (name.strip().lstrip("+") for name in asked)
    is_added = has_other_rows and not is_default and not is_asked
    if is_added:
        keywords["columns"] = [*asked, index] if asked else [f"+{index}"]

    columns = native_columns(given)
    with listening(options.get("progress", False)) as listener:
        request = Request(operation, keywords, given.paths, columns, heuristics, listener)
        all_results = _native.run(request)

    tables = [Table() for _ in all_results]
    for table, results in zip(tables, all_results, strict=True):
        rows = next((it for it in results if it[0] == index), None) if has_other_rows else None
        for name, kind, values, missing in results[:-1] if is_added else results:
            if kind == "input":
                own = list(given.columns.values())[int(values)]
                table[name] = own.copy() if rows is None else _taken(own, *rows[2:])
            else:
                table[name] = _array(kind, values, missing)
    return tables


def names_in(columns: str | Sequence[str] | None) -> list[str]:
    return columns.split(",") if isinstance(columns, str) else list(columns or [])


def is_exact(columns: str | Sequence[str] | None) -> bool:
    """Whether these columns replace the default ones, and do not follow them."""
    names = names_in(columns)
    return bool(names) and not names[0].strip().startswith("+")


def _taken(
    own: NDArray[Any], rows: NDArray[np.int64], missing: NDArray[np.bool_] | None
) -> NDArray[Any]:
    """The values in these rows, which count from 1."""
    if missing is None:
        return own[rows - 1]
    values = own.tolist()
    return narrowest([None if row < 0 else values[row - 1] for row in rows])


def _array(kind: str, values: NDArray[Any], missing: NDArray[np.bool_] | None) -> NDArray[Any]:
    if kind in READERS:
        return narrowest([None if text is None else READERS[kind](text) for text in values])
    if kind:
        return values.view(kind)
    return values if missing is None else np.ma.MaskedArray(values, missing)
