"""Runs one command. Options are only spelt here; the command's own parser checks them."""

import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._heuristics import Function
from ._input import Input, text_of
from ._progress import Progress, Watcher, watching
from ._results import Table

LOGGER = logging.getLogger("tilesolve")
LOGGER.addHandler(logging.NullHandler())


@dataclass
class Request:
    """The native module reads these attributes."""

    command: str
    options: list[tuple[str, bool | list[str]]]
    paths: list[str]
    heuristics: Sequence[tuple[str, str | Function]]
    log: Callable[[int, str], None]
    progress: Watcher | None


def call(
    command: str,
    given: Input,
    options: Mapping[str, Any],
    heuristics: Sequence[tuple[str, str | Function]] = (),
    progress: Progress = False,
) -> Table:
    # A trailing underscore lets a keyword such as `from` be an option.
    settings = [
        (name.removesuffix("_"), _setting(name, value))
        for name, value in options.items()
        if value is not None
    ]
    with watching(progress) as watcher:
        request = Request(command, settings, given.paths, heuristics, LOGGER.log, watcher)
        columns = _native.run(request, list(given.columns.items()))
    return Table({name: _array(*column) for name, *column in columns})  # type: ignore[arg-type]


def _setting(name: str, value: Any) -> bool | list[str]:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if name == "goal":
        return [text_of(value)]
    if isinstance(value, str | bytes | os.PathLike) or not isinstance(value, Iterable):
        return [_word(value)]
    words = [_word(item) for item in value]
    return ["x".join(words)] if name == "size" else words


def _word(value: Any) -> str:
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    return str(value)


def _array(is_json: bool, values: NDArray[Any], missing: NDArray[np.bool_] | None) -> NDArray[Any]:
    if is_json:
        for row, text in enumerate(values):
            values[row] = json.loads(text) if text else None
    if missing is None:
        return values
    if values.dtype.kind != "O":
        return np.ma.MaskedArray(values, missing)
    values[missing] = None
    return values
