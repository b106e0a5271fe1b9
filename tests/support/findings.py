"""Records a program, reads its findings, and tries the settings that they suggest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.places import FIXTURES
from support.tidemark import Tidemark

PROGRAMS = FIXTURES / "findings"
LEAK_IDS = {"live-heap-growing", "memory-growing", "gc-disabled"}

# The shapes of growth.rb, and the finding that each must raise.
SHAPES = {
    "boot": None, "cache": None, "buffer-cache": None, "sawtooth": None, "buffer-sawtooth": None,
    "slow-filling": None,
    "slow-leak": "live-heap-growing", "buffer-leak": "memory-growing",
    "boot-and-leak": "memory-growing", "late-leak": "memory-growing",
    "leaking-worker": "memory-growing",
}


@dataclass(frozen=True)
class Findings:
    session: Path
    json: Any
    stdout: str = ""  # this and the next are the program's
    stderr: str = ""

    @property
    def by_id(self) -> dict[str, Any]:
        return {finding["id"]: finding for finding in self.json["findings"]}

    @property
    def leaks(self) -> set[str]:
        return LEAK_IDS & set(self.by_id)

    @property
    def settings(self) -> dict[str, str]:
        return dict(line.split("=") for line in self.json["advice"]["settings"])


def read(tidemark: Tidemark, session: Path, *flags: object) -> Findings:
    return Findings(session, tidemark.json("findings", session, "--json", *flags))


def record(tidemark: Tidemark, command: Sequence[object], *flags: str, mode: str = "gc",
           env: Mapping[str, str] | None = None) -> Findings:
    run = tidemark.record(command, "--mode", mode, *flags, env=env)
    return Findings(run.session, read(tidemark, run.session).json, run.stdout, run.stderr)
