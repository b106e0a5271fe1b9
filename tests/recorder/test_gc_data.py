import json
import os
import subprocess

import pytest

from support.places import WORKLOADS, rubies
from support.recorded import MODES, collections, collector_flags

STATS = """
require "json"
GC.start
before = GC.stat
load ARGV[0]
WORKLOAD.run(3)
GC.start
puts JSON.generate([before, GC.stat])
"""


@pytest.mark.parametrize("mode", MODES)
def test_counts_and_heap_equal_gc_stat(tidemark, ruby, mode):
    result = tidemark.record([ruby, tidemark.write(STATS), WORKLOADS / "alloc.rb"], "--mode", mode)
    before, after = json.loads(result.stdout)
    everything = collections(tidemark, result.session)
    rows = [row for row in everything if before["count"] < row["TIDEMARK_NUMBER"] <= after["count"]]

    assert len(rows) == after["count"] - before["count"] > 10
    majors = sum(row["TIDEMARK_MAJOR"] for row in rows)
    assert majors == after["major_gc_count"] - before["major_gc_count"]
    allocated = after["total_allocated_objects"] - before["total_allocated_objects"]
    assert sum(row["TIDEMARK_ALLOCATIONS"] for row in rows) == pytest.approx(allocated, abs=100)

    last = rows[-1]
    assert last["GC_FLAGS"]["gc_by"] == "method" and last["TIDEMARK_TRIGGER"] == "GC.start"
    assert last["HEAP_LIVE_OBJECTS"] == after["heap_marked_slots"]
    assert last["OLD_OBJECTS"] == after["old_objects"]
    assert last["HEAP_TOTAL_OBJECTS"] == pytest.approx(after["heap_available_slots"], rel=0.05)
    assert last["HEAP_LIVE_OBJECTS"] * 40 < last["HEAP_TOTAL_SIZE"] < last["TIDEMARK_RSS"]
    assert ("HEAP_USE_SIZE" in last) == (ruby.version == (3, 1))
    for row in rows:
        phases = row["GC_MARK_WALL_TIME"] + row["GC_SWEEP_WALL_TIME"]
        assert row["GC_MARK_WALL_TIME"] > 0 and phases == pytest.approx(row["GC_WALL_TIME"])
        assert row["GC_WALL_TIME"] <= row["GC_PAUSE_TIME"] <= row["TIDEMARK_SPAN"]
    assert any(row["TIDEMARK_LONGEST_STALL"] < row["GC_PAUSE_TIME"] for row in rows)

    (process,) = tidemark.summary(result.session)["processes"]
    assert process["missed_gc_count"] == 0
    assert process["earlier_gc_count"] + process["gc_count"] == everything[-1]["TIDEMARK_NUMBER"]


def test_malloc_growth_and_compaction(tidemark, ruby):
    program = tidemark.write('200.times { "x" * 1_000_000 }; GC.compact')
    rows = collections(tidemark, tidemark.record([ruby, program], "--mode", "gc").session)
    by_malloc = [row for row in rows if row["GC_FLAGS"]["gc_by"] == "malloc"]
    assert max(row["ALLOCATE_INCREASE"] for row in by_malloc) > 8_000_000
    assert [row["TIDEMARK_COMPACTED"] for row in rows][-1] and not rows[0]["TIDEMARK_COMPACTED"]


HOSTILE_HEAP = """
class Worker
  def step(n) = [n, n.to_s].map { |item| inner(item) }
  def inner(item) = [2, 1].sort.push(item)
end
def round(n)
  klass = Class.new(Worker) { define_method(:inner) { |item| super(item) } }
  object = klass.new
  def object.own = step(1)
  Thread.new { object.own }.join
  Enumerator.new { |y| object.step(n); y << 1 }.next
  Worker.new.step(n) { GC.compact }
end
%s
puts "done"
"""


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "body, rounds",
    [
        ("[1, 1, true].each { |how| GC.stress = how; round(0) }; GC.stress = false", 3),
        ("def moving = (GC.compact; round(0)); 8.times { moving }", 8),
        ("GC.auto_compact = true; 30.times { round(0); 5000.times { [] }; GC.start }", 30),
    ],
    ids=["stress", "compact", "auto_compact"],
)
def test_survives_a_hostile_heap(tidemark, ruby, mode, body, rounds):
    program = tidemark.write(HOSTILE_HEAP % body)
    names = collector_flags("Worker#step", "-inner", "Array#sort", "moving")
    flags = ["--mode", mode, "--allocations", "--interval", "0.2", *names]
    result = tidemark.record([ruby, "--disable-gems", *ruby.yjit_flags, program], *flags)
    summary = tidemark.summary(result.session)
    assert result.stdout == "done\n" and summary["complete"]
    assert summary["collectors"][0]["calls"] == 3 * rounds


def test_gc_data_can_be_left_out(tidemark, any_ruby):
    session = tidemark.record([any_ruby, "-e", "GC.start"], "--no-gc-data").session
    summary = tidemark.summary(session)
    assert not summary["has_gc_data"] and summary["processes"][0]["missed_gc_count"] == 0


def test_the_program_s_own_allocation_hook_sees_every_object(tidemark, ruby):
    program = tidemark.write("""
        require "objspace"
        GC.start
        ObjectSpace.trace_object_allocations do
          objects = Array.new(50_000) { |i| GC.start if i % 10_000 == 0; Object.new }
          puts objects.count { |object| ObjectSpace.allocation_sourceline(object) }
        end
    """)
    assert tidemark.record([ruby, program], "--mode", "gc").stdout == "50000\n"


def test_waiting_for_a_busy_processor_is_not_drawn_into_pauses(tidemark):
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    program = tidemark.write('Array.new(3000) { |i| "x#{i}" * 20 } while GC.count < 400')
    spin = ["timeout", "120", "sh", "-c", "while :; do :; done"]
    with subprocess.Popen([*on_one_core, *spin]) as rival:
        try:
            result = tidemark.record([*on_one_core, rubies()[0], program], "--mode", "gc")
        finally:
            rival.terminate()
    rows = collections(tidemark, result.session)
    waited = [row for row in rows if row["GC_PAUSE_TIME"] - row["GC_WALL_TIME"] > 0.001]
    assert len(waited) < len(rows) / 8
