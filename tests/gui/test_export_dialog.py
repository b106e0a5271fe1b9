import json

import pytest

from support.places import FIXTURES

COLLECTIONS = FIXTURES / "gc/constructed-master-json.json"


def choose_format(window, title):
    """By keyboard, since the row may be scrolled out of sight."""
    titles = [row.name for row in window.find("Format").find_all(role="list item")]
    window.key("Home", *["Down"] * titles.index(title))
    window.wait(lambda: window.find(title, "list item").has_state("selected"), title)


def export(window, title, name):
    path = window.tidemark.folder / name
    window.action("win.export")
    choose_format(window, title)
    window.children[-1].press("Export…")
    window.choose_file(path)
    window.wait_for_text(f"Exported “{name}”")
    return path


def test_the_selected_range_is_exported(window, tidemark):
    window.start(COLLECTIONS).find("GC timeline").drag((0.3, 0.3), (0.6, 0.3))
    part = json.loads(export(window, "Collections as JSON", "part.json").read_text())
    whole = tidemark.json("export", COLLECTIONS, "--format", "raw-json")
    first = whole.index(part[0])
    assert 0 < first and first + len(part) < len(whole)
    assert part == whole[first:first + len(part)]


@pytest.mark.parametrize("file, title, name, start", [
    (COLLECTIONS, "Timeline as PDF", "chart.pdf", b"%PDF"),
    (None, "Flame Graph as PNG", "flame.png", b"\x89PNG"),
])
def test_charts(window, tidemark, file, title, name, start):
    stacks = tidemark.folder / "stacks.folded"
    stacks.write_text("a;b 3\na 1\n")
    window.start(file or stacks)
    assert export(window, title, name).read_bytes().startswith(start)


def test_arrow_keys_move_between_check_boxes_without_ticking_them(window):
    window.start(FIXTURES / "jruby/threads.json")
    window.action("win.export")
    choose_format(window, "Graph Report")
    merge = window.find("Merge threads", "check box")
    merge.click()
    window.wait(lambda: merge.has_state("checked"), "a tick")
    window.key("Down")
    details = window.find("Details: source lines and allocations", "check box")
    window.wait(lambda: details.has_state("focused"), "the box below")
    window.key("Up")
    window.wait(lambda: merge.has_state("focused"), "the box above")
    assert merge.has_state("checked") and not details.has_state("checked")


def test_a_report_equals_the_command_lines(window, tidemark):
    file = FIXTURES / "jruby/threads.json"
    window.start(file)
    window.action("win.export")
    choose_format(window, "Folded Stacks")
    window.wait_for_text("needs whole stacks")
    assert not window.children[-1].find("Export…", "push button").has_state("sensitive")
    window.key("Escape")
    window.wait_until_gone("Format")

    report = export(window, "Graph Report", "graph.txt")
    assert report.read_text() == tidemark.run("report", file, "--format", "graph").stdout
