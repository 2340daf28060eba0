"""Time calls of `Lafz`: a list of them on each line of input, and its seconds on a line of output.

It uses the public names alone, so that any release's Python can run it.
"""

import json
import sys
import time

from lafz import Lafz

if __name__ == "__main__":
    lafz = Lafz(device="cpu", threads=1)
    for calls in map(json.loads, sys.stdin):
        started = time.perf_counter()
        for job, fields in calls:
            getattr(lafz, job)(**fields)
        print(time.perf_counter() - started, flush=True)
