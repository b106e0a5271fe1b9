"""Photographs the Record page with a program that is already running.

    cd tests && /usr/bin/python3 -m screenshots.running_program FOLDER [LOOK...]
"""

import sys
import tempfile
from pathlib import Path

from screenshots.pages import LOOKS, shoot
from support.desktop import private_desktop
from support.places import CLI, EXAMPLE, rubies
from support.running_programs import running, search_for
from support.tidemark import Tidemark
from support.window import Window


def walk(window: Window, stem: str) -> None:
    tidemark = window.tidemark
    with running(tidemark, rubies()[0], [str(CLI), "record", "--standby", "--"]) as program:
        shoot(window.show_page("record"), f"{stem}-command.png")
        row = search_for(window, program)
        shoot(window, f"{stem}-chooser.png")
        row.click()
        window.find("Run a Command Instead")
        shoot(window, f"{stem}-chosen.png")
        window.press("Start")
        window.find("New Run", "frame")
        program.work()
        shoot(window, f"{stem}-recording.png")
        window.press("Stop")
        window.find("Save…", "push button")
        tidemark.run("control", program.pid, "start")
        window.show_page("record").find("Open Latest")
        shoot(window, f"{stem}-other.png")
        window.show_page("findings").find("Tune", "page tab").click()
        shoot(window, f"{stem}-tune.png")
        program.end()


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home, private_desktop() as desktop:
        window = Window(Tidemark(Path(home)), desktop)
        for look in sys.argv[2:] or ["light", "dark"]:
            walk(window.start(EXAMPLE, **LOOKS[look]), str(folder / look))
            window.quit()


if __name__ == "__main__":
    main()
