"""One host's session, with figures that are easy to add up."""

from pathlib import Path
from typing import Optional

from support.made_session import GC, RUNNING, MadeSession


def write_host(path: Path, host: Optional[str], started: float, pause: float = 0.01) -> Path:
    """Ten seconds. Each has a request that runs for 0.2 s, and then stops for one GC."""
    made = MadeSession(host=host, started=started)
    thread = made.thread()
    for second in range(10):
        request = made.begin(thread, "GET /", second)
        made.sample(made.stack(thread, "App#call", "View#render"), second, 0.2, RUNNING, request)
        made.gc(thread, [(second + 0.2, pause)])
        made.end(request, {RUNNING: 0.2, GC: pause})
        made.resident(second, 50_000_000)
    made.resident(10, 50_000_000)
    return made.write(path)
