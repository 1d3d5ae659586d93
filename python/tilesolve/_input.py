"""Boards and answers in all the forms that Python has for them, as columns of a call.

Nothing is checked here but the form. What is wrong with a board is for the reader to say.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray


@runtime_checkable
class Columns(Protocol):
    """A dict of columns, or a data frame."""

    def keys(self) -> Iterable[Any]: ...

    def __getitem__(self, name: Any, /) -> Any: ...


Board: TypeAlias = str | ArrayLike
Boards: TypeAlias = ArrayLike | Iterable[Board] | Columns | os.PathLike[str]
#: An array with a board for each index of its first axis, or the text of each cell.
Column: TypeAlias = NDArray[np.integer[Any]] | list[str]


@dataclass
class Input:
    """Either columns or files."""

    columns: dict[str, Column] = field(default_factory=dict)
    paths: list[str] = field(default_factory=list)


def input_of(boards: Boards) -> Input:
    if isinstance(boards, os.PathLike):
        return Input(paths=[os.fsdecode(boards)])
    if isinstance(boards, str | bytes):
        raise TypeError("give a list of boards, or a pathlib.Path; solve() takes one board")
    # A pandas Series has keys too, but only one axis.
    if isinstance(boards, Columns) and getattr(boards, "ndim", 2) == 2:
        return Input({str(name): column_of(boards[name]) for name in boards.keys()})  # noqa: SIM118
    column = column_of(boards)
    if _are_numbers(boards):
        raise TypeError("give a list of boards, not of numbers; solve() takes one board")
    return Input({"board": column})


def _are_numbers(boards: Any) -> bool:
    """Whether these are the tiles of one board, and not boards as numbers such as 123456708."""
    is_flat = isinstance(boards, list | tuple) or getattr(boards, "ndim", None) == 1
    tiles = boards if is_flat else ()
    is_tile = (isinstance(tile, int | np.integer) and 0 <= tile <= len(tiles) for tile in tiles)
    return len(tiles) > 0 and all(is_tile)


def column_of(cells: Any) -> Column:
    if hasattr(cells, "__array__"):
        array = np.asanyarray(cells)
        if _holds_boards(array):
            return np.require(array, array.dtype.newbyteorder("="), ["C", "A", "E"])
        cells = array.tolist()
    if isinstance(cells, str | bytes) or not isinstance(cells, Iterable):
        raise TypeError(f"a column has a value for each board, so it cannot be {cells!r:.40}")
    cells = list(cells)
    # Lists of one shape need not be spelt one by one. numpy refuses any others.
    if all(type(cell) in (list, tuple, np.ndarray) for cell in cells):
        with suppress(ValueError):
            if _holds_boards(array := np.array(cells)):
                return array
    return [text_of(cell) for cell in cells]


def _holds_boards(array: NDArray[Any]) -> bool:
    is_whole = array.dtype.kind in "iu" and not np.ma.is_masked(array)
    return is_whole and array.ndim in (2, 3) and array.size > 0


def text_of(cell: Any) -> str:
    """A board, a path or a number as a file would have it."""
    if isinstance(cell, str):
        return cell
    if hasattr(cell, "__array__"):
        cell = np.asanyarray(cell).tolist()
    if isinstance(cell, list | tuple | range):
        is_nested = any(_is_a_list(item) for item in cell)
        # A missing tile must not just vanish.
        items = (text_of(item) or "None" for item in cell)
        return ("/" if is_nested else " ").join(items)
    if _is_missing(cell):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def _is_a_list(item: Any) -> bool:
    if isinstance(item, str):
        return " " in item.strip()
    return isinstance(item, list | tuple | range) or getattr(item, "ndim", 0) > 0


def _is_missing(cell: Any) -> bool:
    """None, NaN or pandas' NA. The last two do not equal themselves."""
    return cell is None or (not isinstance(cell, Mapping) and (cell == cell) is not True)
