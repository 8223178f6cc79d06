"""process.py COMMAND RESULTS: runs a command, given as a JSON list, and writes its time and peak memory."""

import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def peak_bytes(whose: int) -> int:
    return resource.getrusage(whose).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    command = json.loads(sys.argv[1])
    typical = statistics.median(seconds(lambda: subprocess.run(command, check=True)) for _ in range(3))
    Path(sys.argv[2]).write_text(json.dumps({"apply": typical, "peak": peak_bytes(resource.RUSAGE_CHILDREN)}))
