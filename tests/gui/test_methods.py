import re

import pytest

from support.places import CASES, FIXTURES, rubies
from support.profiles import PROGRAM
from support.tidemark import Tidemark

STACKS = """\
App#run;App#slow;Db#query 60
App#run;App#slow 25
App#run;App#quick;Db#query 4
App#run;App#quick;Log#<b> 11
"""


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    tidemark = Tidemark(tmp_path_factory.mktemp("sessions"))
    command = [rubies()[0], tidemark.write(PROGRAM + "Process.wait(fork { Shop.new.tidy })")]
    return {mode: tidemark.record(command, "--mode", mode, "--allocations").session
            for mode in ("sample", "trace")}


def open_methods(window, file=None):
    if not file:
        file = window.tidemark.folder / "stacks.folded"
        file.write_text(STACKS)
    window.start(file, size=(1100, 760)).show_page("methods").wait_for_text("Total:")


def rows(window, table):
    return [[cell.children[0].name for cell in row.children]
            for row in window.find(table, "list").children]


def expect_rows(window, table, wanted):
    window.wait(lambda: rows(window, table) == wanted, f"{wanted} in {table}")


def expect_names(window, table, names):
    window.wait(lambda: [row[0] for row in rows(window, table)] == names.split(), names)


def search(window, text):
    window.key("ctrl+f", "Escape")
    window.type(text)


def test_flat_table_sorts_searches_and_shows_callers(window):
    open_methods(window)
    expect_rows(window, "Flat table", [
        ["Db#query", "64", "64"], ["App#slow", "85", "25"], ["Log#<b>", "11", "11"],
        ["(top)", "100", "0"], ["App#run", "100", "0"], ["App#quick", "15", "0"]])
    assert window.find("Flat table").find("85").description == "85.0%"
    expect_rows(window, "Callers of the method", [["App#slow", "60"], ["App#quick", "4"]])

    window.find("Callers of the method").find("App#quick", "label").click(count=2)
    expect_rows(window, "Callees of the method", [["Log#<b>", "11"], ["Db#query", "4"]])
    window.find("Flat table").find("Total", "label").click()
    expect_names(window, "Flat table", "(top) App#run App#slow Db#query App#quick Log#<b>")
    selected = [row for row in window.find("Flat table", "list").children
                if row.has_state("selected")]
    assert [row.name for row in selected] == ["App#quick, total 15, self 0"]

    search(window, "QU")
    expect_names(window, "Flat table", "Db#query App#quick")
    window.find("Flat table").find("Db#query", "label").click()
    window.key("ctrl+a", "ctrl+c")
    copied = "Method\tTotal\tSelf\nDb#query\t64\t64\nApp#quick\t15\t0\n"
    window.wait(lambda: window.clipboard() == copied, "the copied rows")
    search(window, "absent")
    window.wait_for_text("No method matches")


def test_trees_by_keyboard_and_pointer(window):
    open_methods(window)
    tree = "Top-down call tree"
    window.find("Call Tree").click()
    expect_names(window, tree, "(top) App#run App#slow Db#query App#quick")
    window.find(tree).find("App#quick", "label").click()
    window.key("Right")
    expect_names(window, tree, "(top) App#run App#slow Db#query App#quick Log#<b> Db#query")
    window.key("Up", "Left", "Left")
    expect_names(window, tree, "(top) App#run App#slow App#quick Log#<b> Db#query")
    expect_names(window, "Callees of the method", "Db#query")
    search(window, "log")
    expect_names(window, tree, "(top) App#run App#quick Log#<b>")

    search(window, "")
    window.find("Inverted").click()
    window.find("Inverted call tree").find("Db#query", "label").click(x=0.01)
    expect_rows(window, "Inverted call tree", [
        ["Db#query", "64"], ["App#slow", "60"], ["App#quick", "4"], ["App#slow", "25"],
        ["Log#<b>", "11"]])


def test_flame_graph_zooms(window):
    open_methods(window)
    window.find("Flame Graph").click()
    flame = window.find("Flame graph", "image")

    def click(x, row, expected):
        flame.click(x, (row + 0.5) * 21 / flame.extents[3])
        window.wait(lambda: flame.description.startswith(expected), expected)

    click(0.95, 2, "App#quick\nTotal: 15 (15.0%)")
    click(0.1, 3, "Log#<b>")  # it is this far left only once its caller fills the width
    expect_names(window, "Callers of the method", "App#quick")
    window.press("Reset Zoom")
    click(0.1, 3, "Db#query\nTotal: 60")
    window.key("Escape", "Up", "Right")
    window.wait(lambda: flame.description.startswith("App#quick"), "the keys to move")


def test_folds_and_zoom_outlast_a_change_while_hidden(window, tidemark):
    open_methods(window)
    tree = "Top-down call tree"
    window.find("Call Tree").click()
    window.find(tree).find("App#quick", "label").click()
    window.key("Right")
    expect_names(window, tree, "(top) App#run App#slow Db#query App#quick Log#<b> Db#query")
    window.find("Flame Graph").click()
    flame = window.find("Flame graph", "image")
    flame.click(0.95, 2.5 * 21 / flame.extents[3])
    window.wait(lambda: flame.description.startswith("App#quick"), "the zoom")

    window.show_page("filters")
    tidemark.run("filters", "add", "Db#query")
    window.wait(lambda: "Db#query" in [field.text for field in window.find_all(role="text")])
    window.show_page("methods").wait_for_text("Filters hide 1 method")
    assert window.find("Flame graph", "image").description.startswith("App#quick")
    assert window.find("Reset Zoom", "push button").has_state("sensitive")
    window.find("Call Tree").click()
    expect_names(window, tree, "(top) App#run App#slow App#quick Log#<b>")


def test_menu_adds_collectors_and_filters_apply_at_once(window, tidemark):
    def expect_collector(name, status):
        row = {"name": name, "status": status, "enabled": True}
        window.wait(lambda: row in tidemark.json("collectors", "list", "--json")["collectors"])

    def choose(index):
        """By position, since GTK 4.22 gives menu items no name."""
        window.find(role="menu").find_all(role="menu item")[index].press()
        window.wait_until_gone(None, "menu")

    collect, dont_collect, hide = range(1, 4)
    open_methods(window)
    window.find("Flat table").find("App#slow", "label").click(button=3)
    choose(collect)
    expect_collector("App#slow", "collect")
    window.find("Flat table").find("Db#query", "label").click()
    window.key("Menu")
    choose(dont_collect)
    expect_collector("Db#query", "dont-collect")

    window.find("Method Menu").click()
    choose(hide)
    window.wait_for_text("Filters hide 1 method")
    window.wait(lambda: rows(window, "Flat table")[0] == ["App#slow", "85", "85"], "the fold")
    tidemark.run("filters", "remove", "Db#query")
    window.wait(lambda: rows(window, "Flat table")[0][0] == "Db#query", "the method to return")


def test_traced_session_with_source_and_choosers(window, sessions):
    def calls_of_wait(count):
        window.wait(lambda: [row[3] for row in rows(window, "Flat table")] == count, f"{count}")

    open_methods(window, sessions["trace"])
    assert "YJIT" in window.wait_for_text("tracing inflates")
    search(window, "Shop#wait")
    calls_of_wait(["6"])
    window.find("Flat table").find("Shop#wait", "label").click(count=2)
    source = window.find("Source code")
    window.wait(lambda: "3    def wait(time) = sleep(time)" in source.text, "the source")
    window.key("Escape")
    window.wait_until_gone("Source code")

    processes, threads = window.find("Methods page").find_all(role="combo box")
    threads.choose(2)
    calls_of_wait(["1"])
    processes.choose(2)
    calls_of_wait([])
    search(window, "Shop#tidy")
    calls_of_wait(["1"])


def test_sampled_session_follows_the_range(window, sessions):
    open_methods(window, sessions["sample"])
    whole = window.wait_for_text("Call counts are unavailable")
    assert "Calls" not in window.find("Flat table").labels()
    window.find("Time range", "image").drag((0.5, 0.5), (0.7, 0.5))
    part = window.find(re.compile("^Selected range.*Total")).name
    assert whole not in part
    window.press("Clear Range")
    window.find(whole)


def test_pairs_offer_no_trees(window):
    open_methods(window, FIXTURES / "jruby/api.json")
    window.wait_for_text("only pairs")
    expect_rows(window, "Callers of the method",
                [["Object#compute", "150 ms", "1"], ["Object#log", "110 ms", "1"]])
    assert not window.find("Methods page").find_all(role="page tab")
    window.wait_for_text("Focusing and folding need whole stacks")
    assert not window.find("Focus", "push button").has_state("sensitive")
    assert not window.find("Fold Libraries").has_state("sensitive")


def test_gc_data_alone_says_how_to_get_methods(window):
    window.start(FIXTURES / "gc/r31-json-generate.json").show_page("methods")
    window.wait_for_text("sample or trace mode")


def test_sampled_figures_state_their_error(window):
    open_methods(window, CASES / "files/rbspy-collapsed.txt")
    window.wait_for_text("for example, 100 ± 22.")
    window.find("Total 420 ± 42, self 420 ± 42")
