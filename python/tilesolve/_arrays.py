"""What a training loop asks of an array of boards.

`boards` has the shape (n, rows, columns) or (n, cells), and any type of integer. Flat boards are
square unless `size` or `goal` says otherwise. A bad board raises `ValueError` with its row.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import listening, without
from ._input import Board, text_of
from ._keywords import Count, Path, Size, Time
from ._progress import Progress

Moves: TypeAlias = ArrayLike | Sequence[str]

LETTERS = "udlr"
NO_MOVE = len(LETTERS)
#: The move of each character. The last entry serves all that lie beyond ASCII.
MOVE_OF = np.array(
    [f"{LETTERS}{chr(it).lower()}".index(chr(it).lower()) for it in range(128)], "u1"
)


def children(
    boards: ArrayLike, *, size: Size | None = None
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The boards after the blank goes up, down, left and right, and which of those moves are legal.

        >>> after, legal = children([[[1, 2], [3, 0]]])
        >>> after[0, 0].tolist(), legal.tolist()
        ([[1, 0], [3, 2]], [[True, False, True, False]])

    Returns:
        An array of shape (n, 4, rows, columns) in the type of `boards`, in which an illegal move
        leaves its board as it is, and truth values of shape (n, 4).
    """
    grids = _grids(_integers(boards), size)
    after = np.empty((len(grids), 4, *grids.shape[1:]), grids.dtype)
    legal = np.zeros((len(grids), 4), np.bool_)
    _native.children(grids, after, legal)
    return after, legal


def step(boards: ArrayLike, moves: Moves, *, size: Size | None = None) -> NDArray[Any]:
    """The boards after one move each, in the shape and the type of `boards`.

        >>> step([[1, 2, 3, 0]] * 3, ["u", "l", "r"]).tolist()
        [[1, 0, 3, 2], [1, 2, 0, 3], [1, 2, 3, 0]]

    Args:
        moves: A move of the blank for each board, or one for all: 0 to 3, or "u", "d", "l" and "r".
            An illegal move leaves its board as it is.
    """
    given = _integers(boards)
    grids = _grids(given, size)
    after = np.empty_like(grids)
    _native.step(grids, _numbers_of(moves, len(grids)), after)
    return after.reshape(given.shape)


def is_solvable(
    boards: ArrayLike, *, goal: Board | None = None, size: Size | None = None
) -> NDArray[np.bool_]:
    """Whether each board can reach the goal.

    >>> is_solvable([[1, 2, 0, 3], [2, 1, 0, 3]]).tolist()
    [True, False]
    """
    keywords = {"goal": None if goal is None else text_of(goal)}
    grids = _grids(_integers(boards), size, keywords["goal"])
    solvable = np.zeros(len(grids), np.bool_)
    _native.is_solvable(grids, keywords, solvable)
    return solvable


def estimate(
    boards: ArrayLike,
    heuristic: str,
    *,
    goal: Board | None = None,
    size: Size | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    progress: Progress = False,
) -> NDArray[np.int64]:
    """The values of a built-in heuristic, with no search.

        >>> estimate([[[8, 6, 7], [2, 5, 4], [3, 0, 1]]], "manhattan").tolist()
        [21]

    Args:
        heuristic: A name that `solve` takes. A pattern database gives an unsolvable board -1.
        threads: For building tables. The values are worked out on one core.
    """
    if not isinstance(heuristic, str):
        raise TypeError(f'the heuristic must be a name such as "manhattan", not {heuristic!r:.40}')
    return _measure(boards, without(locals(), "boards"))


def distance(
    boards: ArrayLike,
    *,
    goal: Board | None = None,
    size: Size | None = None,
    max_nodes: Count | None = None,
    timeout: Time | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    progress: Progress = False,
) -> NDArray[np.int64]:
    """The length of each board's shortest path, and -1 if it has none.

        >>> distance([[8, 6, 7, 2, 5, 4, 3, 0, 1], [2, 1, 3, 4, 5, 6, 7, 8, 0]]).tolist()
        [31, -1]

    Every length is proven, which beyond 16 cells can take hours. A board that meets `max_nodes`,
    `timeout` or `memory` raises `ValueError`.
    """
    return _measure(boards, without(locals(), "boards"))


def _measure(boards: ArrayLike, keywords: dict[str, Any]) -> NDArray[np.int64]:
    if "goal" in keywords:
        keywords["goal"] = text_of(keywords["goal"])
    grids = _grids(_integers(boards), keywords.pop("size", None), keywords.get("goal"))
    values = np.empty(len(grids), np.int64)
    with listening(keywords.pop("progress", False)) as listener:
        _native.measure(grids, keywords, values, listener)
    return values


def _fault(what: str, row: int, why: str) -> ValueError:
    return ValueError(f"row {row} of the {what}, counting from 0: {why}")


def _refuse_any(is_bad: NDArray[np.bool_], values: NDArray[Any], what: str, why: str) -> None:
    if is_bad.any():
        place = tuple(np.argwhere(is_bad)[0])
        [value] = values[is_bad][:1].tolist()
        raise _fault(what, int(place[0]), f"{value!r} {why}")


def _integers(boards: Any) -> NDArray[Any]:
    """An array that the native module can read. It is a copy only if it has to be."""
    try:
        array = np.asanyarray(boards)
        # A frame's column holds a list for each board.
        array = np.array(array.tolist()) if array.dtype.kind == "O" else array
    except ValueError:
        shapes = [np.array(board, object).shape for board in boards]
        row = next((row for row, shape in enumerate(shapes) if shape != shapes[0]), 0)
        raise _fault("boards", row, "the boards must all have one shape") from None
    if array.dtype.kind not in "iufO":
        raise TypeError(f"the boards must be an array of integers, not {array!r:.40}")
    if array.ndim not in (2, 3):
        raise ValueError(
            "the boards must have the shape (n, rows, columns) or (n, cells), "
            f"not {array.shape}; for one board give [board]"
        )
    if np.ma.is_masked(array):
        _refuse_any(np.ma.getmaskarray(array), array, "boards", "is not a tile")
    if array.dtype.kind in "fO":
        is_tile = np.isin(array, np.arange(math.prod(array.shape[1:])))
        _refuse_any(~is_tile, array, "boards", "is not a tile")
        array = array.astype(np.int64)
    return np.require(array, array.dtype.newbyteorder("="), ["C", "A", "E"])


def _grids(boards: NDArray[Any], size: Size | None, goal: str | None = None) -> NDArray[Any]:
    """The boards in the shape (n, rows, columns)."""
    found = boards.shape[1:]
    if len(found) == 2 and size is None:
        return boards
    is_square = boards.shape == found * 2 and boards.size > 1
    if is_square and np.array_equal(np.sort(boards, axis=None), np.arange(boards.size)):
        raise ValueError("this is one board, so give [board]")
    stated = _native.shape_of({"size": size, "goal": goal})
    rows, columns = stated or [math.isqrt(found[0])] * 2
    if found in ((rows, columns), (rows * columns,)):
        return boards.reshape(len(boards), rows, columns)
    if stated:
        raise ValueError(f"an array of shape {boards.shape} does not hold {rows}x{columns} boards")
    raise ValueError(
        f"boards of {found[0]} cells are not square; give size=, or for one board give [board]"
    )


def _numbers_of(moves: Any, count: int) -> NDArray[np.uint8]:
    given = np.asarray(list(moves) if isinstance(moves, str) and len(moves) != 1 else moves)
    given = np.array(given.tolist()) if given.dtype.kind == "O" else given
    if given.shape not in ((), (count,), (count, 1)):
        raise ValueError(f"there are {count} boards, but the moves have the shape {given.shape}")
    flat = given.reshape(-1)
    if flat.dtype.kind in "US":
        letters = flat.astype("U1")
        numbers = MOVE_OF.take(letters.view(np.uint32), mode="clip")
        if flat.dtype != letters.dtype:
            numbers[letters != flat.astype(str)] = NO_MOVE
    elif flat.dtype.kind in "iu" and flat.size and 0 <= np.bitwise_or.reduce(flat) < NO_MOVE:
        numbers = flat.astype(np.uint8)
    else:
        is_move = np.isin(flat, range(NO_MOVE)) & (flat.dtype.kind != "b")
        numbers = np.where(is_move, flat, NO_MOVE).astype(np.uint8)
    _refuse_any(numbers == NO_MOVE, flat, "moves", "is not a move; give 0 to 3, or u, d, l or r")
    return numbers if given.ndim else numbers.repeat(count)
