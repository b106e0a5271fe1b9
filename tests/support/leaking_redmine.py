"""Redmine with a leak planted in it, recorded under load.

    python3 -m support.leaking_redmine SESSION none|subscriber|cache|bounded-cache [REQUESTS]
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from support import redmine
from support.places import CLI
from support.tidemark import Tidemark

PLANTED = redmine.SCRIPTS / "leaks.rb"
REQUESTS = 300
PATHS = [*["/", "/news"] * 3, *["/projects/demo"] * 2, "/issues/%d"]


def record(session: Path, leak: str, requests: int = REQUESTS,
           flags: Sequence[str] = ("--heap",)) -> None:
    prefix: list[str | Path] = [CLI, "record", "-o", session.resolve(), *flags, "--"]
    with tempfile.TemporaryDirectory() as name:
        env = {**Tidemark(Path(name)).env, "PLANTED_LEAK": leak}
        with redmine.serve(Path(name), prefix, env, f"load {json.dumps(str(PLANTED))}") as server:
            server.load(requests, paths=PATHS)


if __name__ == "__main__":
    record(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]) if sys.argv[3:] else REQUESTS)
