"""Reads what the last `./dev test` of a build folder logged."""

import json
from pathlib import Path
from typing import TypedDict


class Result(TypedDict, total=False):
    name: str
    result: str
    stdout: str
    stderr: str


def results(build: Path) -> list[Result]:
    logs = sorted(build.glob("meson-logs/testlog*.json"))
    return [json.loads(line) for log in logs for line in log.read_text().splitlines()]
