"""Solves sliding-tile puzzles in bulk: arrays in, tables out.

    >>> import tilesolve
    >>> tilesolve.solve([[1, 2, 3], [0, 4, 6], [7, 5, 8]]).moves
    'rdr'
    >>> boards = tilesolve.generate("3x3", 1000, seed=1)
    >>> tilesolve.solve_many(boards)["path_length"].shape
    (1000,)

Keyword options and the names of results are those of the `tilesolve` command, with `_` for `-`.
Whatever changes a result raises a `TilesolveWarning`. The command's summaries go to the logger
"tilesolve", which is silent until logging is set up.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._api import compare, dataset, generate, read, solve, solve_many, verify
    from ._arrays import children, distance, estimate, is_solvable, step
    from ._call import TilesolveWarning
    from ._results import Result, Table
else:
    # The command starts through this package too, and should not wait for numpy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(it, __name__) for it in ("._api", "._arrays", "._call"))
        globals()[name] = next(getattr(it, name) for it in modules if hasattr(it, name))
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = [
    "Result",
    "Table",
    "TilesolveWarning",
    "children",
    "compare",
    "dataset",
    "distance",
    "estimate",
    "generate",
    "is_solvable",
    "read",
    "solve",
    "solve_many",
    "step",
    "verify",
]
__version__: str = VERSION
