"""Prints one line that sums the last `meson test` runs of the given build folders."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def tally(builds: list[str]) -> str:
    passed = failed = skipped = 0
    for build in builds:
        log = Path(build) / "meson-logs/testlog.junit.xml"
        if not log.exists():
            failed += 1
            continue
        for case in ElementTree.parse(log).iter("testcase"):
            if case.find("failure") is not None or case.find("error") is not None:
                failed += 1
            elif case.find("skipped") is not None:
                skipped += 1
            else:
                passed += 1
    return f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else "")


if __name__ == "__main__":
    print(tally(sys.argv[1:]))
