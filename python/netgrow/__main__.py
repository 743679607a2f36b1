"""The netgrow command."""

import os
import sys
import tempfile

from . import _native
from ._calls import PROGRAM


def main() -> None:
    # Without this variable, as on most compute nodes, Mesa prints a harmless "error:" line.
    os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())
    sys.exit(_native.command_line(["netgrow", *sys.argv[1:]], PROGRAM))


if __name__ == "__main__":
    main()
