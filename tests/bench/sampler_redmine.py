"""How far Tidemark and stackprof disagree about Redmine's self times.

Runs grow longer until two of stackprof's agree with each other.
"""

import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from bench import measure
from support import redmine
from support.known_shares import GC
from support.tidemark import Tidemark

PROGRAM = redmine.SCRIPTS / "in_process.rb"
HOTTEST = 10
SELF_AGREEMENT = 9
REQUESTS = [400, 800, 1600, 3200]
GC_FRAMES = {GC, "(marking)", "(sweeping)"}

Shares = dict[str, float]
names: dict[str, str] = {}


def identity(name: str, file: str | None, line: int | None) -> str:
    """The two name aliases and define_method differently, but agree on where code is written."""
    key = f"{file}:{line}" if file and line else GC if name in GC_FRAMES else name
    names[key] = GC if name in GC_FRAMES else name
    return key


def shares(weights: list[tuple[str, float]]) -> Shares:
    total = sum(weight for _, weight in weights)
    found: Shares = {}
    for key, weight in weights:
        found[key] = found.get(key, 0) + 100 * weight / total
    return found


def hottest(profile: Shares) -> list[str]:
    return [key for key, _ in Counter(profile).most_common(HOTTEST)]


def shared(a: Shares, b: Shares) -> int:
    return len(set(hottest(a)) & set(hottest(b)))


def points_apart(a: Shares, b: Shares) -> float:
    """The share of the run that would have to move for the two to be the same."""
    return sum(abs(a.get(key, 0) - b.get(key, 0)) for key in {*a, *b}) / 2


class Runs:
    def __init__(self, folder: Path) -> None:
        self.tidemark = Tidemark(folder)
        self.home = redmine.build(["stackprof"])
        self.env = {"RAILS_ENV": "production", "BUNDLE_GEMFILE": str(self.home / "Gemfile")}
        self.ruby = [redmine.RUBY, "-C", str(self.home), "-rbundler/setup", str(PROGRAM)]

    def stackprof(self, requests: int) -> Shares:
        output = self.tidemark.folder / "stackprof.json"
        subprocess.run([*self.ruby, str(requests), output], check=True,
                       env={**os.environ, "LC_ALL": "C.UTF-8", **self.env})
        frames = json.loads(output.read_text())["frames"].values()
        return shares([(identity(frame["name"], frame.get("file"), frame.get("line")),
                        frame["samples"]) for frame in frames])

    def ours(self, requests: int) -> Shares:
        session = self.tidemark.record([*self.ruby, requests], "--initial", "off",
                                       "--collect", "Object#measured", env=self.env).session
        main = self.tidemark.json("report", session, "--format", "json")["thread_profiles"][0]
        return shares([(identity(row["name"], row["file"], row["line"]), row["self_time"])
                       for row in main["methods"]])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        runs = Runs(Path(folder))
        for requests in REQUESTS:
            first, second = runs.stackprof(requests), runs.stackprof(requests)
            if shared(first, second) >= SELF_AGREEMENT:
                break
        ours = runs.ours(requests)

    print(f"{'Self share, %':<66}{'Tidemark':>10}{'stackprof':>10}")
    for key in dict.fromkeys([*hottest(ours), *hottest(first)]):
        print(f"{names[key][-65:]:<66}{ours.get(key, 0):>10.1f}{first.get(key, 0):>10.1f}")
    measure.report("requests", requests)
    measure.at_least("hottest ten that stackprof shares with itself", shared(first, second),
                     SELF_AGREEMENT)
    measure.report("points between stackprof and itself", points_apart(first, second))
    measure.report("points between Tidemark and stackprof", points_apart(ours, first))
    measure.at_least("hottest ten that Tidemark and stackprof share",
                     min(shared(ours, first), shared(ours, second)), 7)


if __name__ == "__main__":
    main()
