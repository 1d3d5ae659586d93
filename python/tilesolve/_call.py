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
    has_other_rows = bool(keywords.get("each_state") or keywords.get("shard"))
    added_row = has_other_rows and is_exact(keywords.get("columns"))
    if added_row:
        keywords["columns"] = ["row", *names_in(keywords["columns"])]

    columns = [(name, native_column(values)) for name, values in given.columns.items()]
    with watching(progress) as watcher:
        request = Request(
            operation, keywords, given.paths, columns, heuristics, LOGGER.log, watcher
        )
        results = _native.run(request)

    table = Table()
    # The first column is skipped if `row` was added only to find the user's own values.
    for name, kind, values, missing in results[added_row:]:
        if kind == "input":
            own = list(given.columns.values())[int(values)]
            table[name] = own[results[0][2] - 1] if has_other_rows else own.copy()
        else:
            table[name] = _array(kind, values, missing)
    return table


def names_in(columns: str | Sequence[str] | None) -> list[str]:
    return columns.split(",") if isinstance(columns, str) else list(columns or [])


def is_exact(columns: str | Sequence[str] | None) -> bool:
    """Whether these columns replace the default ones, and do not follow them."""
    names = names_in(columns)
    return bool(names) and not names[0].strip().startswith("+")


def _array(kind: str, values: NDArray[Any], missing: NDArray[np.bool_] | None) -> NDArray[Any]:
    if kind in READERS:
        return narrowest([None if text is None else READERS[kind](text) for text in values])
    if kind:
        return values.view(kind)
    return values if missing is None else np.ma.MaskedArray(values, missing)
