"""Records requests with planted delays, and says which cause each should be given."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from support.places import FIXTURES, Ruby
from support.tidemark import Tidemark

PROGRAMS = FIXTURES / "requests"
CAUSES = ("gc", "running", "blocked", "gvl")
PATTERNS = ("spikes", "always")
LEAST_TAIL_SECONDS = 2 * 0.02


@dataclass(frozen=True)
class Outcome:
    group: Any  # from `requests --json`
    right_causes: set[str]

    @property
    def is_right(self) -> bool:
        return self.group["cause"] in self.right_causes


def right_causes(ruby: Ruby, planted: str, wall: float, cpu: float) -> set[str]:
    """On a loaded machine, the program's own clocks may show that it lacked a processor for long
    enough to make a tail."""
    if planted == "running" and wall - cpu > LEAST_TAIL_SECONDS:
        return {"running", "descheduled"}
    return {"waiting" if planted in ("gvl", "blocked") and ruby.version < (3, 2) else planted}


def record(tidemark: Tidemark, ruby: Ruby, causes: Sequence[str],
           launcher: Sequence[str] = ()) -> dict[str, Outcome]:
    """By the name of the method, such as "gc_spikes"."""
    names = [f"{cause}_{pattern}" for cause in causes for pattern in PATTERNS]
    run = tidemark.record([*launcher, ruby, PROGRAMS / "planted.rb", *names],
                          "--collect", "Planted#*")
    groups = {group["label"]: group
              for group in tidemark.json("requests", run.session, "--json")["groups"]}
    return {
        name: Outcome(groups[f"Planted#{name}"], right_causes(ruby, name.split("_")[0], **clocks))
        for name, clocks in json.loads(run.stdout).items()
    }
