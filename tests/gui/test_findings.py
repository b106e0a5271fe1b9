"""The Findings page, on real recordings."""

import re

import pytest

from support.places import FIXTURES, WORKLOADS

BLAMED = "GC is the cause of the slow requests in Server#handle"


@pytest.fixture
def spikes(tidemark, any_ruby):
    return tidemark.record([any_ruby, WORKLOADS / "spikes_gc.rb"], "--mode", "gc",
                           "--collect", "Server#handle").session


def test_the_verdict_leads_to_its_evidence(window, tidemark, spikes):
    window.start(spikes).show_page("findings")
    window.find(BLAMED)
    window.press("Copy Lines")
    window.wait(lambda: window.clipboard().startswith("export RUBY_GC_HEAP_"))
    window.press("Copy as Text")
    text = tidemark.run("findings", spikes).stdout
    window.wait(lambda: window.clipboard() == text)

    window.press("Show Triggers")
    window.find(re.compile(r"^Server#parse \(spikes_gc.rb:5\), GCs \d+"))
    window.find("Statistics", "page tab").click()
    count = tidemark.summary(spikes)["gc"]["count"]
    window.find(re.compile(f"^All, Count {count}, Share of Run Time"))
    assert "Minor: " in window.find("Pause per GC", "image").description


def test_a_slow_call_zooms_the_timeline_and_a_range_narrows_the_page(window, tidemark, spikes):
    slowest = tidemark.json("stats", spikes, "--json")["slow_calls"][0]["slowest"][0]
    start, length = slowest["start_s"], slowest["latency_ms"] / 1000
    window.start(spikes).show_page("findings")
    window.press("Show Slow Requests")
    window.find(re.compile(f"^{start:.3f} s, Latency ")).click()
    plot = window.find("Latency over time", "image")
    window.wait(lambda: f"The chosen request began at {start:.3f} s" in plot.description)
    window.key("alt+4")
    timeline = window.find("GC timeline", "image")
    view = window.wait(lambda: re.search(r"from ([\d.]+) s to ([\d.]+) s", timeline.description))
    assert float(view[1]) == pytest.approx(start, abs=length / 4)
    assert float(view[2]) == pytest.approx(start + length, abs=length / 4)

    timeline.drag((0.4, 0.3), (0.6, 0.3))
    window.key("alt+7")
    window.find("No request in Server#handle finished here.")
    window.press("Clear Range")
    window.find(BLAMED)


def test_uncollected_gcs_count_when_asked_for(window, tidemark, any_ruby):
    session = tidemark.record([any_ruby, FIXTURES / "findings/explicit.rb"], "--mode", "gc",
                              "--dont-collect", "tidy_up").session
    window.start(session).show_page("findings")
    window.wait_for_text("8 uncollected GCs are left out: they started while collection was OFF")
    assert not window.find_all("The program calls GC.start itself")
    window.find("Show Uncollected GCs", "check box").click()
    window.find("The program calls GC.start itself")
    window.press("Show on Timeline")
    window.find("GC timeline", "image")


def test_tuning_runs_and_can_be_cancelled(window, tidemark, any_ruby):
    program = tidemark.write("""
        sleep 100 if File.exist?("hang")
        File.write("runs.log", ".", mode: "a") if ENV["RUBY_GC_HEAP_GROWTH_FACTOR"] == "1.7"
        200_000.times { [] }
    """)
    session = tidemark.record([any_ruby, program], "--mode", "gc",
                              env={"RUBY_GC_HEAP_GROWTH_FACTOR": "1.7"}).session
    log = tidemark.folder / "runs.log"
    log.unlink()
    window.start(session, env={"RUBY_GC_MALLOC_LIMIT": "20000000"}).show_page("findings")
    window.find("Tune", "page tab").click()
    window.wait_for_text("inherits from Tidemark’s own environment: RUBY_GC_MALLOC_LIMIT=20000000")
    environment = window.find(re.compile("Environment"), "text")
    assert environment.text == "RUBY_GC_HEAP_GROWTH_FACTOR=1.7"
    window.wait_for_text("The command will run up to 31 times")
    assert not log.exists()

    window.find(role="spin button").click(x=0.15)
    window.key("Down", "Down")
    window.wait_for_text("The command will run up to 19 times")
    window.press("Start Tuning")
    window.find(re.compile("^Baseline, GCs "))
    candidates = window.find_all(re.compile(", GCs .*, Peak RSS "))
    assert len(log.read_text()) == 1 + 3 * len(candidates)

    inherited = window.find(re.compile("^RUBY_GC_.*\n"), "label").name.split()
    assert sorted(inherited) == ["RUBY_GC_HEAP_GROWTH_FACTOR=1.7", "RUBY_GC_MALLOC_LIMIT=20000000"]

    (tidemark.folder / "hang").touch()
    window.press("Start Tuning")
    window.wait_for_text("Run 1 of at most 19")
    window.press("Cancel")
    window.find("Tuning was cancelled.")


def test_imported_data_shows_what_it_can(window):
    window.start(FIXTURES / "gc/r31-report-in-log.log").show_page("findings")
    window.wait_for_text("This data does not say why GCs ran")
    for view, text in [("Statistics", "does not say which GCs were major"),
                       ("Slow Requests", "Add the method that handles one web request"),
                       ("Triggers", "Only a recording holds the stack")]:
        window.find(view, "page tab").click()
        window.wait_for_text(text)
    window.find("Tune", "page tab").click()
    assert not window.find("Start Tuning", "push button").has_state("sensitive")


def test_checks_that_were_not_possible_are_listed(window):
    window.start(FIXTURES / "findings/version-1-healthy.tidemark").show_page("findings")
    window.find("No findings, but not everything could be checked")
    window.wait_for_text("it was not checked for disabled GC")
    assert not window.find_all("Nothing to fix")
