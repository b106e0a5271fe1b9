"""The Compare page."""

import re

from support.compare_page import OPEN_SESSION, add, add_file
from support.made_traffic import Endpoint, write_run
from support.places import FIXTURES


def test_runs_are_added_compared_swapped_and_removed(window, tidemark, any_ruby):
    program = tidemark.write("def handle = 1000.times { [] }; Integer(ARGV[0]).times { handle }")
    base, new = (tidemark.record([any_ruby, program, calls], "--mode", "gc",
                                 "--collect", "handle").session for calls in (10_000, 1000))
    window.start(base).show_page("compare")
    window.find("Did Your Change Help?")
    add(window, "Base", OPEN_SESSION)
    add(window, "Base", OPEN_SESSION)
    window.toast("is already in the list")
    add_file(window, "New", new)

    window.find("The change helped")
    row = window.find(re.compile(
        rf"^Objects allocated, {base.name} 10,\d{{3}},\d{{3}}, .* −90.0%, Outcome better"))
    assert row.labels()[-1] == "▼ better"
    assert "in the base runs" in window.find("Timelines of all runs", "image").description
    assert f"{new.name}: " in window.find("Latency", "image").description
    window.press("Copy as Markdown")
    markdown = tidemark.run("compare", "--base", base, "--new", new, "--markdown").stdout
    for run, titles in ((base, ("Base, 1 Run", "Base")), (new, ("New, 1 Run", "New"))):
        for title in titles:
            markdown = markdown.replace(f"| {title} |", f"| {run.name} |")
    window.wait(lambda: re.sub(r"(?<=\d),(?=\d{3})", "", window.clipboard()) == markdown)

    window.press("Swap Base and New")
    window.find("The change made things worse")
    assert window.find(re.compile("^Objects allocated, ")).labels()[-1] == "▲ worse"
    window.press(f"Remove {new.name}")
    window.find("Did Your Change Help?")


def test_different_clocks_and_bad_files_are_explained(window):
    window.start().show_page("compare")
    add_file(window, "Base", FIXTURES / "gc/constructed-master-json.json")
    add_file(window, "New", FIXTURES / "gc/r31-json-generate.json")
    window.find("These runs cannot be compared fairly")
    window.find(re.compile("^GC time, .* Outcome not comparable"))
    assert not window.find_all("Timelines of all runs")
    assert not window.find_all(re.compile("better|worse", re.IGNORECASE))

    add_file(window, "New", FIXTURES / "gc/r34-json-null-after-disable.json")
    window.wait_for_text("r34-json-null-after-disable.json: ")


def test_labels_and_stacks_are_compared_and_narrowed(window, tidemark):
    show, odd = "Issues#show", "GET /<b>&"
    steady = {odd: Endpoint(), "Issues#list": Endpoint()}
    base, new = (write_run(tidemark.folder / name, steady | own, 1, scatter=0, sampled=True)
                 for name, own in (("a", {show: Endpoint(), "Old#gone": Endpoint()}),
                                   ("b", {show: Endpoint(queries=31, running=0.05)})))
    window.start(base, size=(640, 480)).show_page("compare")
    add(window, "Base", OPEN_SESSION)
    add_file(window, "New", new)
    window.wait_for_text(f"{show} makes 31 queries instead of 6.")
    assert "▲ 6 → 31 (worse)" in window.find(re.compile(f"^{show}, Requests 60")).labels()
    assert odd in window.find(re.compile(f"^{odd}, Requests")).labels()
    window.wait_for_text("Only time spent running")

    graph = window.find("Flame graph", "image")
    window.press("Largest Fall")
    window.wait(lambda: "b: 0 ms\nChange: −100.0% (too few runs)" in graph.description)
    window.press("Largest Rise")
    window.wait(lambda: graph.description.startswith("View#render") and "+" in graph.description)

    window.find("Label to Compare").choose(3)
    window.wait_for_text(f"Figures are per request of {show}.")
    window.find(re.compile("^Queries per request, a 6, b 31, "))
    assert not window.find_all(re.compile("^Objects allocated"))
