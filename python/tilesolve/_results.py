"""What the functions return, and how it prints."""

from html import escape
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: A long table prints so many rows from each end.
ROWS_AT_EACH_END = 5
WIDEST_CELL = 40
WIDEST_LINE = 100


class Result(SimpleNamespace):
    """One board's row, with each column as an attribute. A missing value is `None`.

    These are the default columns. With `columns`, it has those that were asked for. `vars(result)`
    is a dict of them.
    """

    __module__ = "tilesolve"

    row: int
    board: str
    status: str
    path_length: int | None
    moves: str | None
    nodes_expanded: int
    nodes_generated: int
    time_ns: int
    lower_bound: int | None
    algorithm: str | None
    heuristic: str | None
    goal: str
    source: str
    line: int
    error: str | None

    def __repr__(self) -> str:
        shown = {name: value for name, value in vars(self).items() if value is not None}
        # One board is always the first of its input.
        for name in ("row", "source", "line"):
            shown.pop(name, None)
        fields = (f"{name}={_shortened(repr(value), 90)}" for name, value in shown.items())
        return f"Result({', '.join(fields)})"


class Table(dict[str, NDArray[Any]]):
    """A dict from each column's name to an array, ready for pandas, polars or pyarrow.

    Numbers are `int64` or `float64`. If any is missing they are a masked array, with -1 or NaN
    under the mask. Text is an array of objects, with `None` for what is missing.
    """

    __module__ = "tilesolve"

    def _rows(self) -> int | None:
        """`None` if the columns have been changed so that they make no table."""
        lengths = {len(values) if np.ndim(values) else None for values in self.values()}
        return lengths.pop() if len(lengths) == 1 else None

    def __repr__(self) -> str:
        rows = self._rows()
        if rows is None:
            return super().__repr__()
        shown = _rows_to_show(rows)
        blocks: list[list[str]] = []
        for name, values in self.items():
            lines = _column_lines(str(name), np.asanyarray(values), shown)
            if blocks and len(blocks[-1][0]) + 2 + len(lines[0]) <= WIDEST_LINE:
                blocks[-1] = [f"{a}  {b}" for a, b in zip(blocks[-1], lines, strict=True)]
            else:
                blocks.append(lines)
        text = "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)
        return f"{text}\n[{_counted(rows)}]"

    def _repr_html_(self) -> str | None:
        """What a notebook shows."""
        rows = self._rows()
        if rows is None:
            return None

        def line(tag: str, cells: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        head = line("th", [str(name) for name in self])
        body = "\n".join(
            line("td", [_cell(values, row) for values in self.values()])
            for row in _rows_to_show(rows)
        )
        table = f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
        return f"{table}\n<p>{_counted(rows)}</p>"

    def _repr_pretty_(self, printer: Any, _is_a_cycle: bool) -> None:
        """IPython has a way of its own with every dict."""
        printer.text(repr(self))


def _counted(rows: int) -> str:
    return f"{rows:,} {'row' if rows == 1 else 'rows'}"


def _rows_to_show(rows: int) -> list[int | None]:
    """`None` stands for those that are left out."""
    if rows <= 2 * ROWS_AT_EACH_END:
        return list(range(rows))
    return [*range(ROWS_AT_EACH_END), None, *range(rows - ROWS_AT_EACH_END, rows)]


def _column_lines(name: str, values: NDArray[Any], rows: list[int | None]) -> list[str]:
    cells = [name, *(_cell(values, row) for row in rows)]
    width = max(map(len, cells))
    align = str.rjust if values.dtype.kind in "iuf" else str.ljust
    return [align(cell, width) for cell in cells]


def _cell(values: NDArray[Any], row: int | None) -> str:
    if row is None:
        return "..."
    value = values[row]
    if value is None or value is np.ma.masked:
        return "--"
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if abs(float(value)) >= 1000 else f"{value:.4g}"
    text = _shortened(str(value), WIDEST_CELL)
    return text if text.isprintable() else repr(text)


def _shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."
