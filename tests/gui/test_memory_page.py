"""The Memory page, on a made session, on imported data and on a growing recording."""

import json
import re

from support.leaking_shop import CHURN_LINE, LEAK_LINE, ROW_CLASS, write_leaking_shop
from support.places import EXAMPLE, FIXTURES
from support.setup_pages import start_recording

WIDE = (1240, 860)
CASES = FIXTURES / "cases/memory"
OBJECTS, HEAP = "Sampled objects", "Heap contents"
PROGRAM = """
module Shop; KEPT = Array.new(50_000) { "k" * 1000 }; end
def await(file) = 4000.times { File.exist?(file) ? break : sleep(0.05) }
$stdout.sync = true
puts "ready"
await "split"
Ractor.new { sleep }
File.write("has-split", "")
await "done"
"""


def rows_of(window, table):
    return [row for row in window.find(table).find_all(re.compile(", Objects "))
            if row.role != "label"]


def expect_rows(window, table, *patterns):
    """The first rows match these, each from its start."""
    def matching():
        rows = rows_of(window, table)[:len(patterns)]
        names[:] = [row.name for row in rows]
        return len(rows) == len(patterns) and all(map(re.match, patterns, names)) and rows

    names = []
    try:
        return window.wait(matching, patterns)
    except AssertionError as failure:
        failure.add_note(f"Rows: {names}")
        raise


def chart_says(window, pattern):
    chart = window.find("Memory over time", "image")
    window.wait(lambda: re.search(pattern, chart.description), pattern)
    return chart


def expect_source(window, line):
    window.wait(lambda: len(window.children) == 2, "the source")
    window.children[-1].find(re.compile(rf"shop\.rb:{line}$"))
    window.key("Escape")
    window.wait(lambda: len(window.children) == 1, "the source to close")


def test_from_findings_to_the_line_that_leaks(window, tidemark):
    window.start(write_leaking_shop(tidemark.folder), size=WIDE).show_page("findings")
    window.press("Explore Memory")
    window.find(re.compile(rf"shop\.rb:{LEAK_LINE}, held by Cache::STORE"), "heading")
    assert not window.find_all("Turn On Heap", "push button")

    window.press("Objects")
    leak, = expect_rows(window, OBJECTS, rf"shop\.rb:{LEAK_LINE}, Class String, Bytes \+")
    leak.click(x=0.1, count=2)
    expect_source(window, LEAK_LINE)

    window.press("Allocated")
    expect_rows(window, OBJECTS,
                rf"shop\.rb:{CHURN_LINE}, Class {ROW_CLASS}, .* Error ±[1-9].*, Objects 800,000",
                rf"shop\.rb:{LEAK_LINE}, .* Error ±0\sbytes, Share 33\.3%, Objects 40")
    window.find(OBJECTS).find("Line", "label").click()
    expect_rows(window, OBJECTS, rf"shop\.rb:{LEAK_LINE}")[0].click(x=0.1)
    window.key("ctrl+c")
    copied = window.wait(lambda: "shop.rb" in (text := window.clipboard()) and text).splitlines()
    cells = dict(zip(*(line.split("\t") for line in copied)))
    assert (cells["Line"], cells["Objects"]) == (f"shop.rb:{LEAK_LINE}", "40")

    window.find("Group By", "combo box").choose(4)
    expect_rows(window, OBJECTS, "Shop#show, .* Objects 800,040")
    chart = window.find("Memory over time", "image")
    chart.drag((0.5, 0.5), (0.7, 0.5))
    window.find("Selected range", "label")
    expect_rows(window, OBJECTS, r"Shop#show, .* Objects 1\d0,00\d")
    window.key("Escape")
    expect_rows(window, OBJECTS, "Shop#show, .* Objects 800,040")

    window.press("Flame Graph")
    window.key("ctrl+f")
    window.type("fetch")
    flame = window.find("Flame graph", "image")
    window.wait(lambda: "Cache.fetch" in flame.description, "the frame")
    assert "33.3%" in flame.description


def test_holders_open_level_by_level_in_the_chosen_snapshots(window, tidemark):
    window.start(write_leaking_shop(tidemark.folder), size=WIDE).key("ctrl+m")
    window.find(re.compile("held by Cache::STORE"), "heading")
    window.press("Holders")
    window.find("Earlier Heap Snapshot", "combo box").choose(2)
    holder, = expect_rows(window, HEAP, r"Cache::STORE.*, Growth \+.*, Objects \+10,")
    holder.click(x=0.2)
    window.key("Right")
    expect_rows(window, HEAP, "Cache::STORE", rf"shop\.rb:{LEAK_LINE}, Class String")
    window.key("Down", "Return")
    expect_source(window, LEAK_LINE)

    window.find("Earlier Heap Snapshot", "combo box").choose(0)
    expect_rows(window, HEAP, r"\$prices, Class Array, Bytes", "Cache::STORE")
    window.find("Group By", "combo box").choose(1)
    expect_rows(window, HEAP, r"\$prices", "Cache")[1].click(x=0.2)
    window.key("Right")
    expect_rows(window, HEAP, r"\$prices", "Cache", "STORE, Class Hash")


def test_dumps_and_logs_open_here(window, tidemark):
    lines = (CASES / "heap-dump.jsonl").read_text().splitlines(keepends=True)
    leaked = [line for line in lines if json.loads(line).get("line") == 17]
    (tidemark.folder / "a.json").write_text("".join(x for x in lines if x not in leaked[100:]))
    (tidemark.folder / "b.json").write_text("".join(lines))
    window.start("a.json", "b.json", size=WIDE).find("Memory page")
    assert [frame.name for frame in window.children] == ["2 Heap Dumps"]
    window.press("Holders")
    window.find("Group By", "combo box").choose(3)
    expect_rows(window, HEAP, r"audit\.rb:17, Class String, .*, Objects \+20")

    window.show_page("timeline").wait_for_text("Memory page")
    window.open(CASES / "gc-stat-series.log")
    window.find("gc-stat-series.log", "frame")
    window.find("Process", "combo box").choose(1)
    chart = chart_says(window, r"\d\sMB")
    whole = chart.description
    chart.point(0.5, 0.5)
    window.wait(lambda: chart.description != whole, "the values under the pointer")
    assert not window.find_all("Holders")

    window.open(FIXTURES / "gc/r31-report-in-log.log")
    window.find("GC timeline", "image")
    chart_says(window.show_page("memory"), "Used slots")


def test_a_recording_without_the_flag_offers_it_and_takes_snapshots(window, tidemark, any_ruby):
    window.start(EXAMPLE, size=WIDE).show_page("memory")
    chart_says(window, r"\d\sMB")
    window.press("Holders")
    window.wait_for_text("This session has no heap snapshot")
    window.press("Turn On Heap")
    window.wait(lambda: window.show_page("record").find("Heap", "check box").has_state("checked"))
    window.action("win.undo")

    start_recording(window, any_ruby, tidemark.write(PROGRAM))
    window.wait(lambda: "ready" in window.find("Program Output", "text").text, "the program")
    window.press("Take Heap Snapshot")
    window.toast("Took a heap snapshot")
    window.show_page("memory").press("Holders")
    expect_rows(window, HEAP, r"Shop::KEPT.*, Class String, .* Objects 50,00\d")

    (tidemark.folder / "split").touch()
    window.wait((tidemark.folder / "has-split").exists, "a Ractor")
    window.key("ctrl+shift+h")
    window.show_page("filters").find(re.compile("Ractor.*not taken"), "label")  # it has no banner
    window.show_page("memory")
    (tidemark.folder / "done").touch()
    window.wait_until_gone("Take Heap Snapshot", "push button")
    expect_rows(window, HEAP, "Shop::KEPT")
