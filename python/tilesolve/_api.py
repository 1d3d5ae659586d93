"""The functions that return tables or draw boards. Each runs the operation of its command.

A signature is the only list of a function's keywords. They go on by name, through `locals()`, to
`python/src/options.rs`.
"""

import os
from collections.abc import Iterable
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import distance
from ._call import call, call_for_tables, is_exact, names_in, without
from ._heuristics import Heuristic, Heuristics, labelled
from ._input import Board, Boards, Exclusions, Input, input_of, text_of
from ._keywords import Column, Count, Depths, Names, Path, Size, Time
from ._progress import Progress
from ._results import Result, Table


def solve(
    board: Board,
    *,
    goal: Board | None = None,
    algorithm: str | None = None,
    heuristic: Heuristic | None = None,
    cost: str | None = None,
    tie_break: str | None = None,
    no_reopen: bool = False,
    optimal: bool = False,
    weight: float | None = None,
    beam_width: Count | None = None,
    improve: Time | None = None,
    move_order: str | None = None,
    batch: int | None = None,
    admissible: bool = False,
    columns: Names | None = None,
    notation: str | None = None,
    each_state: bool = False,
    solutions: Count | Literal["all"] | None = None,
    trace: Path | None = None,
    shard: str | None = None,
    force: bool = False,
    max_nodes: Count | None = None,
    timeout: Time | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    size: Size | None = None,
    input_format: str | None = None,
    board_column: Column | None = None,
    goal_column: Column | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    no_header: bool = False,
    pairs: bool = False,
    positions: bool | None = None,
    no_positions: bool = False,
    blank: str | int | None = None,
    pattern: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    progress: Progress = False,
) -> Result:
    """Solves one board.

        >>> solve([[8, 6, 7], [2, 5, 4], [3, 0, 1]]).path_length
        31

    Args:
        board: Text such as "1 2 3/4 5 6/7 0 8", a flat or nested list, or an array. 0 is the blank.
        columns: The attributes of the result.

    The other keywords are those of `solve_many`.

    Raises:
        ValueError: The board or an option is wrong. An unsolvable board is no error: see `status`.
    """
    options = without(locals(), "board", "columns")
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
    goal: Board | None = None,
    algorithm: str | None = None,
    heuristic: Heuristic | None = None,
    cost: str | None = None,
    tie_break: str | None = None,
    no_reopen: bool = False,
    optimal: bool = False,
    weight: float | None = None,
    beam_width: Count | None = None,
    improve: Time | None = None,
    move_order: str | None = None,
    batch: int | None = None,
    admissible: bool = False,
    columns: Names | None = None,
    notation: str | None = None,
    each_state: bool = False,
    solutions: Count | Literal["all"] | None = None,
    trace: Path | None = None,
    shard: str | None = None,
    force: bool = False,
    max_nodes: Count | None = None,
    timeout: Time | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    size: Size | None = None,
    input_format: str | None = None,
    board_column: Column | None = None,
    goal_column: Column | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    no_header: bool = False,
    pairs: bool = False,
    positions: bool | None = None,
    no_positions: bool = False,
    blank: str | int | None = None,
    pattern: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    progress: Progress = False,
) -> Table:
    """Solves boards on every core, and returns a row for each. A bad board is an "invalid" row.

        >>> solve_many(["1 2 3/4 5 6/7 0 8", "2 1 3/4 5 6/7 8 0"])["path_length"].tolist()
        [1, None]

    Args:
        boards: An array of shape (n, rows, columns) or (n, cells); any iterable of boards; a dict
            of columns or a pandas, polars or pyarrow frame; or a `pathlib.Path`.
        heuristic: A name, or a function from an `int16` array of shape (n, rows, columns) to n
            numbers. A function guides "astar", "greedy" or "beam". It is called on this thread,
            with the boards of many searches at once, and its exceptions end the call.
        batch: How many boards a search expands between two calls of the function. The default is
            100. More gives larger arrays, and as a rule shorter paths for more nodes.
        admissible: Whether the function never overestimates. Only then do "optimal" and
            `lower_bound` rest on its values.
        progress: `True` for a bar on standard error, or a function of (done, total).

    The other keywords are the options of `tilesolve solve`.

    Raises:
        ValueError: An option is wrong, or the function gave NaN or not one number for each board.
    """
    options = without(locals(), "boards", "heuristic", "batch", "admissible")
    heuristics = labelled(None if heuristic is None else [heuristic], batch, admissible)
    return call("solve", input_of(boards), options, heuristics)


@overload
def generate(
    size: Size | None = None,
    count: Count | None = None,
    *,
    return_depths: Literal[False] = False,
    goal: Board | None = None,
    seed: int | None = None,
    depth: Depths | None = None,
    walk: Count | None = None,
    all: bool = False,
    unsolvable: float | None = None,
    unique: bool = False,
    exclude: Exclusions | None = None,
    mirrors: bool = False,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    progress: Progress = False,
) -> NDArray[np.int16]: ...
@overload
def generate(
    size: Size | None = None,
    count: Count | None = None,
    *,
    return_depths: Literal[True],
    goal: Board | None = None,
    seed: int | None = None,
    depth: Depths | None = None,
    walk: Count | None = None,
    all: bool = False,
    unsolvable: float | None = None,
    unique: bool = False,
    exclude: Exclusions | None = None,
    mirrors: bool = False,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    progress: Progress = False,
) -> tuple[NDArray[np.int16], NDArray[np.int64]]: ...
def generate(
    size: Size | None = None,
    count: Count | None = None,
    *,
    return_depths: bool = False,
    goal: Board | None = None,
    seed: int | None = None,
    depth: Depths | None = None,
    walk: Count | None = None,
    all: bool = False,
    unsolvable: float | None = None,
    unique: bool = False,
    exclude: Exclusions | None = None,
    mirrors: bool = False,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    progress: Progress = False,
) -> NDArray[np.int16] | tuple[NDArray[np.int16], NDArray[np.int64]]:
    """Draws boards, as an array of shape (count, rows, columns). A seed gives the command's boards.

        >>> generate("4x4", 50, seed=1)[0, 0].tolist()
        [3, 8, 2, 7]
        >>> boards, depths = generate("3x3", 2, depth=[4, 8], return_depths=True)
        >>> depths.tolist()
        [4, 4, 8, 8]

    Args:
        size: Rows by columns, as "4x4" or (4, 4). The default is the goal's, else 3x3.
        count: How many boards, at each depth. The default is 1. To find fewer is a warning.
        return_depths: Whether to return each board's shortest length too, or -1 for no path.
            Without `depth`, that takes a search.
        seed: The default is a new one, which is logged.
        depth: A depth, several such as `range(1, 31)`, or text such as "1-30".
        exclude: Boards in any form that `solve_many` takes, a path, or a list or dict of those.
        progress: As for `solve_many`.

    The other keywords are the options of `tilesolve generate`.
    """
    table = call("generate", Input(), without(locals(), "return_depths"))
    boards = table["grid"]
    if not return_depths:
        return boards
    if "depth" in table:
        return boards, np.asarray(table["depth"])
    return boards, distance(
        boards, goal=goal, memory=memory, threads=threads, cache_dir=cache_dir, progress=progress
    )


def dataset(
    size: Size | None = None,
    count: Count | None = None,
    *,
    goal: Board | None = None,
    seed: int | None = None,
    depth: Depths | None = None,
    split: str | Iterable[float] | None = None,
    exclude: Exclusions | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    progress: Progress = False,
) -> dict[str, Table]:
    """Draws labelled boards, and splits them so that no board or mirror image appears twice.

        >>> sets = dataset("3x3", 50, depth="11-20", seed=1)
        >>> {name: len(table["board"]) for name, table in sets.items()}
        {'train': 400, 'validation': 50, 'test': 50}

    Args:
        count: How many boards at each depth, in the three sets together. The default is 1,000.
        depth: As for `generate`. Without it the boards are uniform.
        split: The percentages of the three sets, at each depth. The default is (80, 10, 10).

    The other keywords are those of `generate`.

    Returns:
        The tables "train", "validation" and "test", with the rows that `tilesolve dataset` writes.
        `np.stack(table["tiles"])` makes one array of the boards, and so it does of "best_mask".
    """
    tables = call_for_tables("dataset", Input(), without(locals()))
    return dict(zip(("train", "validation", "test"), tables, strict=True))


def read(
    path: Path,
    *,
    goal: Board | None = None,
    size: Size | None = None,
    input_format: str | None = None,
    board_column: Column | None = None,
    goal_column: Column | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    no_header: bool = False,
    pairs: bool = False,
    positions: bool | None = None,
    no_positions: bool = False,
    blank: str | int | None = None,
    pattern: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Table:
    """Reads the boards of a file or a folder, in any layout that the command reads.

    Args:
        path: The file or folder.

    The keywords are the input options of `tilesolve solve`.

    Returns:
        "board" as text, and the file's own columns. If any board has a goal, there is "goal" too.
        If any record is bad, its board is `None`, and "error" says where and why.

    Raises:
        OSError: The file cannot be opened.
        ValueError: Its layout is not clear, or it cannot be read to its end.
    """
    options = without(locals(), "path")
    table = call("read", Input(paths=[os.fsdecode(path)]), options)
    unused = [name for name in ("goal", "error") if all(cell is None for cell in table[name])]
    # A file's column of such a name had to make way.
    freed = {f"input_{name}": name for name in unused}
    return Table({freed.get(name, name): it for name, it in table.items() if name not in unused})


def verify(
    boards: Boards,
    answers: ArrayLike | Iterable[Any] | None = None,
    *,
    goal: Board | None = None,
    moves_column: Column | None = None,
    length_column: Column | None = None,
    notation: str | None = None,
    extract: str | None = None,
    key: Path | None = None,
    on: Column | None = None,
    cost: str | None = None,
    known: Column | None = None,
    optimal: bool = False,
    columns: Names | None = None,
    each_state: bool = False,
    by: Names | None = None,
    max_nodes: Count | None = None,
    timeout: Time | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    size: Size | None = None,
    input_format: str | None = None,
    board_column: Column | None = None,
    goal_column: Column | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    no_header: bool = False,
    pairs: bool = False,
    positions: bool | None = None,
    no_positions: bool = False,
    blank: str | int | None = None,
    pattern: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    progress: Progress = False,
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
        key: The path of a file of boards. The first argument then holds the answers: a list, a
            frame, or the path of a file or a folder.

    The other keywords are the options of `tilesolve verify`.
    """
    options = without(locals(), "boards", "answers")
    has_key = key is not None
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
    return call("verify", given, options)


def compare(
    boards: Boards,
    heuristics: Heuristics | None = None,
    *,
    goal: Board | None = None,
    heuristic: Names | None = None,
    algorithms: Names | None = None,
    algorithm: Names | None = None,
    weight: float | str | Iterable[float] | None = None,
    beam_width: Count | Iterable[int] | None = None,
    tie_break: Names | None = None,
    no_reopen: bool = False,
    cost: str | None = None,
    move_order: str | None = None,
    batch: int | None = None,
    admissible: bool = False,
    no_search: bool = False,
    estimates: Names | None = None,
    known: Column | None = None,
    optimal: bool = False,
    columns: Names | None = None,
    by_depth: bool = False,
    by: Names | None = None,
    wide: bool = False,
    plot: Path | Iterable[Path] | None = None,
    plot_kind: Names | None = None,
    rename: Names | None = None,
    no_footer: bool = False,
    report: Path | None = None,
    rows: Path | None = None,
    from_: Path | None = None,
    force: bool = False,
    max_nodes: Count | None = None,
    timeout: Time | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    size: Size | None = None,
    input_format: str | None = None,
    board_column: Column | None = None,
    goal_column: Column | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    no_header: bool = False,
    pairs: bool = False,
    positions: bool | None = None,
    no_positions: bool = False,
    blank: str | int | None = None,
    pattern: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    progress: Progress = False,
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

    The other keywords are the options of `tilesolve compare`.
    """
    options = without(locals(), "boards", "heuristics", "batch", "admissible")
    named = labelled(heuristics, batch, admissible)
    return call("compare", input_of(boards), options, named)


def _listed(answers: Any) -> list[Any]:
    if isinstance(answers, str | bytes):
        raise TypeError("give a list of answers, one for each board")
    return list(np.asanyarray(answers).tolist() if hasattr(answers, "__array__") else answers)


def _is_a_number(answer: Any) -> bool:
    return isinstance(answer, int | float | np.number) and not np.isnan(float(answer))


def _is_a_path(answer: Any) -> bool:
    return isinstance(answer, Iterable) and text_of(answer) != "unsolvable"
