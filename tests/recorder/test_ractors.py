import pytest

from support.recorded import MODES, methods

PRELUDE = """
    Warning[:experimental] = false
    def result(ractor) = ractor.respond_to?(:value) ? ractor.value : ractor.take
    def leave_dead_ractors
      GC.disable
      20.times { result(Ractor.new { 1 }) }
      sleep 0.05 until Ractor.count == 1
    end
    def free_some_ractors
      leave_dead_ractors
      3.times { GC.start }
    end
"""


def record(tidemark, ruby, program, *flags):
    path = tidemark.write(PRELUDE + program + "\n    GC.disable\n    puts GC.count\n")
    result = tidemark.record([ruby, path], *flags)
    summary = tidemark.summary(result.session)
    (process,) = summary["processes"]
    counts = [process[key] for key in ("earlier_gc_count", "gc_count", "missed_gc_count")]
    assert sum(counts) == int(result.stdout.split()[-1])
    assert warns(summary, "missed") == (counts[2] > 0)
    assert counts[2] == 0 or "missed" in summary["warnings"][0]
    return result, summary


def warns(summary, words):
    return any(words in text for text in summary["warnings"])


@pytest.mark.parametrize("mode", MODES)
def test_gcs_of_other_ractors_are_accounted_for(tidemark, ruby, mode):
    _, summary = record(tidemark, ruby, """
    def work = 300_000.times { [1, 2] }
    Array.new(2) { Ractor.new { work; Class.new { def work = 1 }; 1 } }.each { result(_1) }
    work
    """, "--mode", mode, "--allocations", "--collect", "work")
    assert summary["collectors"][0]["calls"] == 1


@pytest.mark.parametrize("mode", MODES)
def test_a_collection_as_a_ractor_starts_does_no_harm(tidemark, ruby, mode):
    result, summary = record(tidemark, ruby, """
    puts RUBY_VERSION
    GC.stress = true
    answer = result(Ractor.new { 42 })
    GC.stress = false
    puts answer
    """, "--mode", mode, "--allocations")
    version, answer, _ = result.stdout.split()
    release = tuple(map(int, version.split(".")))
    assert answer == "42"
    assert warns(summary, "can crash") == (release < (3, 1, 4) or (3, 2) <= release < (3, 2, 3))


@pytest.mark.parametrize("mode", MODES)
def test_recording_goes_on_after_ractors_are_freed(tidemark, ruby, mode):
    result, summary = record(tidemark, ruby, """
    def leaf = sleep(0.01)
    free_some_ractors
    20.times { sleep 0.025 }
    10.times { leaf }
    20.times { GC.start; sleep 0.03 }
    """, "--mode", mode)
    if not warns(summary, "can crash"):
        assert summary["processes"][0]["gc_count"] >= 15
    if mode != "gc":
        leaf = methods(tidemark, result.session)["Object#leaf"]
        assert leaf.total > 0.05 and leaf.calls == (10 if mode == "trace" else 0)
    assert warns(summary, "interrupts tracing") == (mode == "trace" and ruby.version < (4, 0))


def test_calls_are_right_or_in_doubt_after_one_ractor_frees_another(tidemark, ruby):
    result, summary = record(tidemark, ruby, """
    def leaf = 1
    leave_dead_ractors
    result(Ractor.new { 3.times { GC.start } })
    leaf
    20.times { sleep 0.025 }
    def later = 1
    10.times { later }
    """, "--mode", "trace")
    found = methods(tidemark, result.session)
    assert "Object#leaf" in found or warns(summary, "interrupts tracing")
    if ruby.version not in [(3, 3), (3, 4)]:
        assert found["Object#later"].calls == 10


def test_a_program_that_ends_as_ractors_are_freed_loses_no_count(tidemark, ruby):
    _, summary = record(tidemark, ruby, "free_some_ractors", "--mode", "gc")
    assert warns(summary, "started a Ractor")


def test_methods_keep_their_names_through_unannounced_gcs(tidemark, ruby):
    result, _ = record(tidemark, ruby, """
    result($kept = Ractor.new { 1 })
    300.times do |i|
      holder = Object.const_set("Holder#{i}", Class.new { def run = 1 })
      holder.new.run
      Object.send(:remove_const, "Holder#{i}")
      GC.start if i % 10 == 0
    end
    """, "--mode", "trace")
    found = methods(tidemark, result.session)
    assert [found[f"Holder{i}#run"].calls for i in range(300)] == [1] * 300


def test_another_ractor_s_tracepoint_keeps_working(tidemark, ruby):
    result, _ = record(tidemark, ruby, """
    def leaf = sleep(0.01)
    puts result(Ractor.new do
      calls = 0
      TracePoint.new(:call) { calls += 1 if _1.method_id == :leaf }.enable { 20.times { leaf } }
      calls
    end)
    """, "--mode", "gc")
    assert result.stdout.split()[0] == "20"
