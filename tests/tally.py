"""Sums the last `meson test` runs of the given build folders."""

import argparse
from pathlib import Path
from xml.etree import ElementTree

from support.meson_log import results

LINES_PER_FAILURE = 40


def repeat_failures(build: str) -> None:
    for test in results(Path(build)):
        if test["result"] not in ("OK", "SKIP"):
            print(f"\n{build}: {test['name']}: {test['result']}")
            failed = [text for text in test["stdout"].splitlines() if text.startswith("not ok")]
            print(*failed, *test.get("stderr", "").splitlines()[-LINES_PER_FAILURE:], sep="\n")


def tally(builds: list[str], failed: int) -> str:
    passed = skipped = 0
    for build in builds:
        logs = list(Path(build).glob("meson-logs/testlog*.junit.xml"))
        if not logs:
            failed += 1
        for case in (case for log in logs for case in ElementTree.parse(log).iter("testcase")):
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
    parser.add_argument("--repeat", action="store_true", help="first repeat each test's failure")
    arguments = parser.parse_args()
    for folder in arguments.builds if arguments.repeat else []:
        repeat_failures(folder)
    print(tally(arguments.builds, arguments.failed))
