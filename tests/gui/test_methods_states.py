"""Thread states and requests on the Methods and Timeline pages."""

import re

from support.made_server import write_server
from support.made_session import BLOCKED, MadeSession
from support.results import ResultsPages


def expect_methods(window, names):
    def listed():
        rows = window.find("Flat table", "list").children
        return {row.children[0].children[0].name for row in rows}

    window.wait(lambda: listed() == {"(top)", *names}, names)


def test_from_a_state_to_a_request_and_back(window, tidemark):
    session = write_server(tidemark.folder / "server.tidemark")
    pages = ResultsPages(window.start(session, size=(1100, 760)))
    pages.wait_for_chart("Threads drawn: 2.")
    pages.timeline.wait_for_text("1 idle thread is left out.")

    methods = window.show_page("methods").find("Methods page")
    running = {"Web#show", "Web#render", "Mailer#render"}
    expect_methods(window, running)
    methods.press(re.compile(r"^GVL 600"))
    methods.wait_for_text("held by: Mailer#render (mailer.rb:7) for <b>MailJob")
    methods.press(re.compile(r"^Running 1\.6"))
    methods.find("Request label", "combo box").choose(1)
    methods.wait_for_text("Requests of <b>MailJob")
    expect_methods(window, {"Mailer#render"})

    window.show_page("timeline")
    pages.wait_for_chart("Threads drawn")
    pages.focus_chart()
    window.key("s", "z")
    pages.wait_for_chart("Chosen: One request of Web#show")
    window.wait(lambda: pages.visible_range()[0] > 8, "the zoom")

    window.show_page("methods").wait_for_text("One request of Web#show")
    expect_methods(window, {"Web#show", "Web#render", "Db#find", "(waiting for the GVL)"})
    window.key("ctrl+e")
    window.children[-1].press("Export…")
    window.choose_file(tidemark.folder / "one.txt")
    window.toast("Exported")
    assert "Total time: 0.9000" in (tidemark.folder / "one.txt").read_text()
    methods.press("Clear the Choice of Requests")
    expect_methods(window, running)

    window.open(write_server(tidemark.folder / "old.tidemark", splits=False))
    window.find("old.tidemark", "frame")  # opening ends by choosing a page
    window.show_page("methods").wait_for_text("Ruby 3.1 does not tell")
    methods.find(re.compile(r"^Waiting 12\.6"))
    assert not methods.find_all(re.compile(r"^GVL"))

    waiter = MadeSession()
    waiter.sample(waiter.stack(waiter.thread(), "Kernel#sleep"), 0, 1, BLOCKED)
    window.open(waiter.write(tidemark.folder / "waiter.tidemark"))
    window.find("waiter.tidemark", "frame")
    window.show_page("methods")
    expect_methods(window, {"Kernel#sleep"})
