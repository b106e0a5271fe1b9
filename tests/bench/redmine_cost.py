"""The CPU time of Redmine's requests under several kinds of recording, beside plain Ruby.

A machine's speed wanders within seconds, so the servers answer each request in turn, on one core.
They must not work at once: the sampler goes by the wall clock, and would charge a server for the
time that it waited for the others. A busy machine inflates its cost in the same way.
"""

import contextlib
import http.client
import os
import random
import statistics
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import measure
from support import redmine
from support.places import CLI
from support.tidemark import Tidemark

WARM_UP, REQUESTS = 60, 300
PLAIN, CONTROL = "plain Ruby", "plain Ruby again, as a control"

Seconds = dict[str, float]


def cpu_of_request(server: redmine.Server, path: str) -> float:
    process_clock = ~server.pid << 3 | 2  # what clock_getcpuclockid() returns
    before = time.clock_gettime(process_clock)
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
    assert response.status == 200, path
    return time.clock_gettime(process_clock) - before


def pin(server: redmine.Server) -> None:
    """Only Puma's own threads: the recorder's runs wherever it would."""
    core = max(os.sched_getaffinity(0))
    for task in Path(f"/proc/{server.pid}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            if (task / "comm").read_text().startswith("puma srv tp"):
                os.sched_setaffinity(int(task.name), {core})


def cpu_in_turns(servers: Mapping[str, redmine.Server], requests: int) -> Seconds:
    seconds = dict.fromkeys(servers, 0.0)
    for server in servers.values():
        pin(server)
    for path in redmine.usual_paths(requests):
        for name in random.sample(list(servers), len(servers)):
            seconds[name] += cpu_of_request(servers[name], path)
    return seconds


def cpu_of_start(tidemark: Tidemark, variants: Mapping[str, Sequence[str]], start: int) -> Seconds:
    with contextlib.ExitStack() as running:
        def launch(number: int, name: str) -> redmine.Server:
            folder = tidemark.folder / f"server{start}-{number}"
            folder.mkdir()
            record: list[str | Path] = [CLI, "record", "-o", folder / "run.tidemark"]
            prefix = [*record, *variants[name], "--"] if name in variants else []
            server = running.enter_context(redmine.serve(folder, prefix, tidemark.env))
            server.load(WARM_UP)
            return server

        names = [PLAIN, CONTROL, *variants]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            servers = dict(zip(names, pool.map(launch, range(len(names)), names)))
        seconds = cpu_in_turns(servers, REQUESTS)
    return seconds


def cpu_of_starts(tidemark: Tidemark, variants: Mapping[str, Sequence[str]],
                  count: int) -> list[Seconds]:
    """`variants` has flags of `record`. Prints the control, which shows the measure's error."""
    starts = [cpu_of_start(tidemark, variants, start) for start in range(count)]
    report(starts, CONTROL)
    return starts


def report(starts: Sequence[Seconds], name: str, over: str = PLAIN,
           limit: float | None = None) -> None:
    ratios = sorted(start[name] / start[over] for start in starts)
    spread = f", {ratios[0]:.3f} to {ratios[-1]:.3f}" if len(ratios) > 1 else ""
    title = f"CPU over {over}{spread}: {name}"
    if limit is None:
        measure.report(title, statistics.median(ratios))
    else:
        measure.at_most(title, statistics.median(ratios), limit)
