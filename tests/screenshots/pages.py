"""Photographs the real window's pages, with the example open.

    cd tests && /usr/bin/python3 -m screenshots.pages          # the pictures in docs/images
    cd tests && /usr/bin/python3 -m screenshots.pages FOLDER   # every page, in several looks
"""

import sys
import tempfile
import time
from pathlib import Path

from support.desktop import private_desktop
from support.locales import speaking
from support.places import EXAMPLE, SOURCE
from support.tidemark import Tidemark
from support.window import Window, xdotool

PAGES = ["record", "collectors", "filters", "timeline", "collections", "requests", "methods",
         "memory", "findings", "compare", "runs"]
SMALL = (640, 480)
LOOKS = {
    "light": {"size": (1200, 720)},
    "dark": {"size": SMALL, "dark": True},
    "contrast-2x": {"size": SMALL, "high_contrast": True, "scale": 2},
    "de": {"size": SMALL, "env": speaking("de")},
    "ja": {"size": SMALL, "env": speaking("ja")},
}


def shoot(window, path):
    xdotool("mousemove", 0, 0)
    time.sleep(0.5)
    window.screenshot(path)


def for_the_docs(window):
    window.start(EXAMPLE, **LOOKS["light"])
    window.find("GC timeline", "image")
    shoot(window, SOURCE / "docs/images/timeline.png")
    window.show_page("methods").find("Flame Graph").click()
    shoot(window, SOURCE / "docs/images/methods.png")
    window.quit()


def every_page(window, folder, looks):
    folder.mkdir(parents=True, exist_ok=True)
    for name in looks:
        window.start(EXAMPLE, **LOOKS[name])
        for page in PAGES:
            shoot(window.show_page(page), folder / f"{name}-{page}.png")
        window.quit()


def main():
    with tempfile.TemporaryDirectory() as folder, private_desktop() as desktop:
        tidemark = Tidemark(Path(folder))
        tidemark.run("collectors", "initial", "off")
        tidemark.run("collectors", "add", "Shop::Server#handle")
        tidemark.run("collectors", "add", "Shop::Log#info", "--dont-collect")
        tidemark.run("collectors", "add", "Shop::Catalogue#load", "--disabled")
        window = Window(tidemark, desktop)
        try:
            if sys.argv[1:]:
                every_page(window, Path(sys.argv[1]), sys.argv[2:] or LOOKS)
            else:
                for_the_docs(window)
        finally:
            window.kill()


if __name__ == "__main__":
    main()
