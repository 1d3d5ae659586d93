"""The public functions. Each is one call of the operation that its command runs too."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._call import call, is_exact, names_in
from ._heuristics import Heuristic, Heuristics, labelled
from ._input import Board, Boards, Input, input_of, text_of
from ._progress import Progress
from ._results import Result, Table

__all__ = ["Result", "Table", "compare", "generate", "read", "solve", "solve_many", "verify"]


def solve(board: Board, *, columns: str | Sequence[str] | None = None, **options: Any) -> Result:
    """Solves one board.

        >>> solve([[8, 6, 7], [2, 5, 4], [3, 0, 1]]).path_length
        31

    Args:
        board: Text such as "1 2 3/4 5 6/7 0 8", a flat or nested list, or an array. 0 is the blank.
        columns: The attributes of the result.
        **options: As for `solve_many`.

    Raises:
        ValueError: The board or an option is wrong. An unsolvable board is no error: see `status`.
    """
    names = names_in(columns)
    words = [name.strip().lower() for name in names]
    # Only these tell of a bad board.
    added = [name for name in ("status", "error") if is_exact(names) and name not in words]
    asked = None if columns is None else names + added
    table = solve_many([text_of(board)], columns=asked, **options)
    if any(len(values) != 1 for values in table.values()):
        raise ValueError("these options do not give one row for a board; use solve_many")
    row = {name: values.tolist()[0] for name, values in table.items()}
    by_word = {name.lower(): value for name, value in row.items()}
    if by_word["status"] == "invalid":
        raise ValueError(by_word["error"])
    return Result(**{name: value for name, value in row.items() if name not in added})


def solve_many(
    boards: Boards,
    *,
    heuristic: Heuristic | None = None,
    batch: int | None = None,
    admissible: bool = False,
    progress: Progress = False,
    **options: Any,
) -> Table:
    """Solves boards on every core, and returns a row for each. A bad board is an "invalid" row.

        >>> solve_many(["1 2 3/4 5 6/7 0 8", "2 1 3/4 5 6/7 8 0"])["path_length"].tolist()
        [1, None]

    Args:
        boards: An array of shape (n, rows, columns) or (n, cells); any iterable of boards; a dict
            of columns or a pandas, polars or pyarrow frame; or a `pathlib.Path`.
        heuristic: A name, or a function from an `int16` array of shape (n, rows, columns) to n
            numbers. A function guides a weighted A*. It is called on this thread, with the boards
            of many searches at once, and its exceptions end the call.
        batch: How many boards a search expands between two calls of the function. The default is
            100. More gives larger arrays, and as a rule shorter paths for more nodes.
        admissible: Whether the function never overestimates. Only then do "optimal" and
            `lower_bound` rest on its values.
        progress: `True` for a bar on standard error, or a function of (done, total).
        **options: Those of `tilesolve solve`, such as `algorithm`, `goal`, `weight`, `timeout`
            (seconds, or "2m"), `max_nodes`, `threads`, `memory`, `notation` and `columns`.

    Raises:
        TypeError: There is no such option.
        ValueError: An option is wrong, or the function gave NaN or not one number for each board.
    """
    heuristics = labelled(None if heuristic is None else [heuristic], batch, admissible)
    return call("solve", input_of(boards), options, heuristics, progress)


def generate(
    size: str | Sequence[int] | None = None,
    count: int | None = None,
    *,
    seed: int | None = None,
    progress: Progress = False,
    **options: Any,
) -> NDArray[np.int16]:
    """Draws boards, as an array of shape (count, rows, columns). A seed gives the command's boards.

        >>> generate("4x4", 50, seed=1)[0, 0].tolist()
        [3, 8, 2, 7]

    Args:
        size: Rows by columns, as "4x4" or (4, 4). The default is the goal's, else 3x3.
        count: How many boards. The default is 1.
        seed: The default is a new one, which is logged.
        progress: As for `solve_many`.
        **options: Those of `tilesolve generate`, such as `goal`, `walk`, `depth` and `all`.
    """
    options = {"size": size, "count": count, "seed": seed, **options}
    return call("generate", Input(), options, progress=progress)["grid"]


def read(path: str | os.PathLike[str], **options: Any) -> Table:
    """Reads the boards of a file or a folder, in any layout that the command reads.

    Args:
        path: The file or folder.
        **options: The input options of `tilesolve solve`, such as `size` and `board_column`.

    Returns:
        "board" as text, and the file's own columns. If any board has a goal, there is "goal" too.
        If any record is bad, its board is `None`, and "error" says where and why.

    Raises:
        OSError: The file cannot be opened.
        ValueError: Its layout is not clear, or it cannot be read to its end.
    """
    table = call("read", Input(paths=[os.fsdecode(path)]), options)
    unused = [name for name in ("goal", "error") if all(cell is None for cell in table[name])]
    # A file's column of such a name had to make way.
    freed = {f"input_{name}": name for name in unused}
    return Table({freed.get(name, name): it for name, it in table.items() if name not in unused})


def verify(
    boards: Boards,
    answers: ArrayLike | Iterable[Any] | None = None,
    *,
    progress: Progress = False,
    **options: Any,
) -> Table:
    """Grades an answer for each board.

        >>> verify(["1 2 3/4 5 6/7 0 8"] * 3, ["r", "lrr", "u"])["verdict"].tolist()
        ['optimal', 'correct', 'wrong']

    Args:
        boards: As for `solve_many`.
        answers: Paths, as text or as lists of moves; or numbers, which claim the shortest lengths.
            "unsolvable" or -1 claims that there is no path. Leave it out if `boards` has a column
            "moves", or the one that `moves_column` or `length_column` names.
        progress: As for `solve_many`.
        **options: Those of `tilesolve verify`, such as `extract`, `notation`, `goal` and `by`.
            With `key`, which is the path of a file of boards, the first argument holds the
            answers: a list, a frame, or the path of a file or a folder.
    """
    has_key = options.get("key") is not None
    if has_key and answers is not None:
        raise TypeError("the key has the boards, so give only the answers")
    if has_key and isinstance(boards, list | tuple | np.ndarray):
        given, answers = Input(), boards
    else:
        given = input_of(boards)
    if answers is not None:
        if given.paths:
            raise TypeError("a file's answers are among its columns; give moves_column")
        cells = _listed(answers)
        are_lengths = any(map(_is_a_number, cells)) and not any(map(_is_a_path, cells))
        kind = "length" if are_lengths else "moves"
        given.columns[kind] = np.fromiter(cells, object, len(cells))
        options = {**options, f"{kind}_column": kind}
    return call("verify", given, options, progress=progress)


def compare(
    boards: Boards,
    heuristics: Heuristics | None = None,
    *,
    batch: int | None = None,
    admissible: bool = False,
    progress: Progress = False,
    **options: Any,
) -> Table:
    """Runs several methods on the same boards, and returns a row of figures for each.

        >>> boards = generate("3x3", 20, seed=1)
        >>> compare(boards, ["misplaced", "manhattan"])["heuristic"].tolist()
        ['misplaced', 'manhattan']

    Args:
        boards: As for `solve_many`.
        heuristics: A list of names and functions, or a dict from what to call each. Beside a
            function, the default algorithm for all is "astar". The default is a useful set.
        batch: As for `solve_many`, for every function.
        admissible: As for `solve_many`, for every function.
        progress: As for `solve_many`.
        **options: Those of `tilesolve compare`, such as `algorithms`, `weight` and `by_depth`.
    """
    named = labelled(heuristics, batch, admissible)
    return call("compare", input_of(boards), options, named, progress)


def _listed(answers: Any) -> list[Any]:
    if isinstance(answers, str | bytes):
        raise TypeError("give a list of answers, one for each board")
    return list(np.asanyarray(answers).tolist() if hasattr(answers, "__array__") else answers)


def _is_a_number(answer: Any) -> bool:
    return isinstance(answer, int | float | np.number) and not np.isnan(float(answer))


def _is_a_path(answer: Any) -> bool:
    return isinstance(answer, Iterable) and text_of(answer) != "unsolvable"
