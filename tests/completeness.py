"""Fails if the last `meson test` runs of the given build folders left anything untested.

No test may have been skipped. The first build must also have tested every supported Ruby, with
YJIT where that Ruby should have it.
"""

import argparse
import json
import platform
import re
import sys
from pathlib import Path
from typing import Iterator

from support.places import SUPPORTED, rubies

# conda-forge builds Ruby 3.2 without YJIT, and that of Ruby 3.1 is for x86-64 only.
WITHOUT_YJIT = [(3, 2)] if platform.machine() == "x86_64" else [(3, 1), (3, 2)]
# GLib reports g_test_incomplete() as TODO.
NOT_RUN = re.compile(r"^(?:(?:not )?ok\b.*|1\.\.0 *)# *(?:SKIP|TODO).*", re.MULTILINE)
NO_TEST_APPLIES = "1..0\n"  # see support/applicability.py


def skipped_tests(log: Path) -> Iterator[str]:
    for test in map(json.loads, log.read_text().splitlines()):
        lines = NOT_RUN.findall(test["stdout"])
        if test["result"] == "SKIP" and not lines and test["stdout"] != NO_TEST_APPLIES:
            lines = ["the whole program"]
        yield from (f"skipped in {test['name']}: {line}" for line in lines)


def missing_rubies(log: Path) -> Iterator[str]:
    output = "".join(json.loads(line)["stdout"] for line in log.read_text().splitlines())
    for major, minor in SUPPORTED:
        if not re.search(rf"^(not )?ok .*[\[-]ruby{major}\.{minor}[\]-]", output, re.MULTILINE):
            yield f"no test ran on Ruby {major}.{minor}"
    for ruby in rubies():
        if not ruby.yjit_flags and ruby.version not in WITHOUT_YJIT:
            yield "Ruby {}.{} has no YJIT: {}".format(*ruby.version, ruby)


def gaps(builds: list[Path]) -> Iterator[str]:
    for build in builds:
        log = build / "meson-logs/testlog.json"
        if not log.exists():
            yield f"{build}: no test ran"
            continue
        found = [*skipped_tests(log), *(missing_rubies(log) if build == builds[0] else [])]
        yield from (f"{build}: {gap}" for gap in found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    sys.exit("\n".join(gaps(parser.parse_args().builds)) or 0)
