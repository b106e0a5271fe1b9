"""Leaks are found, and boots, caches and deliberate pauses of GC are not taken for them.
test_memory.py has the shapes of growth."""

import subprocess

import pytest

from support import findings
from support.findings import PROGRAMS
from support.places import CASES, FIXTURES, rubies

GROWTH = PROGRAMS / "growth.rb"
TABLE = FIXTURES / "memory/table.rb"
NEW_CHECKS = {"memory-growing", "gc-disabled", "finalizers", "unprotected-objects"}


def test_a_range_neither_hides_a_leak_nor_makes_one_of_a_boot(tidemark, any_ruby):
    leak = findings.record(tidemark, [any_ruby, GROWTH, "boot-and-leak"])
    evidence = leak.by_id["memory-growing"]["evidence"]
    start, end = evidence["from_s"], evidence["to_s"]
    narrow = ["--from", start + 0.8 * (end - start), "--to", start + 0.9 * (end - start)]
    assert findings.read(tidemark, leak.session, *narrow).leaks == {"memory-growing"}
    early = findings.read(tidemark, leak.session, "--to", start / 2)
    assert not early.leaks and not early.settings
    assert "memory-growing" in early.json["unchecked"]

    cache = findings.record(tidemark, [any_ruby, GROWTH, "buffer-cache"])
    assert not findings.read(tidemark, cache.session, "--to", end / 3).leaks


@pytest.mark.parametrize("then, place", [("sleep", 0), ("look-up", -1)])
def test_a_table_that_is_built_once_is_no_leak(tidemark, then, place):
    """bench/memory_verdicts.py runs both on every Ruby."""
    assert findings.record(tidemark, [rubies()[place], TABLE, then]).leaks == set()


def test_a_leak_is_found_after_the_load_has_stopped(tidemark, any_ruby):
    program = tidemark.write("""
        def handle(kept) = (kept << "x" * 400_000; Array.new(3000) { [] })
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        start, kept = now, []
        400.times { handle(kept); stop = now + 0.002; nil while now < stop }
        sleep now - start
    """)
    assert findings.record(tidemark, [any_ruby, program], "--collect", "handle").leaks == {
        "memory-growing"}


def test_a_leak_is_found_where_no_gc_runs(tidemark, any_ruby):
    program = tidemark.write("""
        log = +""
        chunk = "x" * 400_000
        GC.start
        300.times { log << chunk; sleep 0.002 }
    """)
    assert findings.record(tidemark, [any_ruby, program]).leaks == {"memory-growing"}


def test_garbage_that_fills_a_large_heap_is_no_leak(tidemark):
    program = tidemark.write("300.times { 5000.times { [] }; sleep 0.001 }")
    result = findings.record(tidemark, [rubies()[-1], program],
                             env={"RUBY_GC_HEAP_0_INIT_SLOTS": "3000000"})
    assert not result.leaks and not result.json["nothing_to_fix"]


def test_dead_buffers_that_turn_old_are_no_leak(tidemark, any_ruby):
    env = {"RUBY_GC_MALLOC_LIMIT": "8m", "RUBY_GC_MALLOC_LIMIT_MAX": "16m"}
    assert not findings.record(tidemark, [any_ruby, CASES / "findings/malloc_suffix.rb"],
                               env=env).leaks


def test_a_short_pause_of_gc_is_no_fault_and_stays_in_force(tidemark, ruby):
    program = tidemark.write("""
        GC.disable
        count = GC.count
        40.times { "x" * 1_000_000; sleep 0.002 }
        p [GC.enable, GC.count - count]
        200.times { Array.new(2000) { [] }; sleep 0.002 }
        p GC.enable
    """)
    result = findings.record(tidemark, [ruby, program])
    assert (result.stdout, result.leaks) == ("[true, 0]\nfalse\n", set())


def test_disabled_gc_is_found_in_a_process_that_is_killed(tidemark, any_ruby):
    program = tidemark.write("""
        GC.disable
        100.times { "x" * 1_000_000; sleep 0.003 }
        Process.kill(:KILL, $$)
    """)
    session = tidemark.record([any_ruby, program], "--mode", "gc", status=137).session
    assert findings.read(tidemark, session).leaks == {"gc-disabled"}


def test_a_run_too_short_to_tell_says_so(tidemark, any_ruby):
    session = tidemark.record([any_ruby, "--disable-gems", "-e", "0"], "--mode", "gc").session
    result = findings.read(tidemark, session).json
    assert (result["findings"], result["nothing_to_fix"]) == ([], False)
    assert "memory-growing" in result["unchecked"]


def test_a_version_1_session_says_what_it_cannot_show(tidemark):
    healthy = PROGRAMS / "version-1-healthy.tidemark"
    result = findings.read(tidemark, healthy).json
    assert (result["findings"], result["nothing_to_fix"]) == ([], False)
    assert set(result["unchecked"]) == NEW_CHECKS
    text = " ".join(tidemark.run("findings", healthy).stdout.split())
    assert "not everything could be checked" in text and "Nothing to fix" not in text
    assert all(note in text for note in result["notes"])

    leak = findings.read(tidemark, PROGRAMS / "version-1-native-leak.tidemark")
    assert leak.leaks == {"memory-growing"}
    assert "cannot tell" in leak.by_id["memory-growing"]["text"]


def test_imported_data_is_never_given_the_all_clear(tidemark, any_ruby):
    script = "GC::Profiler.enable; load ARGV.shift; puts JSON.generate(GC::Profiler.raw_data)"
    data = subprocess.check_output([any_ruby, "-rjson", "-e", script, GROWTH, "boot", "200"],
                                   text=True, env=tidemark.env)
    result = tidemark.json("findings", "-", "--json", input=data)
    assert not result["nothing_to_fix"]
    assert set(result["unchecked"]) >= NEW_CHECKS | {"ignored-setting"}
    assert "live-heap-growing" not in [finding["id"] for finding in result["findings"]]
