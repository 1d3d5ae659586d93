"""Boards and answers in all the forms that Python has for them, as columns of a call.

Nothing is checked here but the form. What is wrong with a board is for the reader to say.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Columns(Protocol):
    """A dict of columns, or a data frame of pandas, polars or pyarrow."""

    def __getitem__(self, name: Any, /) -> Any: ...


Board: TypeAlias = str | ArrayLike
Boards: TypeAlias = ArrayLike | Iterable[Board] | Columns | os.PathLike[str]
#: Boards, a path, or a list or a dict of those.
Exclusions: TypeAlias = Boards | Iterable[Boards]
#: An array of integers, an array with a board for each index of its first axis, or texts.
NativeColumn: TypeAlias = NDArray[Any] | list[str | None]


@dataclass
class Input:
    """Either columns or files."""

    columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    paths: list[str] = field(default_factory=list)


def input_of(boards: Boards) -> Input:
    if isinstance(boards, os.PathLike):
        return Input(paths=[os.fsdecode(boards)])
    if isinstance(boards, str | bytes):
        raise TypeError("give a list of boards, or a pathlib.Path; solve() takes one board")
    if (columns := _columns_of(boards)) is not None:
        return Input({str(name): array_of(values) for name, values in columns})
    array = array_of(boards)
    if _are_numbers(array):
        raise TypeError("give a list of boards, not of numbers; solve() takes one board")
    return Input({"board": array})


def exclusions_of(given: Any) -> list[Input]:
    """The inputs that `exclude` names. Those with no boards are left out."""
    if isinstance(given, str | os.PathLike):
        return [Input(paths=[os.fsdecode(given)])]
    is_a_table = hasattr(given, "__array__") or _columns_of(given) is not None
    if isinstance(given, Iterable) and not is_a_table:
        given = list(given)
    parts = list(given.values()) if isinstance(given, Mapping) else given
    if isinstance(parts, list) and all(map(_is_an_input, parts)):
        return [each for part in parts for each in exclusions_of(part)]
    found = input_of(given)
    return [found] if any(map(len, found.columns.values())) else []


def _is_an_input(item: Any) -> bool:
    """Whether an item of `exclude` is a path, a table or an array of boards, and not one board."""
    if isinstance(item, str):
        return not re.fullmatch(r"[\d\s/,]+", item) or os.path.exists(item)
    is_an_array = getattr(item, "ndim", 0) == 3
    return is_an_array or isinstance(item, os.PathLike) or _columns_of(item) is not None


def _columns_of(frame: Any) -> Iterable[tuple[Any, Any]] | None:
    """The names and the values of a dict or a data frame. `None` for anything else."""
    if isinstance(frame, Mapping):
        return frame.items()
    # pyarrow has the first, and pandas and polars the second.
    names = getattr(frame, "column_names", None) or getattr(frame, "columns", None)
    if names is None:
        return None
    if hasattr(frame, "reset_index") and list(frame.index.names) != [None]:
        frame = frame.reset_index()
        names = frame.columns
    return [(name, frame[name]) for name in names]


def array_of(values: Any) -> NDArray[Any]:
    """A column as an array that holds each value unchanged."""
    if isinstance(values, np.ndarray):
        return values
    if isinstance(values, str | bytes) or not (
        isinstance(values, Iterable) or hasattr(values, "__array__")
    ):
        raise TypeError(f"a column has a value for each board, so it cannot be {values!r:.40}")
    if hasattr(values, "__array__"):
        array = np.asarray(values)
        # On its way to numpy, a column of integers with gaps becomes floats.
        may_be_rounded = array.dtype.kind == "f" and np.isnan(array).any()
        if array.ndim != 1 or not (may_be_rounded or array.dtype.kind == "O"):
            return array
        as_a_list = getattr(values, "to_pylist", None) or getattr(values, "to_list", array.tolist)
        values = as_a_list()
    cells = list(values)
    # Lists of one shape need not be spelt one by one. numpy refuses any others.
    if all(type(cell) in (list, tuple, np.ndarray) for cell in cells):
        with suppress(ValueError):
            if _holds_boards(array := np.array(cells)):
                return array
    return narrowest([None if _is_missing(cell) else cell for cell in cells])


def narrowest(cells: list[Any]) -> NDArray[Any]:
    """An array of integers, floats or truth values if all the cells are such, else of objects."""
    types = set(map(type, cells)) - {type(None)}
    if types in ({int}, {float}) or (types == {bool} and None not in cells):
        [kind] = types
        filler = np.nan if kind is float else -1
        with suppress(OverflowError):
            dtype = np.int64 if kind is int else kind
            filled = [filler if cell is None else cell for cell in cells]
            array: NDArray[Any] = np.array(filled, dtype)
            missing = [cell is None for cell in cells]
            return np.ma.MaskedArray(array, missing) if any(missing) else array
    return np.fromiter(cells, object, len(cells))


def native_columns(given: Input) -> list[tuple[str, NativeColumn]]:
    return [(name, _native_column(values)) for name, values in given.columns.items()]


def _native_column(array: NDArray[Any]) -> NativeColumn:
    """What the native module reads of a column."""
    if array.ndim == 0:
        raise TypeError(f"a column has a value for each board, so it cannot be {array!r:.40}")
    is_flat = array.ndim == 1 and not np.ma.is_masked(array)
    if _holds_boards(array) or (is_flat and array.dtype.kind == "i"):
        return np.require(array, array.dtype.newbyteorder("="), ["C", "A", "E"])
    return [text_of(cell) or None for cell in array.tolist()]


def _are_numbers(array: NDArray[Any]) -> bool:
    """Whether these are the tiles of one board, and not boards as numbers such as 123456708."""
    is_whole = array.ndim == 1 and array.size > 0 and array.dtype.kind in "iu"
    return is_whole and bool(((array >= 0) & (array <= len(array))).all())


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
    if cell is None or isinstance(cell, str | Mapping) or _is_a_list(cell):
        return cell is None
    is_itself = cell == cell
    return not (isinstance(is_itself, bool | np.bool_) and is_itself)
