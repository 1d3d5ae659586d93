"""Solves sliding-tile puzzles in bulk: arrays in, tables out.

    >>> import tilesolve
    >>> tilesolve.solve([[1, 2, 3], [0, 4, 6], [7, 5, 8]]).moves
    'rdr'
    >>> boards = tilesolve.generate("3x3", 1000, seed=1)
    >>> tilesolve.solve_many(boards)["path_length"].shape
    (1000,)

Keyword options and the names of results are those of the `tilesolve` command, with `_` for `-`.
Its summaries and warnings go to the logger "tilesolve", which is silent until logging is set up.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._api import Result, Table, compare, generate, read, solve, solve_many, verify
else:
    # The command starts through this package too, and should not wait for numpy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("._api", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = ["Result", "Table", "compare", "generate", "read", "solve", "solve_many", "verify"]
__version__: str = VERSION
