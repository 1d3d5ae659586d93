"""The `tilesolve` command, which is also `python -m tilesolve`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command that the process's arguments name, and returns its exit status."""
    # The command handles Ctrl-C itself, unless it was started with that ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["tilesolve", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
