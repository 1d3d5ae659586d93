import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TILESOLVE_CACHE_DIR", str(tmp_path_factory.mktemp("tables")))
        yield


@pytest.fixture(scope="session")
def program():
    """The command that the wheel installs."""
    return Path(sys.executable).with_name("tilesolve")


@pytest.fixture
def command(program):
    """Runs it, and gives its CSV by column."""

    def run(*arguments):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        header, *rows = csv.reader(io.StringIO(done.stdout))
        return {name: [row[index] for row in rows] for index, name in enumerate(header)}

    return run
