"""Costs of GC that its own figures hide, and GCs that are asked for with good reason."""

import re

import pytest

from support import findings
from support.places import CASES, rubies


@pytest.mark.parametrize("interpreter, mode", [
    pytest.param(ruby, mode, id=f"{ruby.label}-{mode}")
    for ruby, mode in [*((ruby, "gc") for ruby in rubies()), (rubies()[0], "sample"),
                       (rubies()[-1], "sample"), (rubies()[-1], "trace")]
])
def test_finalizers_are_blamed_for_the_calls_they_delay(tidemark, interpreter, mode):
    result = findings.record(tidemark, [interpreter, CASES / "sampling/finalizer_spikes.rb"],
                             "--collect", "Api#call", mode=mode)
    assert result.json["verdict"]["answer"] in ("gc", "partly-gc")
    assert not result.settings
    text = result.by_id["finalizers"]["text"]
    calls_with_finalizers = int(re.search(r"with finalizers n=(\d+)", result.stderr)[1])
    assert int(re.search(r"in (\d+) batches", text)[1]) == pytest.approx(calls_with_finalizers,
                                                                         rel=0.25)


def test_finalized_objects_are_counted_without_a_collector(tidemark, ruby):
    program = tidemark.write("""
        $released = 0
        RELEASE = proc { $released += 1; i = 0; i += 1 while i < 2000 }
        20.times do
          200.times { ObjectSpace.define_finalizer(Object.new, RELEASE) }
          20_000.times { [] }
        end
        puts $released
    """)
    result = findings.record(tidemark, [ruby, program])
    counted = int(re.search(r"Finalizing (\d+) objects", result.by_id["finalizers"]["text"])[1])
    assert counted == pytest.approx(int(result.stdout), rel=0.05)


@pytest.mark.rubies(since=(3, 2), until=(3, 3))
def test_objects_without_write_barriers_are_named(tidemark, ruby):
    result = findings.record(tidemark, [ruby, CASES / "findings/unprotected_minor.rb"],
                             "--collect", "Catalog#show")
    truth = int(re.search(r"unprotected=(\d+)", result.stderr)[1])
    assert (truth > 100_000) == (ruby.version < (3, 3)) == ("unprotected-objects" in result.by_id)
    if ruby.version < (3, 3):
        text = result.by_id["unprotected-objects"]["text"]
        assert int(re.search(r"Up to (\d+)", text)[1]) == pytest.approx(truth, rel=0.01)
        assert "frequent-collections" not in result.by_id


@pytest.mark.rubies(since=(3, 2), until=(3, 4))
def test_gc_before_a_fork_is_good_practice(tidemark, ruby):
    result = findings.record(tidemark, [ruby, CASES / "findings/prefork_warmup.rb"],
                             "--collect", "Server#serve")
    assert not result.leaks and "explicit-gc" not in result.by_id
    assert any("before a fork" in note for note in result.json["notes"])


def test_a_fork_excuses_only_the_gcs_just_before_it(tidemark, any_ruby):
    program = tidemark.write("""
        5.times { GC.start; 100_000.times { [] } }
        3.times { GC.start }
        Process.wait(fork { Array.new(100) { [] } })
    """)
    result = findings.record(tidemark, [any_ruby, program])
    assert result.by_id["explicit-gc"]["evidence"]["gc_count"] == 5
    assert any(note.startswith("3 GCs were asked for before") for note in result.json["notes"])


@pytest.mark.rubies(since=(3, 4), until=(3, 4))
def test_gc_between_requests_is_deliberate(tidemark, ruby):
    command = [ruby, CASES / "findings/out_of_band.rb"]
    result = findings.record(tidemark, command, "--collect", "App#call")
    assert "gc_inside_requests_ms=0.0" in result.stderr
    assert result.json["verdict"]["answer"] == "not-gc"
    assert not result.leaks and not {"explicit-gc", "gc-cost"} & set(result.by_id)
    assert any(note.startswith("17 GCs were asked for between") for note in result.json["notes"])
    without_collector = findings.record(tidemark, command).by_id["explicit-gc"]
    assert "between requests, keep" in without_collector["text"]


def test_gc_inside_requests_is_not_excused(tidemark, any_ruby):
    program = tidemark.write("""
        def handle(number) = (GC.start if number % 5 == 0)
        30.times { handle(_1); GC.start if _1 % 10 == 0 }
    """)
    result = findings.record(tidemark, [any_ruby, program], "--collect", "handle")
    assert result.by_id["explicit-gc"]["evidence"]["gc_count"] == 6
