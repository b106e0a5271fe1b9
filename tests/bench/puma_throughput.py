"""Requests served by Rails under Puma while recorded, beside the same server unrecorded."""

import os
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench import measure
from support import puma
from support.places import CLI

ROUNDS = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 9))
SECONDS = 3
TARGETS = {"gc": 0.95, "sample": 0.90}


def main() -> None:
    with tempfile.TemporaryDirectory() as root, ExitStack() as servers:
        jobs = {}
        for mode in ("plain", *TARGETS):
            folder = Path(root) / mode
            folder.mkdir()
            record = [CLI, "record", "--no-settings", "-o", "puma.tidemark", "--mode", mode]
            record += ["--initial", "off", "--collect", "ItemsController#index", "--"]
            url = servers.enter_context(puma.serve(folder, record if mode in TARGETS else []))
            jobs[mode] = partial(puma.load, url, SECONDS)
            jobs[mode]()
        served = measure.interleave(jobs, ROUNDS)
    for mode, target in TARGETS.items():
        ratio = measure.median_ratio(served[mode], served["plain"])
        measure.at_least(f"Puma's throughput in {mode} mode / plain", ratio, target)


if __name__ == "__main__":
    main()
