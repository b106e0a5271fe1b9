"""Sets of collectors, searching and reordering, and names from source, in the window."""

import re

import pytest

from support.locales import speaking
from support.places import EXAMPLE, FIXTURES
from support.rule_page import RulePage, write_rows
from support.setup_pages import saved_collectors, shown_names
from support.window import xdotool

SET_ACTIONS = ["new", "duplicate", "rename", "delete", "import", "export"]


def expect_saved(window, names):
    window.wait(lambda: [row[0] for row in saved_collectors(window.tidemark)] == names, f"{names}")


def expect_sets(window, *expected):
    """The one in use begins with a star."""
    def listed():
        sets = window.tidemark.json("collectors", "sets", "--json")["sets"]
        return tuple("*" * each["in_use"] + each["name"] for each in sets)

    window.wait(lambda: listed() == expected, f"the sets {expected}")


def expect_focus(window, name):
    window.wait(lambda: any(each.has_state("focused") for each in window.find_all(name)), name)


def choose(window, item):
    """A set by its position, or an action. GTK 4.22 gives menu items no name."""
    window.key("alt+s")
    menu = window.find(role="menu")
    items = [each for each in menu.walk() if each.role.endswith("menu item")]
    items[SET_ACTIONS.index(item) - len(SET_ACTIONS) if item in SET_ACTIONS else item].press()
    window.wait_until_gone(None, "menu")


def give_name(window, name):
    expect_focus(window, "Name of the set")
    xdotool("key", "ctrl+a")
    xdotool("type", name)
    xdotool("key", "Return")


def test_sets(window, tidemark):
    tidemark.settings_file.parent.mkdir(parents=True)
    old = (FIXTURES / "settings/version-1.ini").read_text()
    tidemark.settings_file.write_text(old)
    names = [row[0] for row in saved_collectors(tidemark)]
    window.start().show_page("collectors").find("Set of collectors: Default")
    assert shown_names(window) == names

    choose(window, "duplicate")
    give_name(window, "default")
    window.find("There is already a set “default”")
    give_name(window, "<b>my_set")
    window.find("Set of collectors: <b>my_set")
    assert shown_names(window) == names
    choose(window, "export")
    window.choose_file(tidemark.folder / "team.ini")
    window.toast("exported to “team.ini”")
    choose(window, "new")
    give_name(window, "Jobs")
    expect_sets(window, "Default", "<b>my_set", "*Jobs")
    assert shown_names(window) == []
    assert window.find(re.compile("normally ON")).has_state("checked")

    tidemark.run("collectors", "add", "Job#perform")
    window.wait(lambda: shown_names(window) == ["Job#perform"])
    choose(window, "rename")
    give_name(window, "Work")
    choose(window, "delete")
    expect_sets(window, "*Default", "<b>my_set")
    window.toast("Undo").press("Undo")
    expect_sets(window, "Default", "<b>my_set", "*Work")
    assert shown_names(window) == ["Job#perform"]

    choose(window, "import")
    window.choose_file(tidemark.folder / "team.ini")
    expect_sets(window, "Default", "<b>my_set", "*<b>my_set 2", "Work")
    assert shown_names(window) == names
    choose(window, "import")
    window.choose_file(EXAMPLE)
    window.wait_for_text("Cannot import collectors from")
    window.key("Escape")
    window.wait(lambda: len(window.x_windows()) == 1, "the message to close")
    choose(window, 0)
    expect_sets(window, "*Default", "<b>my_set", "<b>my_set 2", "Work")
    assert tidemark.settings_file.read_text().startswith(old.replace("version=1", "version=2"))


def test_rows_move_by_keyboard_button_and_drag(window, tidemark):
    tidemark.run("collectors", "add", "a", "b", "c", "d")
    view = RulePage(window.start(), "collectors")
    window.find("The last matching row wins")
    view.rows()[0]["name"].click()
    for keys, order in [(["alt+Down"], "bacd"), (["alt+End"], "bcda"), (["alt+Up"], "bcad"),
                        (["Return", "shift+Down", "alt+Home"], "adbc")]:
        window.key(*keys)
        expect_saved(window, list(order))
        assert shown_names(window) == list(order)
    window.press("Move Down")
    expect_saved(window, list("badc"))
    window.find("Moved to row 2 of 4")

    window.find("Handle, row 4").point()
    xdotool("mousedown", 1)
    for row, height in [(3, 0.5), (2, 0.5), (1, 0.4), (1, 0.2)]:
        window.find(f"Row {row}").point(0.3, height)
    xdotool("mouseup", 1)
    expect_saved(window, list("cbad"))
    view.rows()[0]["name"].click()
    window.key("End", "x", "Return", "ctrl+z")
    expect_saved(window, ["b", "a", "d", "cx"])


def test_a_search_limits_the_buttons_to_what_it_shows(window, tidemark):
    names = write_rows(tidemark, 200)
    found = [name for name in names if "#m17" in name]
    window.start().show_page("collectors").find("200 rows")
    assert len(shown_names(window)) < 30, "rows that are out of sight have no editors"
    window.key("ctrl+f", "Return", "End")
    window.wait(lambda: names[-2] in shown_names(window), "the end to come into sight")
    window.key("ctrl+f")
    window.type("#M17")
    window.find("11 of 200")
    assert shown_names(window) == found

    window.key("Return", "alt+Down")
    names.insert(names.index(found[1]), names.pop(names.index(found[0])))
    expect_saved(window, names)
    window.press("Disable Shown")
    window.find("11 rows disabled")
    assert {name for name, _, enabled in saved_collectors(tidemark) if not enabled} == set(found)
    window.press("Remove Shown")
    window.find("0 of 189")
    window.find("No row contains this text.")
    window.toast("Undo").press("Undo")
    expect_saved(window, names)

    window.press("Add")
    expect_focus(window, "Name, row 201")
    window.find("Remove All", "push button")
    window.wait(lambda: window.find("Name, row 200").text == names[-1])
    window.type("Last#one")
    window.key("ctrl+q")
    window.wait_for_exit()
    assert saved_collectors(tidemark)[-1][0] == "Last#one", "quitting at once saves the typing"


def test_by_keyboard_alone_with_names_from_source(window, tidemark, any_ruby):
    (tidemark.folder / "shop.rb").write_text(
        "module Shop\n  class Cart\n    def total = 1\n  end\nend\nShop::Cart.new.total\n")
    window.start().show_page("record").find("Command", "text").set_text(f"{any_ruby} shop.rb")
    window.show_page("collectors").key("alt+a")
    expect_focus(window, "Name, row 1")
    window.type("tot")
    window.find("Suggested names").find("Shop::Cart#total")
    window.key("Down", "Return", "ctrl+r")
    window.toast("ended with exit status 0")
    window.show_page("collectors").find("Fired 1 time")

    window.key("ctrl+f", "Return", "Return")
    expect_focus(window, "Name, row 1")
    window.key("End", "s", "Tab")
    status = window.find("Status, row 1", "combo box")
    assert status.name == "Status, row 1"
    assert [each.name for each in status.walk() if each.has_state("focused")] == ["Status, row 1"]
    window.key("space")
    window.wait(lambda: window.x_windows(popups=True), "the choices")
    xdotool("key", "--delay", 60, "Down", "Return")
    window.wait_for_popups_to_close()
    window.key("shift+Tab", "shift+Tab", "space")
    changed = ("Shop::Cart#totals", "dont-collect", False)
    window.wait(lambda: saved_collectors(tidemark) == [changed])


@pytest.mark.parametrize("language, add", [(None, "Add"), ("de", "Hinzufügen")])
def test_long_names_leave_everything_in_a_small_window(window, tidemark, language, add):
    long_name = "Very::" * 38 + "Long#name"
    tidemark.run("collectors", "new-set", "W" * 60)
    tidemark.run("collectors", "add", long_name)
    tidemark.run("filters", "add", long_name)
    window.start(EXAMPLE, env=language and speaking(language)).show_page("collectors").key("F9")
    window.resize(640, 480)
    for page in ("filters", "collectors"):
        window.show_page(page).key("ctrl+f", "V")
        row = window.find(role="combo box").parent.parent
        frame = window.children[0]
        for widget in (window.find(add), row.find(role="check box"), row.find(role="combo box")):
            x, y, width, height = widget.extents
            assert 0 <= x < x + width <= 640 and 0 <= y < y + height <= 480
        assert frame.extents[2] <= 652 and frame.extents[3] <= 492
        assert row.find(role="text").extents[2] > 250
