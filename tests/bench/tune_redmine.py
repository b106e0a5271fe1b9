"""Tunes Redmine with --ready and --load, and checks the advice with an unrecorded rerun."""

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.measure import at_most, report
from support import redmine
from support.places import CLI

REQUESTS = 60
GC_LOGGER = """
Signal.trap("ALRM") { File.write(ENV["GC_LOG"], "#{GC.count} #{GC.stat(:time)}\\n", mode: "a") }
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def own_figures(settings: Sequence[str]) -> tuple[int, int]:
    """GCs and their milliseconds during a second load, by Ruby's counters."""
    with tempfile.TemporaryDirectory() as name:
        log = Path(name) / "gc.log"
        env = {"GC_LOG": str(log), **dict(line.split("=") for line in settings)}
        with redmine.serve(Path(name), env=env, initializer=GC_LOGGER) as server:
            for _ in range(2):
                server.load(REQUESTS)
                subprocess.run(["kill", "-ALRM", str(server.pid)], check=True)
            server.load(1)
        first, last = (list(map(int, line.split())) for line in log.read_text().splitlines())
    return last[0] - first[0], last[1] - first[1]


def main() -> None:
    home, port = redmine.build(), free_port()
    load = f"{redmine.RUBY} {redmine.SCRIPTS / 'load.rb'} {port}"
    command = [str(CLI), "tune", "--no-settings", "--runs", "3", "--json",
               "--ready", f"{load} 1 1 /robots.txt", "--load", f"{load} {REQUESTS} 4", "--",
               redmine.RUBY, "-rbundler/setup", "/usr/bin/puma", "-t", "4:4",
               "-b", f"tcp://127.0.0.1:{port}"]
    env = {**os.environ, "RAILS_ENV": "production", "LANG": "C.UTF-8",
           "BUNDLE_GEMFILE": str(home / "Gemfile"), "REDMINE_INITIALIZER": os.devnull}
    result = json.loads(subprocess.check_output(command, cwd=home, env=env))
    print(result["verdict"]["title"], result["verdict"]["text"], sep="\n")
    at_most("failed candidates", sum(bool(each["failure"]) for each in result["candidates"]), 0)
    for candidate in result["candidates"]:
        if candidate["id"] in ("baseline", result["best"]):
            count, milliseconds = own_figures(candidate["settings"])
            report(f"{candidate['id']}: GCs by tune", candidate["gc_count"]["new"]["median"])
            report(f"{candidate['id']}: GCs in a rerun", count)
            report(f"{candidate['id']}: GC ms by tune", candidate["gc_time"]["new"]["median"])
            report(f"{candidate['id']}: GC ms in a rerun", milliseconds)


if __name__ == "__main__":
    main()
