"""A private Redmine under Puma on loopback, with four threads, and a fixed load for it."""

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from support.places import WORKLOADS

SCRIPTS = WORKLOADS / "redmine"
CACHE = Path.home() / ".cache/tidemark"
RUBY = "/usr/bin/ruby"
PATIENCE_SECONDS = 300


def build(gems: Sequence[str] = ()) -> Path:
    """Redmine's folder, made on first use. `gems` are further gems that Bundler lets it load."""
    recipe = b"".join((SCRIPTS / name).read_bytes() for name in ("setup", "seed.rb"))
    folder = CACHE / f"redmine-{hashlib.sha256(recipe + ' '.join(gems).encode()).hexdigest()[:8]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "redmine.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run([SCRIPTS / "setup", folder, *gems], check=True)
            (folder / "ready").touch()
    return folder


def usual_paths(requests: int) -> list[str]:
    """What `Server.load` asks for."""
    command = [RUBY, str(SCRIPTS / "load.rb"), "0", str(requests), "0"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


@dataclass(frozen=True)
class Server:
    port: int
    pid: int  # Puma's, which is not the wrapper's

    def load(self, requests: int, clients: int = 4, paths: Sequence[str] = ()) -> float:
        """Sends the same requests each time, and returns the seconds that they took."""
        command = [RUBY, str(SCRIPTS / "load.rb"), *map(str, (self.port, requests, clients))]
        start = time.monotonic()
        subprocess.run([*command, *paths], check=True)
        return time.monotonic() - start

    def peak_rss(self) -> int:
        """In bytes, by the kernel's count."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024


@contextlib.contextmanager
def serve(
    folder: Path,
    prefix: Sequence[str | Path] = (),
    env: Mapping[str, str] | None = None,
    initializer: str = "",
    gems: Sequence[str] = (),
) -> Iterator[Server]:
    """Runs Puma until the block ends, when it and the wrapper have exited.

    `folder` gets its log. `prefix` goes before Puma's command line, which runs in Redmine's
    folder, so its paths must be absolute. `env` is added to the environment. `initializer` is
    Ruby code that runs after Redmine's own initializers, and may require `gems`.
    """
    home = build(gems)
    log, pid_file, code = folder / "puma.log", folder / "puma.pid", folder / "initializer.rb"
    code.write_text(initializer)
    pid_file.unlink(missing_ok=True)
    environment = {
        **os.environ, "RAILS_ENV": "production", "LANG": "C.UTF-8",
        "BUNDLE_GEMFILE": str(home / "Gemfile"), "REDMINE_INITIALIZER": str(code), **(env or {}),
    }
    command: list[str | Path] = [
        *prefix, RUBY, "-rbundler/setup", "/usr/bin/puma", "-t", "4:4", "-b", "tcp://127.0.0.1:0",
        "--pidfile", pid_file,
    ]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=home, env=environment, stdout=output, stderr=output)
    pid = process.pid
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "Ctrl-C" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        pid = int(pid_file.read_text())
        yield Server(int(re.findall(r"http://127\.0\.0\.1:(\d+)", log.read_text())[0]), pid)
    finally:
        if process.poll() is None:
            os.kill(pid, signal.SIGTERM)
        process.wait(PATIENCE_SECONDS)
