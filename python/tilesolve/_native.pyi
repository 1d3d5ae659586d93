from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import Request
from ._input import Column

VERSION: str

def run(
    request: Request, columns: list[tuple[str, Column]]
) -> list[tuple[str, bool, NDArray[Any], NDArray[np.bool_] | None]]: ...
def main(arguments: list[str]) -> int: ...
