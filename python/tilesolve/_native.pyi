from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import Request

VERSION: str

def run(request: Request) -> list[tuple[str, str, Any, NDArray[np.bool_] | None]]: ...
def main(arguments: list[str]) -> int: ...
