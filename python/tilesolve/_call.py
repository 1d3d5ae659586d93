"""Runs one operation of the native module, and makes a table of what it returns."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._heuristics import Function
from ._input import Input, NativeColumn, narrowest, native_column, text_of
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


@dataclass
class Request:
    """The native module reads these attributes."""

    operation: str
    keywords: dict[str, Any]
    paths: list[str]
    columns: list[tuple[str, NativeColumn]]
    heuristics: Sequence[tuple[str, str | Function]]
    log: Callable[[int, str], None]
    progress: Watcher | None


def call(
    operation: str,
    given: Input,
    options: dict[str, Any],
    heuristics: Sequence[tuple[str, str | Function]] = (),
    progress: Progress = False,
) -> Table:
    keywords = dict(options)
    if keywords.get("goal") is not None:
        keywords["goal"] = text_of(keywords["goal"])
    # Only `row` tells which of the input's values belong to each row of such a result.
    # Beside a key, `line` does.
    index = "row" if keywords.get("key") is None else "line"
    has_other_rows = any(keywords.get(name) for name in ("each_state", "shard", "key"))
    has_other_rows = has_other_rows and bool(given.columns) and not keywords.get("by")
    asked = names_in(keywords.get("columns"))
    is_default = index == "row" and not is_exact(asked)
    is_asked = index in (name.strip().lstrip("+") for name in asked)
    is_added = has_other_rows and not is_default and not is_asked
    if is_added:
        keywords["columns"] = [*asked, index] if asked else [f"+{index}"]

    columns = [(name, native_column(values)) for name, values in given.columns.items()]
    with watching(progress) as watcher:
        request = Request(
            operation, keywords, given.paths, columns, heuristics, LOGGER.log, watcher
        )
        results = _native.run(request)

    table = Table()
    rows = next((it for it in results if it[0] == index), None) if has_other_rows else None
    for name, kind, values, missing in results[:-1] if is_added else results:
        if kind == "input":
            own = list(given.columns.values())[int(values)]
            table[name] = own.copy() if rows is None else _taken(own, *rows[2:])
        else:
            table[name] = _array(kind, values, missing)
    return table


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
