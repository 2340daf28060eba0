import gc
import signal
import sys

from lafz.common.signals import KILLED_BY, exit_on_signals, unwind_on_signals


def main() -> None:
    exit_on_signals()  # the imports take a second, in which a signal may come
    # What the imports make lives until the end, so to search it for garbage only wastes time.
    gc.disable()
    from lafz.cli import run

    gc.freeze()
    gc.enable()
    unwind_on_signals()
    try:
        run()
    except KeyboardInterrupt:
        sys.exit(KILLED_BY + signal.SIGINT)
    finally:
        gc.freeze()  # or Python would search all that was loaded, several times, before it exits


if __name__ == "__main__":
    main()
