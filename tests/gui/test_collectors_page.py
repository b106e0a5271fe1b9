"""The Performance Collectors and Filters pages: every button, and what they save."""

import pytest

from support.setup_pages import add_row, saved_collectors, shown_names

NAMES = ["A#a", "B#b", "C#c"]


@pytest.fixture
def page(window, tidemark):
    tidemark.run("collectors", "add", *NAMES)
    return window.start().show_page("collectors")


def expect_names(window, names):
    window.wait(lambda: shown_names(window) == names, f"the rows {names}")
    assert [row[0] for row in saved_collectors(window.tidemark)] == names


def expect_enabled(window, enabled):
    window.wait(lambda: [row[2] for row in saved_collectors(window.tidemark)] == enabled)
    boxes = [window.find(f"Enabled, row {number}") for number in (1, 2, 3)]
    assert [box.has_state("checked") for box in boxes] == enabled


def initial_state(tidemark):
    return tidemark.json("collectors", "list", "--json")["initial"]


def test_add_edits_in_place_and_saves_at_once(page, tidemark):
    add_row(page, "Shop::Cart#total")
    page.wait(lambda: saved_collectors(tidemark)[3:] == [("Shop::Cart#total", "collect", True)])
    page.find("Status, row 4").choose(1)
    page.wait(lambda: saved_collectors(tidemark)[3] == ("Shop::Cart#total", "dont-collect", True))
    page.find("Enabled, row 4").click()
    page.wait(lambda: saved_collectors(tidemark)[3] == ("Shop::Cart#total", "dont-collect", False))

    page.press("Add")
    page.find("Name, row 5")
    assert len(saved_collectors(tidemark)) == 4, "a blank row is not stored"


def test_remove_takes_the_selected_rows_and_can_be_undone(page):
    assert not page.find("Remove", "push button").has_state("sensitive")
    page.find("Name, row 2").click()
    page.find("Name, row 1").click()
    page.find("Name, row 3").click(holding="ctrl")
    page.key("ctrl+c")
    page.wait(lambda: page.clipboard() == "Enabled\tA#a\tCollect\nEnabled\tC#c\tCollect\n")
    page.press("Remove")
    expect_names(page, ["B#b"])
    page.toast("2 collectors removed")
    page.find("Name, row 1").set_text("B#edited")
    page.toast("Undo").press("Undo")
    expect_names(page, ["A#a", "B#edited", "C#c"])


def test_remove_all_and_undo_by_keyboard(page):
    page.find("Name, row 2").click()
    page.key("Return", "Delete")
    expect_names(page, ["A#a", "C#c"])
    page.press("Remove All")
    expect_names(page, [])
    page.key("ctrl+z")
    expect_names(page, ["A#a", "C#c"])
    page.key("ctrl+z")
    expect_names(page, NAMES)


def test_disable_all_and_enable_all_leave_the_status_alone(page, tidemark):
    tidemark.run("collectors", "status", "B#b", "dont-collect")
    page.find("Status, row 2").find("Don't Collect")
    page.press("Disable All")
    expect_enabled(page, [False] * 3)
    page.press("Enable All")
    expect_enabled(page, [True] * 3)
    assert [row[1] for row in saved_collectors(tidemark)] == ["collect", "dont-collect", "collect"]


def test_warns_while_nothing_can_be_collected(page, tidemark):
    page.find("Collection is normally OFF, until a collector switches it on").click()
    page.wait(lambda: initial_state(tidemark) == "off")
    assert not any("Nothing will be" in label for label in page.labels())
    page.press("Disable All")
    warning = page.wait_for_text("Nothing will be collected")
    page.find("Collection is normally ON, until a collector switches it off").click()
    page.wait_until_gone(warning)
    assert initial_state(tidemark) == "on"


def test_reset_is_for_this_page_only(page, tidemark):
    tidemark.run("collectors", "initial", "off")
    tidemark.run("filters", "add", "Logger")
    before = tidemark.settings_file.read_text()
    page.wait(lambda: page.find(
        "Collection is normally OFF, until a collector switches it on").has_state("checked"))
    page.press("Reset")
    expect_names(page, [])
    assert initial_state(tidemark) == "on"
    assert "Logger" in tidemark.run("filters", "list").stdout
    page.toast("Undo").press("Undo")
    page.wait(lambda: tidemark.settings_file.read_text() == before)


def test_reset_all_asks_first(page, tidemark):
    tidemark.run("filters", "add", "Logger")
    page.show_page("record").find("Allocations", "check box").click()
    page.wait(lambda: "allocations=true" in tidemark.settings_file.read_text())
    before = tidemark.settings_file.read_text()
    page.show_page("collectors").press("Reset All")
    page.press("Cancel")
    page.wait_until_gone("Reset All Settings?")
    assert tidemark.settings_file.read_text() == before

    page.press("Reset All")
    page.press("Reset Everything")
    expect_names(page, [])
    after = tidemark.settings_file.read_text()
    assert "Logger" not in after and "allocations=false" in after
    page.toast("Undo").press("Undo")
    page.wait(lambda: tidemark.settings_file.read_text() == before)


def test_an_invalid_name_is_flagged_in_its_row(page):
    entry = page.find("Name, row 2")
    for name, reason in [("cart#total", "capital letter"), ("<b>A#a(x)", "arguments")]:
        entry.set_text(name)
        page.find("Row 2").wait_for_text(reason)
        assert reason in entry.description
    entry.set_text("C#c()")
    page.find("Row 2").wait_for_text("A later row has the same name")
    entry.set_text("Cart#total")
    page.wait(lambda: entry.description == "")


def test_notices_the_command_line_before_any_file_exists(window, tidemark):
    window.start().show_page("collectors").wait_for_text("never to a running one")
    tidemark.run("collectors", "add", *NAMES)
    expect_names(window, NAMES)
    tidemark.run("collectors", "remove", "B#b")
    expect_names(window, ["A#a", "C#c"])


@pytest.mark.parametrize("content, message", [
    ("[Tidemark]\nversion=7\n", "newer Tidemark"),
    ("<not> a settings file", "Line 1"),
])
def test_an_unusable_file_is_reported_and_kept(window, tidemark, content, message):
    tidemark.settings_file.parent.mkdir(parents=True)
    tidemark.settings_file.write_text(content)
    report = window.start().show_page("collectors").wait_for_text(message)
    add_row(window, "A#a")
    assert tidemark.settings_file.read_text() == content

    window.press("Set It Aside")
    window.wait_until_gone(report)
    assert tidemark.settings_file.with_suffix(".ini.kept-1").read_text() == content
    expect_names(window, ["A#a"])


def test_help_has_worked_examples(page):
    page.press("Help and Examples")
    page.find("Collectors Help").wait_for_text("add Report#build as Collect")
    page.key("Escape")
    page.wait_until_gone("Collectors Help")


def test_filters_page(page, tidemark):
    def saved():
        return tidemark.json("filters", "list", "--json")

    page.show_page("filters").wait_for_text("use a collector")
    add_row(page, "lib/log.rb")
    page.find("Row 1").wait_for_text("capital letter")
    page.find("Kind, row 1").choose(2)
    page.wait(lambda: page.find("Name, row 1").description == "")
    page.find("Hide the standard library and gems", "check box").click()
    page.wait(lambda: saved() == {
        "hide_libraries": True,
        "filters": [{"pattern": "lib/log.rb", "kind": "file", "enabled": True}],
    })
    page.press("Reset")
    page.wait(lambda: saved() == {"hide_libraries": False, "filters": []})
    assert [row[0] for row in saved_collectors(tidemark)] == NAMES
