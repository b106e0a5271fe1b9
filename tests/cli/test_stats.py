"""Statistics, slow requests and triggers, against figures from elsewhere."""

import collections
import json

import pytest

from bench import big_session
from support.figures import times
from support.places import FIXTURES, WORKLOADS

MASTER = FIXTURES / "gc/constructed-master-json.json"
KINDS = {"all": (True, False), "minor": (False,), "major": (True,)}


def stats(tidemark, file, *flags):
    return tidemark.json("stats", file, "--json", *flags)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name, start, cost", [
    ("constructed-master-json.json", "GC_INVOKE_WALL_TIME", "GC_PAUSE_TIME"),
    ("r40-json-generate.json", "GC_INVOKE_TIME", "GC_TIME"),
])
def test_imported_figures(tidemark, kind, name, start, cost):
    everything = json.loads((FIXTURES / "gc" / name).read_text())
    records = [r for r in everything if bool(r["GC_FLAGS"]["major_by"]) in KINDS[kind]]
    figures = stats(tidemark, FIXTURES / "gc" / name)["statistics"][kind]

    run_time = everything[-1][start] + everything[-1][cost] - everything[0][start]
    assert figures["count"] == len(records)
    assert figures["run_share"] == pytest.approx(sum(r[cost] for r in records) / run_time, abs=1e-6)
    assert figures["collection_ms"] == times(r[cost] for r in records)
    pairs = zip(records, records[1:])
    assert figures["interval_ms"] == times(b[start] - a[start] for a, b in pairs)
    bins = figures["collection_histogram"]
    assert sum(bin["count"] for bin in bins) == len(records)
    for bin in bins:
        assert bin["count"] == sum(bin["from_ms"] <= r[cost] * 1000 < bin["to_ms"] for r in records)
    assert figures["stall_ms"] is None
    assert [window["share"] for window in figures["worst_windows"]] == [None] * 3


def test_imported_causes_and_live_heap(tidemark):
    records = json.loads(MASTER.read_text())
    figures = stats(tidemark, MASTER)["statistics"]
    flags = [record["GC_FLAGS"] for record in records]
    assert {(c["gc_by"], c["major_by"]): c["count"] for c in figures["causes"]} == (
        collections.Counter((flag["gc_by"], flag["major_by"]) for flag in flags))
    live = [r["HEAP_USE_SIZE"] for r in records if r["GC_FLAGS"]["major_by"] and r["HEAP_USE_SIZE"]]
    assert figures["processes"][0]["live_bytes_after_majors"] == {
        "first": live[0], "last": live[-1], "max": max(live)}
    assert figures["allocations_per_s"] is None


def test_every_sample_is_analysed(tidemark):
    for answers in sorted((FIXTURES / "gc").glob("*.expected.json")):
        expected = json.loads(answers.read_text())
        (file,) = set(answers.parent.glob(answers.name.split(".")[0] + ".*")) - {answers}
        figures = stats(tidemark, file)["statistics"]
        assert (figures["all"]["count"] if figures else 0) == expected["count"], file.name
        if figures:
            assert (figures["major"] or {"count": None})["count"] == expected["major_count"]
        for command in ("stats", "findings"):
            assert "nan" not in tidemark.run(command, file).stdout.split(), file.name


def test_the_program_agrees_on_its_calls(tidemark, any_ruby):
    """Its own clock encloses each call, and GC.total_time is CPU time within the stalls.

    That also counts the recorder's thread, so the CPU time of the GC's own thread bounds it.
    """
    program = tidemark.write("""
        require "json"
        def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :float_millisecond)
        def handle(i) = (i % 10).zero? ? Thread.new { t = cpu; GC.start; cpu - t }.value : 0
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
        GC.disable
        puts JSON.generate(Array.new(100) { |i|
          start, gc = now, GC.total_time
          own = handle(i)
          [now - start, [(GC.total_time - gc) / 1e6, own].min]
        })
    """)
    run = tidemark.record([any_ruby, program], "--mode", "gc", "--initial", "off",
                          "--collect", "handle")
    seen = [call for call in json.loads(run.stdout) if call[1] > 0]
    (calls,) = stats(tidemark, run.session)["slow_calls"]
    stalled = calls["latency_ms"]["total"] - calls["latency_without_gc_ms"]["total"]
    assert len(seen) == len(calls["slowest"]) == 10
    assert 0.9 * sum(gc for _, gc in seen) <= stalled <= sum(latency for latency, _ in seen)


def test_an_innocent_trigger_stands_beside_the_allocator(tidemark, ruby):
    program = tidemark.write("""
        def hoard = 10_000.times { [] }
        def bystander = GC.start(full_mark: false)
        GC.disable
        6.times { hoard; bystander }
    """)
    session = tidemark.record([ruby, program], "--mode", "sample", "--allocations").session
    figures = stats(tidemark, session)
    trigger, allocator = figures["triggers"][0], figures["allocators"][0]
    assert (trigger["name"], trigger["gc_count"]) == ("Object#bystander", 6)
    assert trigger["allocation_share"] < 0.1
    assert "Object#bystander" in trigger["commonest_stack"]
    assert "hoard" in allocator["name"]
    assert allocator["allocation_share"] > 0.8
    hidden = stats(tidemark, session, "--hide-method", "Object#bystander")
    assert "bystander" not in hidden["triggers"][0]["name"]


@pytest.mark.parametrize("mode", ["gc", "sample", "trace"])
def test_every_mode_has_triggers(tidemark, any_ruby, mode):
    session = tidemark.record([any_ruby, WORKLOADS / "spikes_gc.rb"], "--mode", mode).session
    assert "Server#parse" in stats(tidemark, session)["triggers"][0]["name"]


def test_names_cannot_drive_the_terminal(tidemark, any_ruby):
    program = tidemark.write("""
        def handle = nil
        Thread.new { Thread.current.name = "a\\e[2Jb"; handle; GC.start }.join
        eval("def tidy = GC.start", binding, "c\\e[2Jd.rb")
        tidy
    """)
    session = tidemark.record([any_ruby, program], "--mode", "gc", "--collect", "handle").session
    text = tidemark.run("stats", session).stdout
    assert "[2Jd.rb" in text
    assert "\x1b" not in text


def test_a_brief_process_can_hold_the_worst_window(tidemark):
    idle = [big_session.record(big_session.PROGRESS, 5 * 10**9, 0, 1, 1, 1)]
    job = [big_session.record(big_session.GC_BEGIN, 1, 10**7, 0, 1, 0, 1, 1),
           big_session.record(big_session.GC_STALL, 0, 2 * 10**7, 2 * 10**7, 0, 2 * 10**7),
           big_session.record(big_session.PROGRESS, 4 * 10**7, 1, 1, 1, 1)]
    big_session.write(tidemark.folder / "jobs", "gc", idle, job)
    windows = tidemark.json("stats", "jobs", "--json")["statistics"]["all"]["worst_windows"]
    assert [window["share"] for window in windows] == pytest.approx([1, 0.2, 0.02])
