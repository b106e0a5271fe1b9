"""Every page at 640×480, and what the shell puts around the pages."""

import re
import time

import pytest

from support.locales import LANGUAGES, speaking
from support.places import EXAMPLE, FIXTURES

PAGES = ("requests record collectors filters timeline collections methods findings compare "
         "runs memory").split()
KEYS = [*(f"alt+{number}" for number in range(10)), "ctrl+m"]
SMALL = (640, 480)


def within(inner, outer):
    (x, y, width, height), (left, top, room_x, room_y) = inner.extents, outer.extents
    return left <= x and x + width <= left + room_x and top <= y and y + height <= top + room_y


def expect_to_fit(window, page):
    """The shell would scroll a page that is too large, so that is what must not be needed."""
    time.sleep(0.4)  # A window that is too small grows at its next frame.
    frame = window.children[0]
    assert frame.extents[2] <= SMALL[0] and frame.extents[3] <= SMALL[1], page
    shell = frame.find(role="scroll pane")
    content = next(widget for widget in list(shell.walk())[1:] if len(widget.children) > 1)
    assert all(within(part, shell) for part in content.children if part.extents[3] > 0), page


def add_long_rows(tidemark):
    name = "Very::" * 20 + "Long#name"
    tidemark.run("collectors", "add", name, "--dont-collect")
    tidemark.run("filters", "add", name)


@pytest.mark.parametrize("look", [{}, {"dark": True, "scale": 2}, {"high_contrast": True}],
                         ids=["light", "dark-2x", "high-contrast"])
def test_every_page_fits_and_names_its_controls(window, tidemark, look):
    add_long_rows(tidemark)
    tidemark.run("collectors", "initial", "off")
    window.start(size=SMALL, **look).action("win.open-example")
    frame = window.find("Example", "frame")
    for key, page in zip(KEYS, PAGES, strict=True):
        window.key(key)
        expect_to_fit(window, page)
        controls = [widget for widget in frame.walk() if widget.role in ("text", "check box")]
        assert all(widget.name and not widget.name.startswith("Gtk") for widget in controls), page
    frame.find("Memory over time", "image")
    window.key("alt+9")
    frame.find("No Runs Yet")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_translated_page_fits(window, tidemark, language):
    add_long_rows(tidemark)
    window.start(EXAMPLE, size=SMALL, env=speaking(language))
    assert not window.find_all("Open", "push button")
    for page in PAGES:
        expect_to_fit(window.show_page(page), page)


def test_what_an_empty_page_says_is_whole_beneath_a_banner(window):
    """German is the longest language."""
    window.start(FIXTURES / "gc/constructed-master-json.json", size=SMALL, env=speaking("de"))
    for page, words in [("methods", "^Diese Sitzung enthält keine"), ("compare", "^Zeichnen Sie"),
                        ("runs", "^Jeder aufgezeichnete")]:
        text = scroller = window.show_page(page).find(re.compile(words), "label")
        while scroller.role != "scroll pane":
            scroller = scroller.parent
        window.wait(lambda: text.extents[3] > 0 and within(text, scroller), f"the text on {page}")


def test_the_columns_of_a_narrow_table_line_up(window):
    window.start(EXAMPLE, size=SMALL, env=speaking("de")).show_page("findings")
    window.find("Statistik", "page tab").click()
    table = window.find(re.compile("^Alle, Anzahl"), "list item").parent

    def right_edges():
        return {tuple(cell.extents[0] + cell.extents[2] for cell in row.find_all(role="label"))
                for row in table.children}

    window.wait(lambda: len(edges := right_edges()) == 1 and 0 < max(*edges) < SMALL[0], "columns")


def test_the_sidebar_folds_by_itself(window):
    window.start(EXAMPLE).find("Pages", "list")
    window.resize(*SMALL)
    window.wait_until_gone("Pages", "list")
    window.find("Timeline", "label")
    window.key("F9")
    window.wait(lambda: window.find("Timeline", "list item").has_state("focused"), "the sidebar")
    window.key("Down", "Down", "Down", "Return")
    window.wait_until_gone("Pages", "list")
    window.find("Methods", "label")
    window.resize(1100, 600)
    assert window.find("Pages", "list").find("Methods", "list item").has_state("selected")


def test_a_banner_is_whole_and_a_toast_covers_nothing(window, tidemark):
    file = FIXTURES / "gc/constructed-master-polled-overlap-gap.jsonl"
    note = tidemark.summary(file)["warnings"][0]
    banner = window.start(file, size=SMALL).find(note, "label")
    line_height = window.find(re.compile(r" GCs\b.* major$"), "label").extents[3]
    assert len(note) > 80
    window.wait(lambda: banner.extents[3] > 1.5 * line_height, "the note to wrap")

    window.show_page("filters").action("win.reset")
    toast = window.toast("These settings are already the defaults").find(role="label")
    page = window.show_page("timeline").children[0].find(role="scroll pane")
    window.wait(lambda: toast.extents[1] >= page.extents[1] + page.extents[3], "a row of its own")


def test_a_newer_toast_ends_an_older_one(window, tidemark):
    tidemark.run("filters", "add", "Shop")
    window.start().show_page("filters").action("win.reset")
    window.toast("Undo")
    window.action("win.reset")
    window.toast("These settings are already the defaults")
    window.wait_until_gone("These settings are already the defaults", "label")
    assert not window.find_all("Undo", "push button")
    window.action("win.undo")
    window.find("1 row")


def test_a_session_with_no_gc_to_show_opens_on_methods(window, tidemark, any_ruby):
    program = tidemark.write("def work = sleep(0.05); GC.start; work")
    recording = tidemark.record([any_ruby, program], "--initial", "off", "--collect", "work")
    window.start(recording.session)
    window.wait(lambda: window.find("Methods", "list item").has_state("selected"), "Methods")
