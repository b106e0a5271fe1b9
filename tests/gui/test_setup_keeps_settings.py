"""Keys and clicks that could cost the user a setting. test_rule_pages_property.py mixes them."""

import pytest

from support.places import EXAMPLE
from support.rule_model import read_saved
from support.rule_page import RulePage, input_barrier
from support.setup_pages import add_row, shown_names, start_recording
from support.window import xdotool

NAMES = ["A#a", "B#b", "C#c"]
PAGES = ["collectors", "filters"]


def press(window, *keys):
    """Returns when the window has handled the keys."""
    window.key(*keys)
    with input_barrier(window) as barrier:
        barrier.wait()


def saved(window, page="collectors"):
    return read_saved(window.tidemark.settings_file.read_text(), page)


def saved_names(window, page="collectors"):
    return [row[0] for row in saved(window, page)[1]]


def expect_typed(window, names, page="collectors"):
    """Typing is saved after a pause."""
    window.wait(lambda: saved_names(window, page) == names, f"{names} to be saved")


def open_page(window, page, *arguments):
    window.tidemark.run(page, "add", *NAMES)
    return RulePage(window.start(*arguments), page)


@pytest.mark.parametrize("page", PAGES)
def test_editing_a_name(window, page):
    view = open_page(window, page)
    view.rows()[0]["name"].click()
    press(window, "Return", "Delete")
    assert saved_names(window, page) == ["B#b", "C#c"]

    view.rows()[0]["name"].click()
    press(window, "ctrl+z", "ctrl+z", "ctrl+shift+z")
    assert saved_names(window, page) == shown_names(window) == ["B#b", "C#c"]
    press(window, "ctrl+a", "x")
    expect_typed(window, ["x", "C#c"], page)
    press(window, "ctrl+z")
    expect_typed(window, ["B#b", "C#c"], page)
    assert shown_names(window) == ["B#b", "C#c"]
    press(window, "End", "y", "Escape")
    assert saved_names(window, page) == shown_names(window) == ["B#b", "C#c"]
    assert view.focus() == ("row", 0)

    view.rows()[1]["name"].click()
    press(window, "End", *["BackSpace"] * 3)
    assert shown_names(window) == ["B#b", ""]
    expect_typed(window, ["B#b", "C#c"], page)
    press(window, "Return", "ctrl+z")
    assert saved_names(window, page) == shown_names(window) == NAMES


@pytest.mark.parametrize("page", PAGES)
def test_buttons_and_delete(window, page):
    view = open_page(window, page)
    window.tidemark.run(page, "disable", "B#b")
    window.wait(lambda: not view.shown()[1][1])
    before = saved(window, page)
    for label in ("Enable All", "Enable All", "Disable All"):
        view.controls[label].click()
    press(window, "ctrl+z", "ctrl+z")
    assert saved(window, page) == before

    for _ in range(3):
        view.controls["Add"].click()
    press(window, "ctrl+a", "space")
    assert shown_names(window) == [*NAMES, " "] and view.selected() == [3]
    press(window, "x", "Escape")
    assert shown_names(window) == NAMES and saved(window, page) == before

    view.rows()[1]["name"].click()
    press(window, "Return")
    for names, focus in [(["A#a", "C#c"], ("row", 1)), (["A#a"], ("row", 0)), ([], ("Add", None))]:
        press(window, "Delete")
        assert saved_names(window, page) == names and view.focus() == focus


@pytest.mark.parametrize("initial, other", [("off", 0), ("on", 1)])
def test_arrows_only_move_among_the_initial_states(window, tidemark, initial, other):
    tidemark.run("collectors", "initial", initial)
    view = open_page(window, "collectors")
    view.rows()[0]["name"].click()
    press(window, "Return", "Delete", "Up", "Up")
    assert saved(window)[0] == initial and view.focus() == ("row", 0)
    view.controls["Remove All"].click()
    for key in ["Up", "Up", "Up", "Down", "Down", "KP_Up", "KP_Up", "Right", "ctrl+Left"]:
        press(window, key)
        assert saved(window)[0] == initial
    press(window, *["Down"] * other, "space")
    window.wait(lambda: saved(window)[0] != initial, "Space to choose")


def test_arrows_leave_a_check_box_as_it_is(window):
    view = open_page(window, "collectors")
    before = saved(window)
    for index, key in [(1, "Left"), (1, "Right"), (0, "Up"), (2, "Down"), (2, "ctrl+KP_Down")]:
        view.rows()[index]["name"].click()
        press(window, "shift+Tab")
        assert view.focus() == ("enabled", index)
        press(window, key)
        assert saved(window) == before and view.focus()[0] != "enabled"


def test_an_edit_stays_with_its_row(window, tidemark):
    view = open_page(window, "collectors")
    view.rows()[1]["name"].click()
    press(window, "End", "x", "space")
    tidemark.run("collectors", "remove", "A#a")
    window.wait(lambda: shown_names(window) == ["B#bx ", "C#c"])
    window.action("win.help")
    window.find("Collectors Help")
    window.key("Escape")
    window.wait(lambda: len(window.x_windows()) == 1, "the help to close")
    press(window, "y")
    expect_typed(window, ["B#bx y", "C#c"])
    press(window, "Escape")
    assert saved_names(window) == ["B#b", "C#c"]


def test_escape_closes_the_suggestions_before_it_cancels(window):
    view = open_page(window, "collectors", EXAMPLE)
    view.rows()[0]["name"].click()
    press(window, "ctrl+a", "e")
    window.find("Suggested names")
    press(window, "Escape")
    expect_typed(window, ["e", *NAMES[1:]])
    assert not window.x_windows(popups=True)
    press(window, "a", "Down", "Return")
    window.wait(lambda: "#" in saved_names(window)[0], "the chosen name to be saved")
    assert saved_names(window) != NAMES
    press(window, "Escape")
    assert saved_names(window) == NAMES and not window.x_windows(popups=True)


def test_edits_are_saved_when_a_damaged_file_is_mended(window, tidemark):
    tidemark.settings_file.parent.mkdir(parents=True)
    tidemark.settings_file.write_text("[Collector 1]\nnome=A#a\n")
    window.start().show_page("collectors").wait_for_text("is missing")
    add_row(window, "B#b")
    tidemark.settings_file.write_text("[Collector 1]\nname=A#a\n")
    window.wait(lambda: shown_names(window) == ["A#a", "B#b"])
    assert saved_names(window) == ["A#a", "B#b"]


def test_the_record_page(window, tidemark, any_ruby):
    tidemark.settings_file.parent.mkdir(parents=True)
    tidemark.settings_file.write_text("[Record]\ninterval-us=1234\n[Collector 1]\nname=A#a\n")
    window.start().show_page("collectors").press("Remove All")
    window.wait(lambda: saved_names(window) == [])
    before = tidemark.settings_file.read_text()
    assert "interval-us=1234" in before

    interval = window.show_page("record").find("Sample interval", "spin button")
    interval.click(x=0.2)
    xdotool("click", 4)
    press(window, "ctrl+z", "Tab")
    interval.click(x=0.2)
    press(window, "ctrl+a", "BackSpace", "Tab")
    assert tidemark.settings_file.read_text() == before

    start_recording(window, any_ruby, "-e", "1")
    window.find("Save…", "push button")
    window.quit()
    command = window.start().show_page("record").find("Command", "text")
    command.click()
    press(window, "ctrl+z")
    assert command.text == f"{any_ruby} -e 1"
