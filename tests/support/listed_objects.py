"""A session's sampled objects, as tests/recorder/list-objects.c prints them."""

import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Optional, Sequence

from support.places import BUILD, FIXTURES

LEAKS = FIXTURES / "objects/leaks.rb"
LEAK_MARKS = "buffer", "large", "small", "uneven", "late", "some"


@dataclass
class Sampled:
    file: str
    line: int
    class_name: str
    process: int
    request: int
    weight: float
    born: float
    freed: Optional[float]
    is_alive: bool
    first_size: Optional[float]
    size: Optional[float]  # as last measured


@dataclass
class Listing:
    objects: list[Sampled]
    followed_until: list[Optional[float]]  # by process
    warnings: list[str]

    def made_at(self, program: Path, mark: str) -> list[Sampled]:
        """At the line that ends with the comment `mark`."""
        line = marked_line(program, mark)
        return [one for one in self.objects if one.line == line and one.file == str(program)]


def marked_line(program: Path, mark: str) -> int:
    lines = program.read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if text.endswith(f"# {mark}"))


def list_objects(session: Path) -> Listing:
    output = subprocess.run([BUILD / "tests/list-objects", session], check=True,
                            capture_output=True).stdout
    listed = json.loads(output)
    return Listing([Sampled(**one) for one in listed["objects"]], listed["followed_until"],
                   listed["warnings"])


def count(objects: Iterable[Sampled]) -> float:
    return sum(one.weight for one in objects)


def alive_bytes(objects: Iterable[Sampled]) -> tuple[float, float]:
    """The estimate, and its standard error."""
    alive = [(one.weight, one.size or 0) for one in objects if one.is_alive]
    return (sum(weight * size for weight, size in alive),
            math.sqrt(sum(weight * (weight - 1) * size**2 for weight, size in alive)))


def exact_leaks(command: Sequence[object]) -> dict[str, int]:
    """By mark, from a run of LEAKS in which Ruby traces every allocation."""
    output = subprocess.run([*map(str, command), "truth"], check=True, capture_output=True,
                            text=True).stdout
    by_line = {int(line): int(size) for line, size in map(str.split, output.splitlines())}
    return {mark: by_line[marked_line(LEAKS, mark)] for mark in LEAK_MARKS}
