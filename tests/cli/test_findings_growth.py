"""Leaks are found, and boots, caches and deliberate pauses of GC are not taken for them."""

import itertools
import re
import subprocess

import pytest

from support import findings
from support.findings import PROGRAMS, SHAPES
from support.places import CASES, rubies

GROWTH = PROGRAMS / "growth.rb"
NEW_CHECKS = {"memory-growing", "gc-disabled", "finalizers", "unprotected-objects"}


def last_size(finding):
    """In MiB, as the programs print it."""
    return float(re.search(r"to ([\d.]+)\sMB", finding["text"])[1]) * 1e6 / 2**20


def true_rss(result):
    return int(re.findall(r"rss=(\d+)MB", result.stderr)[-1])


@pytest.mark.parametrize("program, raised, says", [
    ("native_leak.rb", "memory-growing", "outside Ruby’s objects"),
    ("big_string_leak.rb", "memory-growing", "cannot tell those from a native library"),
    ("gc_left_disabled.rb", "gc-disabled", "never ran again"),
])
def test_a_swelling_program_raises_a_finding(tidemark, ruby, program, raised, says):
    result = findings.record(tidemark, [ruby, CASES / "memory" / program])
    finding = result.json["findings"][0]
    assert (finding["id"], result.leaks, result.settings) == (raised, {raised}, {})
    assert says in finding["text"]
    assert last_size(finding) == pytest.approx(true_rss(result), rel=0.1)


# bench/findings.py runs every shape on every Ruby.
@pytest.mark.parametrize("shape, interpreter", [
    pytest.param(shape, ruby, id=f"{shape}-{ruby.label}")
    for shape, ruby in zip(SHAPES, itertools.cycle(rubies()))
])
def test_only_what_keeps_rising_is_a_leak(tidemark, shape, interpreter):
    result = findings.record(tidemark, [interpreter, GROWTH, shape])
    assert result.leaks == {SHAPES[shape]} - {None}
    if result.leaks:
        assert not result.settings
    if shape == "leaking-worker":
        assert f"in process {result.stdout.strip()}." in result.by_id["memory-growing"]["text"]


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


@pytest.mark.parametrize("then", ["sleep 0.1", "(TABLE.sample(100); sleep 0.01)"])
def test_a_table_that_is_built_once_is_no_leak(tidemark, ruby, then):
    program = tidemark.write(f"""
        require "yaml"; require "net/http"
        TABLE = Array.new(300_000) {{ |i| "word #{{i}}" }}
        start = Time.now
        {then} until Time.now - start > 8 * Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    """)
    assert findings.record(tidemark, [ruby, program]).leaks == set()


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
