"""The Compare page."""

import re

from support.places import FIXTURES


def add_file(window, side, path):
    window.press(f"Add Files to {side}")
    window.choose_file(path)


def test_runs_are_added_compared_swapped_and_removed(window, tidemark, any_ruby):
    program = tidemark.write("def handle = 1000.times { [] }; Integer(ARGV[0]).times { handle }")
    base, new = (tidemark.record([any_ruby, program, calls], "--mode", "gc",
                                 "--collect", "handle").session for calls in (10_000, 1000))
    window.start(base).show_page("compare")
    window.find("Did Your Change Help?")
    window.press("Add Open Session to Base")
    window.press("Add Open Session to Base")
    window.wait_for_text("is already in the list")
    add_file(window, "New", new)

    window.find("The change helped")
    window.find(re.compile(r"^Objects allocated, Base, 1 Run \d+, .* −90.0%, Outcome better"))
    assert "in the base runs" in window.find("Timelines of all runs", "image").description
    assert "New: " in window.find("Latency", "image").description
    window.press("Copy as Markdown")
    markdown = tidemark.run("compare", "--base", base, "--new", new, "--markdown").stdout
    window.wait(lambda: window.clipboard() == markdown)

    window.press("Swap Base and New")
    window.find("The change made things worse")
    window.press(f"Remove {new.name}")
    window.find("Did Your Change Help?")


def test_different_clocks_and_bad_files_are_explained(window):
    window.start().show_page("compare")
    assert not window.find("Add Open Session to New").has_state("sensitive")
    add_file(window, "Base", FIXTURES / "gc/constructed-master-json.json")
    add_file(window, "New", FIXTURES / "gc/r31-json-generate.json")
    window.find("These runs cannot be compared fairly")
    window.find(re.compile("^GC time, .* Outcome not comparable"))
    assert not window.find_all("Timelines of all runs")

    window.press("Add Files to New")
    window.choose_file(FIXTURES / "gc/r34-json-null-after-disable.json")
    window.wait_for_text("r34-json-null-after-disable.json: ")
