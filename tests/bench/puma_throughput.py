"""Requests served by Rails under Puma while recorded, beside the same server unrecorded."""

import os
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench import measure
from support import puma
from support.places import CLI

# Two starts of one server differ by several percent, so the rounds are spread over fresh ones.
STARTS = 5
ROUNDS = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 16))
WARM_UP_SECONDS = 2
TARGETS = {"gc": 0.95, "sample": 0.90}
SERVERS = ("plain", *TARGETS, "second-plain")


def prefix(server: str) -> list[object]:
    if server not in TARGETS:
        return []
    record = [CLI, "record", "--no-settings", "-o", "puma.tidemark", "--mode", server]
    return [*record, "--initial", "off", "--collect", "ItemsController#index", "--"]


def load_fresh_servers() -> dict[str, list[int]]:
    """The requests that each server answered in each of its turns of one second."""
    with tempfile.TemporaryDirectory() as root, ExitStack() as running:
        jobs = {}
        for server in SERVERS:
            folder = Path(root) / server
            folder.mkdir()
            url = running.enter_context(puma.serve(folder, prefix(server)))
            puma.load(url, WARM_UP_SECONDS)
            jobs[server] = partial(puma.load, url, 1)
        served = measure.interleave(jobs, ROUNDS)
    return served


def main() -> None:
    starts = [load_fresh_servers() for _ in range(STARTS)]
    served = {server: sum(sum(start[server]) for start in starts) for server in SERVERS}
    measure.report("one plain server / the other", served["second-plain"] / served["plain"])
    plain = (served["plain"] + served["second-plain"]) / 2
    for mode, target in TARGETS.items():
        measure.at_least(f"Puma's throughput in {mode} mode / plain", served[mode] / plain, target)


if __name__ == "__main__":
    main()
