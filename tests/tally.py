"""Sums the last `meson test` runs of the given build folders."""

import argparse
from pathlib import Path
from xml.etree import ElementTree


def tally(builds: list[str], failed: int) -> str:
    passed = skipped = 0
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
    return (f"{skipped} skipped\n" if skipped else "") + f"{passed} passed, {failed} failed"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+")
    parser.add_argument("--failed", type=int, default=0, help="other checks that failed")
    arguments = parser.parse_args()
    print(tally(arguments.builds, arguments.failed))
