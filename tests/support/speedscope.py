"""Builds files in speedscope's format."""

from typing import Any

Json = dict[str, Any]

SCHEMA = "https://www.speedscope.app/file-format-schema.json"
FRAMES: list[Json] = [
    {"name": "<main>", "file": "app.rb", "line": 20},
    {"name": "Cart#total", "file": "cart.rb", "line": 9},
    {"name": "Cart#total", "file": "cart.rb", "line": 7, "col": 2},
    {"name": "Array#sum"},
]


def sampled(unit: str = "milliseconds", **changes: object) -> Json:
    """Of 10 units, Array#sum has 5, Cart#total 4 and <main> 1."""
    return {"type": "sampled", "name": "main", "unit": unit, "startValue": 100, "endValue": 110,
            "samples": [[0], [0, 1], [0, 2], [0, 2, 3]], "weights": [1, 2, 2, 5], **changes}


def events(text: str) -> list[Json]:
    """From "O0@5 C0@7"."""
    return [{"type": word[0], "frame": int(word[1]), "at": float(word[3:])}
            for word in text.split()]


def evented(unit: str = "milliseconds", **changes: object) -> Json:
    """The same figures, and then two units in which nothing runs."""
    return {"type": "evented", "name": "main", "unit": unit, "startValue": 100, "endValue": 112,
            "events": events("O0@100 O1@101 C1@103 O2@103 O3@105 C3@110 C2@110 C0@110"), **changes}


def file(*profiles: Json, **changes: object) -> Json:
    return {"$schema": SCHEMA, "shared": {"frames": FRAMES}, "profiles": list(profiles), **changes}


EXAMPLES = [
    file(sampled(), evented("seconds"), sampled("bytes")),
    file(sampled(name="a (pid 7)"), sampled("none", name="a (pid 7): allocations"),
         exporter="tidemark@1"),
    file(sampled(name="a - pid 7", weights=[1]), exporter="rbspy@1"),
]
