"""A crowded host is slow to wake a virtual processor that has gone idle."""

import contextlib
import os
import subprocess

MAX_PROCESSORS = 2


@contextlib.contextmanager
def processors_kept_awake():
    """Confines new processes to a few processors, each with a loop that yields to all else."""
    allowed = os.sched_getaffinity(0)
    chosen = sorted(allowed)[:MAX_PROCESSORS]
    with contextlib.ExitStack() as stack:
        os.sched_setaffinity(0, chosen)
        stack.callback(os.sched_setaffinity, 0, allowed)
        for processor in chosen:
            loop = stack.enter_context(subprocess.Popen([
                "taskset", "-c", str(processor), "chrt", "--idle", "0",
                "sh", "-c", 'while kill -0 "$PPID"; do :; done',
            ]))
            stack.callback(loop.kill)
        yield
