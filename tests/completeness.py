"""Fails if the last `meson test` runs of the given build folders left anything untested.

No test may have been skipped. The first build must also have tested every supported Ruby, with
YJIT where that Ruby should have it.
"""

import argparse
import platform
import re
import sys
from pathlib import Path
from typing import Iterator

from support.meson_log import Result, results
from support.places import SUPPORTED, rubies

# conda-forge builds Ruby 3.2 without YJIT, and that of Ruby 3.1 is for x86-64 only.
WITHOUT_YJIT = [(3, 2)] if platform.machine() == "x86_64" else [(3, 1), (3, 2)]
# GLib reports g_test_incomplete() as TODO.
NOT_RUN = re.compile(r"^(?:(?:not )?ok\b.*|1\.\.0 *)# *(?:SKIP|TODO).*", re.MULTILINE)
NO_TEST_APPLIES = "1..0\n"  # see support/applicability.py


def skipped_tests(tests: list[Result]) -> Iterator[str]:
    for test in tests:
        lines = NOT_RUN.findall(test["stdout"])
        if test["result"] == "SKIP" and not lines and test["stdout"] != NO_TEST_APPLIES:
            lines = ["the whole program"]
        yield from (f"skipped in {test['name']}: {line}" for line in lines)


def missing_rubies(tests: list[Result]) -> Iterator[str]:
    output = "".join(test["stdout"] for test in tests)
    for major, minor in SUPPORTED:
        if not re.search(rf"^(not )?ok .*[\[-]ruby{major}\.{minor}[\]-]", output, re.MULTILINE):
            yield f"no test ran on Ruby {major}.{minor}"
    for ruby in rubies():
        if not ruby.yjit_flags and ruby.version not in WITHOUT_YJIT:
            yield "Ruby {}.{} has no YJIT: {}".format(*ruby.version, ruby)


def gaps(builds: list[Path]) -> Iterator[str]:
    for build in builds:
        tests = results(build)
        if not tests:
            yield f"{build}: no test ran"
            continue
        found = [*skipped_tests(tests), *(missing_rubies(tests) if build == builds[0] else [])]
        yield from (f"{build}: {gap}" for gap in found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    sys.exit("\n".join(gaps(parser.parse_args().builds)) or 0)
