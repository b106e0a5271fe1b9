"""Memory and disk over ten minutes of --keep 30, beside the same server unrecorded.

An argument, or TIDEMARK_BENCH_SECONDS, gives another length: 60 seconds or more.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bench import measure
from support import puma
from support.places import CLI

KEEP = 30
REQUESTS_PER_SECOND = 20
SLOW_SECONDS = 4

APP = f"""
served = 0
run lambda {{ |env|
  sleep {SLOW_SECONDS} if env["PATH_INFO"] == "/planted"
  served += 1
  rows = Array.new(300) {{ |i| "item #{{i}}" }}
  Thread.new {{ rows.sum(&:size) }}.join if served % 5 == 0
  Process.wait(fork {{ exit! }}) if served % 50 == 0
  [200, {{}}, [rows.join]]
}}
"""


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def server_mb(folder: Path) -> float:
    """Of the master and its workers."""
    master = puma.master_pid(folder)
    workers = Path(f"/proc/{master}/task/{master}/children").read_text().split()
    return sum(resident_mb(int(pid)) for pid in [master, *workers])


def disk_mb(folder: Path) -> float:
    """The blocks of the session and its recording's folder. A file can go at any moment."""
    blocks = {}
    for path in [folder / "run.tidemark", *folder.glob("state/**/*")]:
        try:
            status = path.lstat()
        except FileNotFoundError:
            continue
        blocks[status.st_ino] = status.st_blocks
    return sum(blocks.values()) * 512 / 1e6


def watch(folder: Path, plain: Path, urls: list[str], seconds: int) -> dict[str, list[float]]:
    """Loads both servers alike, and takes readings between requests, about once a second."""
    status = Path(f"/proc/{puma.master_pid(folder)}/status").read_text()
    launcher = int(status.split("PPid:")[1].split()[0])
    series: dict[str, list[float]] = defaultdict(list)
    start = time.monotonic()
    is_planted = False
    while time.monotonic() - start < seconds:
        for _ in range(REQUESTS_PER_SECOND):
            time.sleep(1 / REQUESTS_PER_SECOND)
            for url in urls:
                puma.get(url)
        if not is_planted and time.monotonic() - start > seconds / 2:
            is_planted = True
            puma.get(urls[0] + "planted")
        series["tidemark-cli"].append(resident_mb(launcher))
        series["recorded server"].append(server_mb(folder))
        series["plain server"].append(server_mb(plain))
        series["disk"].append(disk_mb(folder))
    return series


def gain(name: str, readings: list[float]) -> float:
    """From the highest reading of the second fifth of the run to that of the last."""
    step = len(readings) / 5
    fifths = [max(readings[round(i * step):round((i + 1) * step)]) for i in range(5)]
    print(f"{name}: most MB in each fifth of the run:", *(f"{value:.2f}" for value in fifths))
    return fifths[-1] - fifths[1]


def read(*arguments: str | Path) -> str:
    return subprocess.check_output([CLI, *arguments, "--json"], text=True)


def main() -> None:
    seconds = int(sys.argv[1] if sys.argv[1:] else os.environ.get("TIDEMARK_BENCH_SECONDS", "600"))
    with tempfile.TemporaryDirectory() as name:
        folder, plain, rackup = Path(name), Path(name) / "plain", Path(name) / "app.ru"
        plain.mkdir()
        rackup.write_text(APP)
        record = [CLI, "record", "--no-settings", "--mode", "sample", "-o", "run.tidemark",
                  "--keep", str(KEEP), "--save-when", f"latency:{SLOW_SECONDS - 0.1}s", "--"]
        env = {**os.environ, "XDG_STATE_HOME": str(folder / "state")}
        with (puma.serve(folder, record, env, rackup) as url,
              puma.serve(plain, rackup=rackup) as plain_url):
            series = watch(folder, plain, [url, plain_url], seconds)

        gains = {name: gain(name, readings) for name, readings in series.items()}
        measure.at_most("tidemark-cli: MB gained", gains["tidemark-cli"], 1)
        measure.at_most("recorded server: MB gained beyond the plain one, in three processes",
                        gains["recorded server"] - gains["plain server"], 6)
        measure.at_most("disk: MB gained", gains["disk"], 2)
        part = json.loads(read("summary", folder / "run.tidemark"))["part"]
        measure.at_least("seconds kept", part["to_s"] - part["from_s"], KEEP)
        measure.at_most("seconds kept", part["to_s"] - part["from_s"], KEEP * 1.15)
        planted = [group["latency_ms"]["max"] / 1000
                   for saved in folder.glob("run-latency-*.tidemark")
                   for group in json.loads(read("requests", saved))["groups"]
                   if "planted" in group["label"]]
        measure.at_least("seconds of the planted request in the saved file",
                         max(planted, default=0), SLOW_SECONDS)


if __name__ == "__main__":
    main()
