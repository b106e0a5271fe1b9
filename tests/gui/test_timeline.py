"""The Timeline and GCs pages, on imported data whose figures the tests work out."""

import json
import re
import subprocess

import pytest

from support.places import FIXTURES
from support.results import ResultsPages
from support.window import xdotool

MASTER = FIXTURES / "gc/constructed-master-json.json"
RECORDS = json.loads(MASTER.read_text())
PAUSES = [record["GC_PAUSE_TIME"] for record in RECORDS]
TIMES = {"Wall": "GC_WALL_TIME", "Mark": "GC_MARK_WALL_TIME", "Sweep": "GC_SWEEP_WALL_TIME"}
WALL, MARK, SWEEP = "#4B2A85", "#0072B2", "#E69F00"
LONGEST = PAUSES.index(max(PAUSES)) + 1


def shown(seconds):
    return f"{seconds * 1000:#.3g}".rstrip(".") + " ms"


@pytest.fixture
def pages(window):
    pages = ResultsPages(window.start(MASTER, size=(1024, 660)))
    pages.wait_for_chart("60 GCs in view")
    return pages


def test_keyboard_chooses_selects_and_zooms(pages, window):
    pages.focus_chart()
    window.key("l")
    pages.wait_for_chart(f"Chosen: GC {LONGEST}, Major")
    pages.timeline.find(f"GC {LONGEST} · Major")

    window.key("Home", "Right", "shift+Right", "shift+Right", "shift+Right")
    pages.timeline.find("4 GCs, 0 major")
    pages.timeline.find(f"Pause Total: {shown(sum(PAUSES[1:5]))}")
    pages.timeline.find(f"Pause p50: {shown(sorted(PAUSES[1:5])[1])}")
    window.key("Return")
    starts = [RECORDS[i]["GC_INVOKE_WALL_TIME"] for i in (1, 4)]
    window.wait(lambda: pages.visible_range() == pytest.approx(starts, abs=0.02))
    window.key("End")
    pages.wait_for_chart("Longest: GC 60")
    window.key("0", "Escape")
    pages.wait_for_chart("60 GCs in view")
    pages.timeline.find("Whole session")
    pages.timeline.press("Close Details")
    pages.timeline.wait_until_gone("GC 60 · Minor")


def test_pointer_selects_zooms_and_pans(pages, window):
    pages.chart.drag((0.3, 0.3), (0.68, 0.3))
    start, end = map(float, re.findall(r"[\d.]+", pages.timeline.wait_for_text("Selected:")))
    inside = sum(start <= record["GC_INVOKE_WALL_TIME"] <= end for record in RECORDS)
    pages.timeline.find(re.compile(f"^{inside} GCs"))
    window.key("Escape")
    pages.timeline.find("Whole session")

    whole = pages.visible_range()
    pages.chart.click(0.5, 0.3, button=4, count=3)
    window.wait(lambda: pages.visible_range()[0] > whole[0] + 1.3)
    zoomed = pages.visible_range()
    pages.chart.drag((0.6, 0.95), (0.4, 0.95))
    window.wait(lambda: pages.visible_range()[0] > zoomed[0] + 0.3)
    panned = pages.visible_range()
    assert panned[1] - panned[0] == pytest.approx(zoomed[1] - zoomed[0], abs=0.003)

    pages.timeline.press("Show Everything")
    window.wait(lambda: pages.visible_range() == whole)
    pages.chart.click(0.98, 0.3)
    pages.wait_for_chart("Chosen: GC 60")


def test_layouts_legend_and_axes_change_the_picture(pages, window, tmp_path):
    def pixels(colour):
        window.screenshot(tmp_path / "shot.png")
        counts = subprocess.check_output(
            ["convert", tmp_path / "shot.png", "-format", "%c", "histogram:info:"], text=True)
        return int(re.search(rf"(\d+):.*{colour}", f"{counts}0:{colour}")[1])

    for name, key in TIMES.items():
        values = [record[key] for record in RECORDS]
        pages.wait_for_chart(f"{name} lane: at most {shown(max(values))}, "
                             f"in GC {values.index(max(values)) + 1}.")
        pages.timeline.find(f"{name} Total: {shown(sum(values))}")
        pages.timeline.find(f"{name} Max: {shown(max(values))}")

    xdotool("mousemove", 0, 0)
    linear = pixels(WALL)
    pages.timeline.press("Log Scale")
    window.wait(lambda: pixels(WALL) > 1.5 * linear)
    logarithmic = pixels(WALL)
    pages.timeline.press("GC Number")
    window.wait(lambda: pixels(WALL) > 1.5 * logarithmic)

    pages.timeline.press("Stacked")
    window.wait(lambda: "lane" not in pages.chart.description)
    window.wait(lambda: pixels(SWEEP) > pixels(MARK) / 4)
    pages.timeline.press("Mark")
    window.wait(lambda: pixels(MARK) == 0)
    pages.timeline.press("Lanes")
    pages.wait_for_chart("Sweep lane")
    assert "Mark lane" not in pages.chart.description


def test_a_wall_below_its_mark_is_explained(pages, window):
    assert not pages.chart.has_state("focused")
    pages.chart.click(0.5, 0.3, button=5)  # the wheel alone gives the chart the keyboard
    window.key("End", *["Left"] * 4)
    pages.wait_for_chart("Wall 5.10 ms, Mark 48.3 ms")
    assert "incremental marking" in pages.chart.description
    pages.timeline.wait_for_text("Wall is below mark because")
    window.key("Right")
    pages.timeline.find("GC 57 · Minor")
    assert not pages.timeline.find_all(re.compile("Wall is below mark"))


def test_table_follows_the_chart_sorts_and_copies(pages, window):
    pages.focus_chart()
    window.key("Home", "shift+Right", "shift+Right")
    pages.timeline.find(re.compile("^3 GCs"))
    table = pages.show_collections()
    assert [row["GC Number"] for row in pages.copy_rows(1)] == ["3"]
    table.press("Close Details")
    rows = pages.copy_rows(3)
    assert [row["Pause"] for row in rows] == [shown(pause) for pause in PAUSES[:3]]

    window.press("Clear Range")
    table.find(f"Pause Max: {shown(max(PAUSES))}")
    heading = table.find("Pause", "label")
    heading.click()
    window.wait(lambda: [row["Pause"] for row in pages.copy_rows(60)]
                == [shown(pause) for pause in sorted(PAUSES)])
    heading.click()
    window.wait(lambda: pages.copy_rows(60)[0]["GC Number"] == str(LONGEST))

    table.find(re.compile(f"^GC Number {LONGEST}, .*Pause {shown(max(PAUSES))}")).click(0.05)
    table.find(f"GC {LONGEST} · Major")
    window.key("Return")
    pages.wait_for_chart(f"Chosen: GC {LONGEST},")
    window.wait(lambda: pages.visible_range()[0] > 1)


def test_rows_and_headings_widen_and_scroll_together(pages, window):
    table = pages.show_collections()
    row = table.find(re.compile("^GC Number 1, "))
    heading = table.find("Pause", "label")
    left, width = heading.extents[0], row.extents[2]

    # GTK 4.8 leaves padding out of a heading's extents, so the handle is midway between two.
    start, kind = (table.find(title, "label").parent.parent for title in ("Start", "Kind"))
    start_left, _, start_width, _ = start.extents
    handle = (1 + (kind.extents[0] - start_left) / start_width) / 2
    start.drag((handle, 0.5), (handle + 1, 0.5))
    window.wait(lambda: 40 < heading.extents[0] - left == row.extents[2] - width)

    offset = heading.extents[0] - row.extents[0]
    table.find("GCs", "list").click(button=7, count=2)
    window.wait(lambda: row.extents[0] < 100 and heading.extents[0] - row.extents[0] == offset)


def test_sorting_by_keyboard(pages, window):
    table = pages.show_collections()
    table.find("Sort").click()
    window.wait(lambda: window.x_windows(popups=True), "the menu")
    xdotool("key", "Down", "Up", "Return")
    window.wait(lambda: pages.copy_rows(60)[0]["GC Number"] == "60")


def test_cpu_only_data_is_explained(window):
    pages = ResultsPages(window.start(FIXTURES / "gc/r31-json-generate.json"))
    pages.timeline.wait_for_text("Only CPU time is shown")
    pages.timeline.find(re.compile("^CPU Total: "))
    assert not pages.timeline.find_all(re.compile("^(Mark|Lanes)$"))
    pages.timeline.press("Record…")
    window.wait(lambda: window.find("Record", "list item").has_state("selected"), "Record")


def test_a_profile_without_gc_data(window, tmp_path):
    (tmp_path / "stacks.folded").write_text("main;a 3\nmain;b 4\nmain;b;c 5\n")
    window.start(tmp_path / "stacks.folded").show_page("timeline").find("No GC Data")
    window.show_page("collections").find("GCs page").find("No GC Data")
