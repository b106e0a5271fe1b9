"""Follows the first section of docs/requests.md in the real window, and retakes its pictures.

    cd tests && /usr/bin/python3 -m screenshots.slow_request [SESSION]

Without a session it records Redmine, which needs a quiet machine.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from screenshots.pages import shoot
from support import planted_redmine
from support.desktop import private_desktop
from support.places import SOURCE
from support.tidemark import Tidemark
from support.window import Window

REQUESTS = 600
TITLE_BAR_HEIGHT = 47  # left out, since it shows where the checkout is


def picture(name):
    return SOURCE / f"docs/images/requests-{name}.png"


def walk(window):
    window.show_page("requests")
    window.find(re.compile(f"^{planted_redmine.SLOW_LABEL}, Count")).click(x=0.1)
    window.wait_for_text(planted_redmine.SLOW_METHOD)
    shoot(window, picture("page"))

    window.find(re.compile(planted_redmine.SLOW_METHOD), "list item").click()
    window.wait(lambda: len(window.x_windows()) == 2, "View Source")
    window.wait_for_text("Line 15: Total")
    time.sleep(0.5)
    subprocess.run(["convert", f"x:{window.focus()}", "-chop", f"0x{TITLE_BAR_HEIGHT}", "+repage",
                    picture("source")], check=True)
    window.key("Escape")
    window.wait(lambda: len(window.x_windows()) == 1, "View Source to close")

    window.find("Latency over time", "image").click(0.02, 0.02)
    window.key("l")
    window.press("Show on Timeline")
    window.find("GC timeline", "image")
    shoot(window, picture("timeline"))

    window.show_page("findings").wait_for_text("Requests repeat the same query")


def main():
    with tempfile.TemporaryDirectory() as folder, private_desktop() as desktop:
        session = Path(sys.argv[1] if sys.argv[1:] else f"{folder}/redmine.tidemark").resolve()
        if not sys.argv[1:]:
            planted_redmine.record(session, REQUESTS)
        window = Window(Tidemark(Path(folder)), desktop)
        try:
            walk(window.start(session, size=(1280, 860)))
            window.quit()
        finally:
            window.kill()


if __name__ == "__main__":
    main()
