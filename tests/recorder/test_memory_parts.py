"""Where resident memory is, against what the program itself is told by Ruby, glibc and Linux."""

import json
import subprocess
from pathlib import Path

import pytest
from pytest import approx

from support.places import BUILD

PROGRAM = Path(__file__).parents[1] / "workloads/memory_parts.rb"
PARTS = ["used_slots", "free_slots", "slots", "malloc_used", "malloc_free", "rest", "unsplit"]
WAYS = ["nothing", "native", "fragmented", "mapped", "trimmed and mapped", "untouched and mapped",
        "freed objects", "no GC"]
MB = 1 << 20
AMOUNT = 24 * MB


def listed(session):
    """Each process, and then their sum. Whatever the program, the parts make up the whole."""
    listing = json.loads(subprocess.check_output([BUILD / "tests/list-memory", session]))
    for point in (point for process in listing for point in process["series"]):
        known = [point[part] for part in PARTS if point[part] is not None]
        assert min(known) >= 0 and sum(known) == approx(point["resident"])
    return listing


def record_ways(tidemark, ruby, ways, *flags, **options):
    """Gives the truth and the listing of each way's worker, and the listing of the sum."""
    result = tidemark.record([ruby, PROGRAM, *ways], *flags, **options)
    *processes, whole = listed(result.session)
    by_pid = {process["pid"]: process for process in processes}
    truths = {truth["way"]: truth for truth in map(json.loads, result.stdout.splitlines())}
    return truths, {way: by_pid[truths[way]["pid"]] for way in ways}, whole


def assert_heap_agrees(point, truth):
    assert point["used_slots"] + point["free_slots"] == approx(truth["heap"], abs=0.3 * MB)
    if truth["used_slots"]:
        assert point["used_slots"] == approx(truth["used_slots"], abs=0.2 * MB)


def test_each_way_of_taking_memory_shows_in_its_own_part(tidemark, ruby):
    tidemark.env.pop("MALLOC_PERTURB_", None)  # Meson's, which makes malloc touch every block
    truths, workers, whole = record_ways(tidemark, ruby, WAYS, "--mode", "gc")
    last = {way: workers[way]["series"][-1] for way in WAYS}
    # Ruby 3.2 takes a large table of shapes from malloc, and hardly touches it.
    untouched = truths["nothing"]["malloc_used"] - last["nothing"]["malloc_used"]
    assert untouched > 24 * MB if ruby.label == "ruby3.2" else abs(untouched) < 2 * MB
    for way, truth in truths.items():
        assert_heap_agrees(last[way], truth)
        for figure in ("resident", "shared", "proportional"):
            assert last[way][figure] == approx(truth[figure], abs=1.5 * MB), (way, figure)
        if "and mapped" not in way:
            assert last[way]["malloc_free"] == approx(truth["malloc_free"], abs=2 * MB), way
            assert last[way]["malloc_used"] == approx(truth["malloc_used"] - untouched,
                                                      abs=2 * MB), way

    def gains(way):
        return [(last[way][part] - last["nothing"][part]) / AMOUNT
                for part in ("malloc_used", "malloc_free", "rest")]

    assert gains("native") == approx([1, 0, 0], abs=0.1)
    assert gains("fragmented") == approx([1 / 8, 7 / 8, 0], abs=0.1)
    assert gains("mapped") == approx([0, 0, 1], abs=0.1)
    # glibc counts both of these, though they are not resident.
    assert truths["trimmed and mapped"]["malloc_free"] > 0.8 * AMOUNT
    assert gains("trimmed and mapped") == approx([1 / 8, 0, 1], abs=0.1)
    assert truths["untouched and mapped"]["malloc_used"] > 10 * AMOUNT
    assert gains("untouched and mapped") == approx([0, 0, 1], abs=0.1)

    assert last["freed objects"]["free_slots"] > 2 * last["freed objects"]["used_slots"]
    together = max((point for point in whole["series"] if point["proportional"]),
                   key=lambda point: point["resident"])
    assert together["private"] < together["proportional"] < together["resident"] - AMOUNT / 2
    assert any("share" in note for note in whole["notes"])


def test_slots_are_known_while_the_program_sleeps_without_a_gc(tidemark, ruby):
    # Ruby 3.2 has no count to compare with, so the objects have sizes that are known.
    program = tidemark.write("""
        GC.disable
        calls = []
        TracePoint.new(:call, :c_call) { calls << _1.method_id }.then do |trace|
          trace.enable { sleep 0.1 }
        end
        100_000.times { Object.new; "x" * 300 }
        sleep 0.6
        puts calls.grep(/stat/).size
    """)
    result = tidemark.record([ruby, "--disable-gems", program], "--mode", "gc")
    series = listed(result.session)[0]["series"]
    asleep = [point for point in series if point["time"] < series[-1]["time"] - 0.05][-1]
    string_slot = 40 if ruby.label == "ruby3.1" else 640
    gained = asleep["used_slots"] - series[0]["used_slots"]
    assert gained == approx(100_000 * (2 * 40 + string_slot), rel=0.03)
    assert result.stdout == "0\n"


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_other_modes_have_the_parts(tidemark, any_ruby, mode):
    truths, workers, _ = record_ways(tidemark, any_ruby, ["native"], "--mode", mode)
    last = workers["native"]["series"][-1]
    assert_heap_agrees(last, truths["native"])
    assert last["malloc_used"] == approx(truths["native"]["malloc_used"], abs=2 * MB)


def test_what_jemalloc_hides_is_unavailable(tidemark, any_ruby):
    command = ["env", "LD_PRELOAD=libjemalloc.so.2", any_ruby, PROGRAM, "native"]
    result = tidemark.record(command, "--mode", "gc")
    truth = json.loads(result.stdout)
    worker = listed(result.session)[1]
    last = worker["series"][-1]
    assert_heap_agrees(last, truth)
    assert [last["malloc_used"], last["malloc_free"], last["rest"]] == [None] * 3
    assert last["unsplit"] > AMOUNT and last["shared"] > 0 and worker["measured"] == []
    assert "jemalloc" in worker["notes"][0]


def test_a_chrome_trace_has_the_parts(tidemark, any_ruby):
    session = tidemark.record([any_ruby, "--disable-gems", "-e", "sleep 0.1"]).session
    tidemark.run("export", session, "--format", "chrome", "-o", "trace.json")
    events = json.loads((tidemark.folder / "trace.json").read_text())["traceEvents"]
    totals = [sum(event["args"].values()) for event in events if event["name"] == "Resident bytes"]
    assert totals == approx([point["resident"] for point in listed(session)[0]["series"]], abs=5)
