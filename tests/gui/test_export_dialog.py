import json

import pytest

from support.places import EXAMPLE, FIXTURES

GCS = FIXTURES / "gc/constructed-master-json.json"


def choose_format(window, title):
    """By keyboard, since the row may be scrolled out of sight."""
    titles = [row.name for row in window.find("Format").find_all(role="list item")]
    window.key("Home", *["Down"] * titles.index(title))
    window.wait(lambda: window.find(title, "list item").has_state("selected"), title)


def export(window, title, name, has_notes=False):
    path = window.tidemark.folder / name
    window.wait_until_gone("Format")
    window.key("ctrl+e")
    choose_format(window, title)
    window.children[-1].press("Export…")
    window.choose_file(path)
    (window.find if has_notes else window.toast)(f"Exported “{name}”")
    return path


def test_the_selected_range_is_exported(window, tidemark):
    window.start(GCS).find("GC timeline").drag((0.3, 0.3), (0.6, 0.3))
    part = json.loads(export(window, "GCs as JSON", "part.json").read_text())
    whole = tidemark.json("export", GCS, "--format", "raw-json")
    first = whole.index(part[0])
    assert 0 < first and first + len(part) < len(whole)
    assert part == whole[first:first + len(part)]


def test_the_timeline_is_exported_as_the_page_shows_it(window, tidemark):
    page = window.start(GCS, size=(1200, 720)).find("Timeline page")
    for button in ("Log Scale", "GC Number", "Compact", "Heap Total"):
        page.press(button)
    exported = export(window, "Timeline as PNG", "page.png")
    tidemark.run("chart", GCS, "-o", "cli.png", "--layout", "lanes", "--log", "--x-axis", "number",
                 "--series", "wall,mark,sweep,heap-used,major")
    assert exported.read_bytes() == (tidemark.folder / "cli.png").read_bytes()


@pytest.mark.parametrize("file, title, name, start, has_notes", [
    (GCS, "Timeline as PDF", "chart.pdf", b"%PDF", False),
    (None, "Flame Graph as PNG", "flame.png", b"\x89PNG", True),
])
def test_charts(window, tidemark, file, title, name, start, has_notes):
    stacks = tidemark.folder / "stacks.folded"
    stacks.write_text("a;b 3\na 1\n")
    window.start(file or stacks)
    assert export(window, title, name, has_notes).read_bytes().startswith(start)


def test_arrow_keys_move_between_check_boxes_without_ticking_them(window):
    window.start(FIXTURES / "jruby/threads.json")
    window.action("win.export")
    choose_format(window, "Graph Report")
    merge = window.find("Merge threads", "check box")
    assert merge.has_state("checked")
    merge.click()
    window.wait(lambda: not merge.has_state("checked"), "no tick")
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
    expected = tidemark.run("report", file, "--format=graph", "--merge-threads", "--sort=self")
    assert report.read_text() == expected.stdout


def test_the_format_of_the_page_is_preselected(window):
    def expect(title):
        window.key("ctrl+e")
        window.wait(lambda: window.find("Format").find(title, "list item").has_state("selected"),
                    title)
        row, dialog = window.find("Format").find(title, "list item"), window.children[-1]
        window.wait(lambda: 0 < row.extents[1] < dialog.extents[3] - 20, "it to be in sight")
        window.key("Escape")
        window.wait_until_gone("Format")

    window.start(EXAMPLE)
    for page, title in [("timeline", "Timeline as PNG"), ("collections", "GCs as CSV"),
                        ("findings", "HTML Report"), ("methods", "Flat Report")]:
        window.show_page(page)
        expect(title)
    window.find("Flame Graph").click()
    expect("Flame Graph as PNG")
