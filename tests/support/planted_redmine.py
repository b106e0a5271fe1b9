"""Redmine with a slow upstream and an N+1 query planted in it, recorded under load.

    python3 -m support.planted_redmine SESSION [REQUESTS]
"""

import contextlib
import itertools
import json
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support import redmine
from support.places import CLI
from support.tidemark import Tidemark

SLOW_LABEL, SLOW_METHOD = "NewsController#index", "PlantedUpstream#fetch_headlines"
REPEATING_LABEL, REPEATED_QUERY = "ProjectsController#show", 'SELECT COUNT(*) FROM "journals"'
PATHS = [*["/news", "/issues/%d"] * 3, *["/", "/projects/demo"] * 2, "/projects/demo/issues",
         "/issues.json"]
SLOW_SECONDS, SLOW_EVERY = 1.2, 12


@dataclass
class Spent:
    count: int = 0
    wall: float = 0  # seconds
    cpu: float = 0


@contextlib.contextmanager
def upstream() -> Iterator[int]:
    """Yields the loopback port of a service that now and then answers slowly."""
    numbers = itertools.count(1)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(0.002 if next(numbers) % SLOW_EVERY else SLOW_SECONDS)
            self.send_response_only(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def record(session: Path, requests: int, clients: int = 2,
           flags: Sequence[str] = ()) -> dict[str, Spent]:
    """Returns what a middleware of Redmine's own measured for each label."""
    files = [redmine.SCRIPTS / name for name in ("planted.rb", "stopwatch.rb")]
    initializer = "".join(f"load {json.dumps(str(file))}\n" for file in files)
    prefix: list[str | Path] = [CLI, "record", "-o", session.resolve(), *flags, "--"]
    with tempfile.TemporaryDirectory() as name, upstream() as port:
        folder = Path(name)
        rows = folder / "stopwatch.json"
        env = {**Tidemark(folder).env, "UPSTREAM_PORT": str(port), "STOPWATCH": str(rows)}
        with redmine.serve(folder, prefix, env, initializer) as server:
            server.load(requests, clients, PATHS)
        spent: dict[str, Spent] = defaultdict(Spent)
        for label, wall, cpu in json.loads(rows.read_text()):
            spent[label].count += 1
            spent[label].wall += wall
            spent[label].cpu += cpu
    return dict(spent)


if __name__ == "__main__":
    record(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 600)
