"""The types of the keywords that several functions share. Text is the command line's spelling."""

import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TypeAlias

#: "4x5", (4, 5), or 4 for a square.
Size: TypeAlias = str | int | Sequence[int]
#: A whole number, which may be written 1e6.
Count: TypeAlias = int | float | str
#: Seconds, or text such as "2m".
Time: TypeAlias = float | timedelta | str
Path: TypeAlias = str | os.PathLike[str]
#: A column's name, or its number from 1.
Column: TypeAlias = str | int
#: A list, or text with commas between the names.
Names: TypeAlias = str | Sequence[str]
#: 20, range(1, 31), or text such as "1-30".
Depths: TypeAlias = int | str | Iterable[int]
