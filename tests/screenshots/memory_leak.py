"""Follows the first section of docs/memory.md in the real window, and retakes its pictures.

    cd tests && /usr/bin/python3 -m screenshots.memory_leak [LEAKING_SESSION FIXED_SESSION]

Without sessions it records Redmine twice, which needs a quiet machine.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

from screenshots.pages import shoot
from support import leaking_redmine
from support.compare_page import add_file
from support.desktop import private_desktop
from support.places import SOURCE
from support.tidemark import Tidemark
from support.window import Window

REQUESTS = 800
PART_BYTES = 25_000  # enough to show on the chart beside Redmine itself
WHEEL_DOWN = 5
HOLDER = "PlantedFragments::STORE"


def picture(name: str) -> Path:
    return SOURCE / f"docs/images/memory-{name}.png"


def find_the_leak(window: Window) -> None:
    window.show_page("memory").find(re.compile(f"held by {HOLDER}"), "heading")
    shoot(window, picture("verdict"))

    window.press("Objects")
    window.find("Sampled objects").find(re.compile(r"leaks\.rb:\d+, Class String"))
    shoot(window, picture("line"))

    window.press("Holders")
    window.find("Heap contents").find(re.compile(f"^{HOLDER}.*, Class")).click(x=0.2)
    window.key("Right")
    window.find("Heap contents").find(re.compile(r"^leaks\.rb:\d+, Class String"))
    shoot(window, picture("holder"))


def prove_the_fix(window: Window, leaking: Path, fixed: Path) -> None:
    window.open(fixed)
    window.find(fixed.name, "frame")
    window.show_page("memory").press("Summary")
    window.find(re.compile("steady|does not grow"), "heading")
    shoot(window, picture("fixed"))

    window.show_page("compare")
    for side, session in [("Base", leaking), ("New", fixed)]:
        add_file(window, side, session)
        window.find(f"Remove {session.name}")
    window.find(re.compile("^Growth per request", re.IGNORECASE), "list item")
    window.find("Requests by Label").click(button=WHEEL_DOWN, count=9)
    shoot(window, picture("compare"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, private_desktop() as desktop:
        names = sys.argv[1:] or [f"{folder}/redmine.tidemark", f"{folder}/fixed.tidemark"]
        leaking, fixed = (Path(name).resolve() for name in names)
        if not sys.argv[1:]:
            os.environ["PLANTED_PART_BYTES"] = str(PART_BYTES)
            leaking_redmine.record(leaking, "cache", REQUESTS)
            leaking_redmine.record(fixed, "bounded-cache", REQUESTS)
        window = Window(Tidemark(Path(folder)), desktop)
        try:
            find_the_leak(window.start(leaking, size=(1280, 800)))
            prove_the_fix(window, leaking, fixed)
            window.quit()
        finally:
            window.kill()


if __name__ == "__main__":
    main()
