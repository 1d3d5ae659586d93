"""Heuristics, be they names or functions, in the form that a call takes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: From an array of shape (n, rows, columns) to n numbers.
Model: TypeAlias = Callable[[NDArray[np.int16]], ArrayLike]
Heuristic: TypeAlias = str | Model
Heuristics: TypeAlias = Heuristic | Iterable[Heuristic] | Mapping[str, Heuristic]

DEFAULT_BATCH = 100


@dataclass
class Function:
    model: Model
    batch: int
    admissible: bool

    def estimate(self, boards: NDArray[np.int16]) -> NDArray[np.float64]:
        count = len(boards)
        answer = self.model(boards)
        values = np.ma.filled(np.ma.asarray(answer, dtype=np.float64), np.nan)
        # A network's last layer gives a column.
        if values.shape not in ((count,), (count, 1)):
            found = "None" if answer is None else f"the shape {values.shape}"
            raise ValueError(
                f"the heuristic must give a number for each board, but gave {found} for {count}"
            )
        return np.array(values, dtype=np.float64).reshape(count)


def labelled(
    heuristics: Heuristics | None, batch: int | None, admissible: bool
) -> list[tuple[str, str | Function]]:
    """Each heuristic with the name that the results give it."""
    if heuristics is None:
        named = []
    elif isinstance(heuristics, Mapping):
        named = [(str(label), heuristic) for label, heuristic in heuristics.items()]
    elif isinstance(heuristics, Iterable) and not callable(heuristics):
        each = [heuristics] if isinstance(heuristics, str) else heuristics
        named = [(_label_of(heuristic), heuristic) for heuristic in each]
    else:
        named = [(_label_of(heuristics), heuristics)]

    if (batch is not None or admissible) and not any(callable(it) for _, it in named):
        raise ValueError("batch and admissible apply only to a function as the heuristic")
    if batch is not None and (not isinstance(batch, int | np.integer) or not 0 <= batch < 2**31):
        raise ValueError(f"the batch must be a number of boards, not {batch!r}")
    size = DEFAULT_BATCH if batch is None else int(batch)

    def prepare(heuristic: Heuristic) -> str | Function:
        if isinstance(heuristic, str):
            return heuristic
        if not callable(heuristic):
            raise TypeError(f"a heuristic is a name or a function, not {heuristic!r:.40}")
        return Function(heuristic, size, bool(admissible))

    return [(label, prepare(heuristic)) for label, heuristic in named]


def _label_of(heuristic: object) -> str:
    if isinstance(heuristic, str):
        return heuristic.strip()
    return str(getattr(heuristic, "__name__", type(heuristic).__name__))
