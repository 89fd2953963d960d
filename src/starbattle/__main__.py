"""The start of the command. It hears Ctrl-C before anything that is slow to import is loaded."""

import gc
import os
import signal
import sys


def start() -> None:
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    gc.set_threshold(200_000)  # Most of a short run's objects are those of its libraries.
    try:
        from starbattle.cli.main import main

        main()
    except (KeyboardInterrupt, Exception):
        # A compiled library that is being imported turns the interrupt into an error of its own.
        if not pressed:
            raise
        print("interrupted", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    finally:
        gc.freeze()  # Python would take a tenth of a second to collect them as it exits.


if __name__ == "__main__":
    start()
