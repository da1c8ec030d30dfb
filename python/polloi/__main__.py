"""The `polloi` command, as pip installs it. Unlike the native one, it runs shots' scripts."""

import signal
import sys

from ._error import Error
from ._native import native


def main() -> int:
    # Ctrl-C ends the process at once, as it does the native command. Outputs are whole or absent.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        return native.main(["polloi", *sys.argv[1:]])
    except Error as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
