"""Debian's web and job frameworks, for the programs in workloads/frameworks."""

import contextlib
import functools
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support.places import WORKLOADS
from support.tidemark import wait_until

PROGRAMS = WORKLOADS / "frameworks"
RUBY = "/usr/bin/ruby"
REDIS = "/usr/bin/redis-server"
SIDEKIQ = "/usr/bin/sidekiq"
GEMS = ["railties", "activerecord", "activejob", "sqlite3", "sequel", "sinatra", "webrick", "async",
        "sidekiq"]
# Written in Ruby alone, so any Ruby can load them. The last ones have left its standard library.
PORTABLE = ["rack", "rack/protection", "sinatra", "mustermann", "tilt", "webrick", "ruby2_keywords",
            "ostruct", "base64", "logger"]


@functools.cache
def are_installed() -> bool:
    check = [RUBY, "-e", "ARGV.each { Gem::Specification.find_by_name(_1) }", *GEMS]
    return (all(map(shutil.which, (RUBY, REDIS)))
            and subprocess.run(check, capture_output=True).returncode == 0)


def link_portable_gems(folder: Path) -> list[str]:
    """Returns the options with which any Ruby finds them, and none of Debian's other libraries."""
    script = "ARGV.each { puts Gem.find_files(_1 + '.rb').first }"
    files = subprocess.check_output([RUBY, "-e", script, *PORTABLE], text=True).splitlines()
    folder.mkdir()
    paths = [folder]
    for name, file in zip(PORTABLE, map(Path, files), strict=True):
        if "gems" in file.parts:
            paths.append(file.parents[name.count("/")])
        else:  # it shares its folder
            for path in file.parent.glob(f"{name}*"):
                (folder / path.name).symlink_to(path)
    return [f"-I{path}" for path in paths]


@contextlib.contextmanager
def redis(folder: Path) -> Iterator[str]:
    """Yields the URL of a private server, which has no port and saves nothing."""
    socket = folder / "redis.sock"
    command = [REDIS, "--port", "0", "--unixsocket", socket.name, "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(socket.exists)
            yield f"unix://{socket}"
        finally:
            server.terminate()
