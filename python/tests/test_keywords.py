"""Signatures, types and warnings."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tilesolve as ts

ROOT = Path(__file__).parents[2]
COMMAND_LINE_ONLY = {
    "scramble",
    "board",
    "moves",
    "output",
    "format",
    "resume",
    "unordered",
    "quiet",
    "help",
}


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (ts.solve, "solve"),
        (ts.solve_many, "solve"),
        (ts.verify, "verify"),
        (ts.compare, "compare"),
        (ts.generate, "generate"),
        (ts.dataset, "dataset"),
    ],
)
def test_every_flag_is_a_named_and_typed_keyword(program, function, name):
    shown = subprocess.run([program, name, "--help"], capture_output=True, text=True).stdout
    flags = set(re.findall(r"^ {2,6}(?:-\w, )?--([\w-]+)", shown, re.MULTILINE))
    parameters = inspect.signature(function).parameters
    keywords = {keyword.rstrip("_").replace("_", "-") for keyword in parameters}
    assert "threads" in flags
    assert flags - COMMAND_LINE_ONLY - {"force"} - keywords == set()
    for parameter in parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty


def test_mypy_accepts_the_manual_and_finds_a_misspelt_keyword(tmp_path):
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    source = "".join(it.source for it in doctest.DocTestParser().get_examples(manual))
    (tmp_path / "manual.py").write_text(f'{source}ts.solve_many(boards, algoritm="bfs")\n')
    arguments = [sys.executable, "-m", "mypy", "--strict", "manual.py"]
    said = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path).stdout
    [error] = [line for line in said.splitlines() if ": error:" in line]
    assert 'Unexpected keyword argument "algoritm"' in error


def test_a_changed_result_warns_at_the_callers_line(tmp_path):
    with pytest.warns(ts.TilesolveWarning, match="only 8 boards at depth 3") as heard:
        ts.generate("3x3", 100, depth=3, unique=True)
    assert [warning.filename for warning in heard] == [__file__]
    (tmp_path / "boards.csv").write_text("board\n123456708\n123456078\n12345678\n")
    with pytest.warns(ts.TilesolveWarning, match="leading 0"):
        ts.read(tmp_path / "boards.csv")
