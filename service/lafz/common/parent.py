"""Keep a worker process from outliving the process that started it."""

import multiprocessing
import threading
from collections.abc import Callable


def when_parent_ends(action: Callable[[], object]) -> None:
    """Run `action` in a thread once the parent has ended, even if it was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            action()

    threading.Thread(target=watch, daemon=True).start()
