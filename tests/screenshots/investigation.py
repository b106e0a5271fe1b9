"""Follows docs/investigation.md in the real window, and retakes its pictures.

    cd tests && /usr/bin/python3 -m screenshots.investigation
"""

import re
import tempfile
from pathlib import Path

from support.compare_page import add_file
from support.desktop import private_desktop
from support.places import SOURCE, TESTS
from support.tidemark import Tidemark
from support.window import Window, xdotool

RECORD = ["--collect", "Server#handle", "--allocations", "--", "ruby",
          "tests/workloads/spikes_gc.rb"]
RUNS = (1, 2, 3)


def shoot(window, name):
    xdotool("mousemove", 0, 0)
    window.screenshot(SOURCE / f"docs/images/investigation-{name}.png")


def find_the_cause(window):
    window.show_page("timeline").find("GC timeline", "image")
    shoot(window, "timeline")
    window.show_page("findings").wait_for_text("GC is the cause")
    shoot(window, "verdict")
    window.press("Show Slow Requests")
    window.wait_for_text("Slowest Requests")
    shoot(window, "slow-calls")
    window.find("Triggers", "page tab").click()
    window.wait_for_text("Top Triggers")
    shoot(window, "triggers")


def tune(window):
    """Returns the recommended settings."""
    window.find("Tune", "page tab").click()
    window.wait_for_text("The command will run")
    window.find_all(role="text")[-2].set_text("")  # the folder is a temporary one
    window.press("Start Tuning")
    window.wait(lambda: window.find_all("A setting improves latency"), "tuning", timeout=300)
    shoot(window, "tune")
    lines = window.find(re.compile("^export ")).name.splitlines()
    return dict(line.removeprefix("export ").split("=") for line in lines)


def prove(window, tidemark, settings):
    for run in RUNS:
        tidemark.run("record", "-o", f"before{run}.tidemark", *RECORD)
        tidemark.run("record", "-o", f"after{run}.tidemark", *RECORD, env=settings)
    window.show_page("compare")
    window.resize(1100, 960)
    for run in RUNS:
        for side, name in [("Base", f"before{run}.tidemark"), ("New", f"after{run}.tidemark")]:
            add_file(window, side, tidemark.folder / name)
            window.find(f"Remove {name}")
    window.find(re.compile("^Latency p99 .*3 Runs.*3 Runs.*better"))
    shoot(window, "compare")


def main():
    with tempfile.TemporaryDirectory() as folder, private_desktop() as desktop:
        tidemark = Tidemark(Path(folder))
        (tidemark.folder / "tests").symlink_to(TESTS)
        tidemark.run("record", "-o", "spikes.tidemark", *RECORD)
        window = Window(tidemark, desktop)
        try:
            window.start("spikes.tidemark", size=(1100, 680))
            find_the_cause(window)
            prove(window, tidemark, tune(window))
            window.quit()
        finally:
            window.kill()


if __name__ == "__main__":
    main()
