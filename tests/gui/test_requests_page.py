"""The Requests page, and collecting only one label, on made sessions and on a growing one."""

import re

from support.made_session import MadeSession
from support.places import FIXTURES
from support.setup_pages import add_row, saved_collectors, start_recording
from support.shop_requests import HOME, LOOK_UP, MAIL, ORDERS, SLOW_LINE, write_shop

WIDE, SMALL = (1240, 800), (640, 480)


def plot_says(window, text):
    plot = window.find("Latency over time", "image")
    window.wait(lambda: text in plot.description, text)
    return plot


def label_rows(table):
    return [row for row in table.find_all(re.compile(", Kind ")) if row.role != "label"]


def expect_labels(window, *labels):
    table = window.find("Labels")
    window.wait(lambda: [row.name.split(", ")[0] for row in label_rows(table)] == [*labels], labels)
    return label_rows(table)


def test_the_table_sorts_searches_and_copies(window, tidemark):
    window.start(write_shop(tidemark.folder), size=WIDE).key("alt+0")
    orders, *_ = expect_labels(window, ORDERS, HOME, MAIL)
    assert orders.name.startswith(f"{ORDERS}, Count 100, ")
    assert re.search("p50 10.0 ms, .*p99 84.0 ms, Max 88.0 ms", orders.name)
    assert orders.name.endswith("Allocations 1,200, Queries 1.0, Kind Web")
    window.find(re.compile(r"Running.+Waiting\sfor\sthe\sGVL.+Blocked"), "label")

    window.find("p99", "label").click()
    mail, *_ = expect_labels(window, MAIL, ORDERS, HOME)
    plot_says(window, "100 requests")
    mail.click(x=0.1)
    plot_says(window, "3 requests")
    window.key("ctrl+c")
    copied = window.wait(lambda: MAIL in (text := window.clipboard()) and text).splitlines()
    cells = dict(zip(*(line.split("\t") for line in copied)))
    assert (cells["Kind"], cells["Count"], cells["Allocations"]) == ("Job", "3", "–")

    window.key("ctrl+f")
    window.type("HOME_")
    window.key("Return")
    expect_labels(window, HOME)
    assert "Median 3.00 ms" in plot_says(window, "150 requests").description


def test_a_request_leads_to_its_queries_its_time_and_its_methods(window, tidemark):
    window.start(write_shop(tidemark.folder), size=WIDE).show_page("findings")
    window.press("Explore Requests")
    plot = plot_says(window, "100 requests")
    window.find(re.compile(f"shop.rb:{SLOW_LINE}"), "list item").click()
    window.wait(lambda: len(window.children) == 2, "the source")
    window.children[-1].find(re.compile(r"shop\.rb"))
    window.key("Escape")
    window.wait(lambda: len(window.children) == 1, "the source to close")

    plot.click(0.02, 0.02)
    for key, start in [("Home", "0.100"), ("Right", "0.200"), ("l", "10.000"), ("Down", "9.000"),
                       ("Up", "10.000")]:
        window.key(key)
        plot_says(window, f"The chosen request began at {start} s")
    query = window.find(re.compile(re.escape(LOOK_UP)), "list item")
    assert "GC" in query.parent.children[-1].name

    window.press("Show Its Methods")
    window.find(re.compile(r"OrdersController#show.+10\.000 s"))
    window.show_page("requests").press("Show on Timeline")
    timeline = window.find("GC timeline", "image")
    window.wait(lambda: re.search(r"from 9\.9[89].+Chosen: One request", timeline.description))


def test_a_small_window_and_sessions_that_say_less(window, tidemark):
    window.start(write_shop(tidemark.folder, "3.1.2"), size=SMALL).show_page("requests")
    window.find(re.compile(r"not\ssplit\son\sRuby\s3\.1"), "label")
    labels = window.find("Requests page").find("Labels")
    left, _, width, _ = labels.extents
    assert labels.toplevel.extents[0] <= left < left + width <= SMALL[0]
    window.find(re.compile("^84.0 ms, Start 9.000 s")).click(count=2)
    window.find(re.compile(re.escape(LOOK_UP)), "list item")

    unseen, unsought = (tidemark.folder / f"{name}.tidemark" for name in ("unseen", "unsought"))
    MadeSession().write(unseen)
    MadeSession(requests=False).write(unsought)
    for file in (unseen, unsought, FIXTURES / "gc/r31-report-in-log.log"):
        window.open(file)
        window.find(file.name, "frame")
        window.show_page("requests").find("No Requests", "label")
        reason = tidemark.run("requests", file).stdout.split(".")[0].strip()
        window.wait_for_text(" ".join(reason.split()))


def test_collecting_only_one_label(window, tidemark):
    earlier = [("Report#build", "collect", True)]
    tidemark.run("collectors", "add", "Report#build")
    window.start(write_shop(tidemark.folder), size=WIDE).show_page("collectors")
    hint = window.wait_for_text("Collect rows narrow nothing")

    def expect(initial, rows):
        window.wait(lambda: saved_collectors(tidemark) == rows, rows)
        assert tidemark.json("collectors", "list", "--json")["initial"] == initial

    window.find("Collect Only").click()
    window.wait(lambda: window.x_windows(popups=True), "the menu")
    window.key("Down", "Return")
    expect("off", [("Report#build", "collect", False), (f"request:{HOME}", "collect", True)])
    window.toast("Collection is now normally OFF. 1 other Collect was disabled.")
    window.wait_until_gone(hint)
    window.action("win.undo")
    expect("on", earlier)

    add_row(window, "mailj")
    window.find("Suggested names").find(f"request:{MAIL}", "label")
    window.key("Escape", "Escape")
    switch = window.show_page("record").find("Requests", "check box")
    switch.press()
    window.wait(lambda: "requests=false" in tidemark.settings_file.read_text(), "the switch")
    plot_says(window.show_page("requests"), "100 requests")
    window.press("Collect Only This")
    window.wait(lambda: "requests=false" not in tidemark.settings_file.read_text(), "Requests")
    expect("off", [("Report#build", "collect", False), (f"request:{ORDERS}", "collect", True)])


def test_the_choice_stays_while_a_recording_grows(window, tidemark, any_ruby):
    program = tidemark.write("""
        def early = sleep(0.02)
        def late = sleep(0.2)
        5.times { early }
        sleep 0.05 until File.exist?(ARGV[0])
        loop { early; late }
    """)
    go_on = tidemark.folder / "go-on"
    tidemark.run("collectors", "add", "early", "late")
    start_recording(window.start(size=WIDE), any_ruby, program, go_on)
    window.press("Watch Live")
    plot_says(window.show_page("requests"), "5 requests").click(0.02, 0.02)
    window.key("Home")
    chosen = re.search("The chosen.*", plot_says(window, "The chosen").description)[0]
    go_on.touch()
    _, early = expect_labels(window, "Object#late", "Object#early")
    window.wait(lambda: early.has_state("selected"), "the label to stay chosen")
    window.wait(lambda: not plot_says(window, chosen).description.startswith("5 "), "more")
    window.action("win.stop")
    window.find("Save…", "push button")
