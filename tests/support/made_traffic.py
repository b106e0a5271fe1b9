"""Synthetic runs of a server, whose endpoints' true costs are chosen."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping

from support.made_session import BLOCKED, RUNNING, MadeSession


@dataclass
class Endpoint:
    count: int = 60
    queries: int = 6
    more_queries: int = 0  # each request makes up to this many more, by chance
    objects: int = 5000
    running: float = 0.01  # seconds, at the median
    blocked: float = 0.005


def write_run(path: Path, endpoints: Mapping[str, Endpoint], seed: int, slowness: float = 1,
              scatter: float = 0.05, sampled: bool = False) -> Path:
    """`slowness` stretches the whole run, as a busy machine does, and `scatter` each endpoint.

    An endpoint's first request warms it up, at twenty times the cost.
    """
    chance = random.Random(seed)
    made = MadeSession(mode="sample" if sampled else "gc")
    worker, idler, now = made.thread("worker"), made.thread("idler"), 0.0
    for label, endpoint in endpoints.items():
        pace = slowness * chance.lognormvariate(0, scatter)
        for number in range(endpoint.count):
            cost = 1 if number else 20
            request = made.begin(worker, label, now)
            for _ in range(endpoint.queries * cost + chance.randint(0, endpoint.more_queries)):
                made.query(request, "SELECT ?", now, 1e-6)
            times = {state: seconds * cost * pace * chance.lognormvariate(0, 0.3) for state, seconds
                     in {RUNNING: endpoint.running, BLOCKED: endpoint.blocked}.items()}
            for state, seconds in times.items():
                if sampled:
                    leaf = "IO#read" if state == BLOCKED else "View#render"
                    made.sample(made.stack(worker, "App#call", label, leaf), now, seconds, state,
                                request)
                now += seconds
            made.end(request, times, round(endpoint.objects * cost * chance.uniform(0.98, 1.02)))
    if sampled:
        made.sample(made.stack(idler, "Kernel#sleep"), 0, now, BLOCKED)
    return made.write(path)
