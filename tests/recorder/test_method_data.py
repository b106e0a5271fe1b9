import pytest

from support.places import WORKLOADS
from support.recorded import collector_flags, methods, stacks, thread_profiles

SORTS = ["--initial", "off", *collector_flags("MyApp::doSort1", "-AppLog#info")]
SORT_METHODS = {"MyApp#doSort1", "MyApp#pre", "MyApp#compute", "MyApp#post"}
METHOD_MODES = pytest.mark.parametrize("mode", ["sample", "trace"])

# Programs time themselves, so that a busy machine moves both sides of a comparison.
TIMED = """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def timed = (start = now; yield; $stdout.syswrite("#{now - start}\\n"))
"""


def record(tidemark, ruby, source, *flags):
    result = tidemark.record([ruby, *ruby.yjit_flags, tidemark.write(TIMED + source)], *flags)
    return result.session, [float(line) for line in result.stdout.split()]


def test_sorts_traced(tidemark, ruby):
    session = tidemark.record([ruby, WORKLOADS / "sorts.rb"], "--mode", "trace", *SORTS).session
    found = methods(tidemark, session)
    calls = {name: row.calls for name, row in found.items() if name != "(top)"}
    assert calls == {**dict.fromkeys(SORT_METHODS, 2), "Kernel#sleep": 6}
    collectors = tidemark.summary(session)["collectors"]
    sorting, logging = (row["latency_ms"]["total"] for row in collectors)
    assert found["(top)"].total >= 0.1
    assert found["(top)"].total == pytest.approx((sorting - logging) / 1000, rel=0.1)


def test_sorts_sampled(tidemark, ruby):
    session = tidemark.record([ruby, WORKLOADS / "sorts.rb"], *SORTS).session
    found = methods(tidemark, session)
    assert set(found) - {"(garbage collection)"} == SORT_METHODS | {"(top)", "Kernel#sleep"}
    assert found["MyApp#compute"].total > found["MyApp#pre"].total > 0.01


@METHOD_MODES
def test_waiting_threads_are_charged_where_they_wait(tidemark, ruby, mode):
    session, _ = record(tidemark, ruby, """
        def short = sleep(0.1)
        def long = sleep(0.4)
        def spin = (stop = now + 0.05; nil while now < stop)
        threads = %i[short long].map do |name|
          Thread.new do
            Thread.current.name = "a rather long name: #{name}"
            start = now
            send(name)
            File.write(name.to_s, now - start)
            spin
          end
        end
        threads.each(&:join)
    """, "--mode", mode)
    for name in ("short", "long"):
        found = methods(tidemark, session, thread=f"a rather long name: {name}")
        waited = float((tidemark.folder / name).read_text())
        assert found[f"Object#{name}"].total == pytest.approx(waited, rel=0.3)
    assert methods(tidemark, session, thread="main")["Thread#join"].total > 0.35


def test_long_c_call_gets_its_share(tidemark, ruby):
    session, (in_c, in_ruby) = record(tidemark, ruby, """
        def in_c(list) = list.sort!
        def in_ruby = (i = 0; i += 1 while i < 8_000_000)
        list = Array.new(1_500_000) { |i| i * 7919 % 1_000_003 }
        timed { in_c(list) }
        timed { in_ruby }
    """)
    found = methods(tidemark, session)
    assert found["Array#sort!"].self == pytest.approx(in_c, rel=0.25, abs=0.02)
    assert found["Object#in_ruby"].self == pytest.approx(in_ruby, rel=0.25, abs=0.02)


@METHOD_MODES
def test_c_method_as_the_only_collect(tidemark, ruby, mode):
    session, _ = record(tidemark, ruby, """
        LIST = Array.new(20_000) { |i| i * 7919 % 20_011 }
        def hot = LIST.sort
        150.times { hot }
    """, "--mode", mode, "--initial", "off", "--collect", "Array#sort")
    found = methods(tidemark, session)
    assert set(found) <= {"(top)", "Array#sort", "(garbage collection)"}
    assert found["Array#sort"].total == pytest.approx(found["(top)"].total)


def test_gc_is_a_frame_beneath_its_cause(tidemark, ruby):
    session, _ = record(tidemark, ruby, "def litter = 600_000.times { [1, 2] }; litter")
    assert any(
        "Object#litter;" in stack and stack.endswith("(garbage collection)")
        for stack in stacks(tidemark, session)
    )
    pause = tidemark.summary(session)["gc"]["pause_ms"]["total"] / 1000
    assert methods(tidemark, session)["(garbage collection)"].self == pytest.approx(pause, rel=0.2)


@METHOD_MODES
def test_off_frames_appear_nowhere(tidemark, ruby, mode):
    session, _ = record(tidemark, ruby, """
        def outside = outer
        def outer = (hidden; 100_000.times { tiny }; Enumerator.new { |y| in_fiber; y << 1 }.next)
        def hidden = (sleep 0.02; between)
        def between = inner
        def inner = sleep(0.03)
        def tiny = nil
        def in_fiber = sleep(0.03)
        outside
    """, "--mode", mode, "--initial", "off", *collector_flags("outer", "-hidden", "inner", "-tiny"))
    found = stacks(tidemark, session)
    assert not [s for s in found if any(n in s for n in ("outside", "hidden", "between", "tiny"))]
    assert any(stack.endswith("Object#outer;Object#inner;Kernel#sleep") for stack in found)
    assert any("Object#outer;Enumerator#next;" in s and "in_fiber" in s for s in found)


@METHOD_MODES
def test_names_files_and_lines(tidemark, ruby, mode):
    program = tidemark.write("""module Outer
          module Mixin
            def mixed = sleep(0.02)
          end
          class Widget
            include Mixin
            def self.on_class = sleep(0.02)
            define_method(:"<script>") { sleep(0.02) }
          end
        end
        widget = Outer::Widget.new
        def widget.own = sleep(0.02)
        widget.mixed; Outer::Widget.on_class; widget.send("<script>"); widget.own
        Class.new { def größe = sleep(0.02) }.new.größe
    """)
    (profile,) = thread_profiles(tidemark, tidemark.record([ruby, program], "--mode", mode).session)
    places = {row["name"]: row["line"] for row in profile["methods"] if row["file"] == str(program)}
    assert places.items() >= {
        "Outer::Mixin#mixed": 3,
        "Outer::Widget.on_class": 7,
        "Outer::Widget#<script>": 8,
        "Outer::Widget(singleton)#own": 12,
        "(anonymous)#größe": 14,
    }.items()


def test_traced_stack_recovers_from_overflow(tidemark, ruby):
    session, _ = record(tidemark, ruby, """
        def dive = dive + 1
        def after = 1
        def safely = (begin; dive; rescue SystemStackError; end; after)
        safely; after
    """, "--mode", "trace")
    (profile,) = thread_profiles(tidemark, session)
    names = {row["id"]: row["name"] for row in profile["methods"]}
    (after,) = [row for row in profile["methods"] if row["name"] == "Object#after"]
    assert {names[edge["id"]] for edge in after["parents"]} == {"Object#safely", "(top)"}


def test_tracing_is_exact_across_hook_removals(tidemark, ruby):
    session, _ = record(tidemark, ruby, """
        def leaf = 1
        def region = (leaf; [1].first(1); leaf)
        20.times { 50.times { region; leaf }; stop = now + 0.02; leaf while now < stop }
    """, "--mode", "trace", "--initial", "off", "--collect", "region")
    found = methods(tidemark, session)
    assert (found["Object#region"].calls, found["Object#leaf"].calls) == (1000, 2000)


@METHOD_MODES
def test_allocations_per_method(tidemark, ruby, mode):
    session, _ = record(tidemark, ruby, """
        def many = (i = 0; (_ = [i]; i += 1) while i < 1_200_000)
        def few = (i = 0; (_ = [i]; i += 1) while i < 400_000)
        many; few
    """, "--mode", mode, "--allocations")
    found = methods(tidemark, session)
    error = 0.15 if mode == "sample" else 0.001
    assert found["Object#many"].allocations == pytest.approx(1_200_000, rel=error)
    assert found["Object#few"].allocations == pytest.approx(400_000, rel=error)


@METHOD_MODES
def test_the_programs_objects_are_not_kept_alive(tidemark, ruby, mode):
    _, (survivors,) = record(tidemark, ruby, """
        class Base; end
        def visit(object) = (def object.own = 300.times { [] }; object.own)
        500.times { Fiber.new { visit(Class.new(Base).new); Fiber.yield }.resume }
        3.times { GC.start }
        puts ObjectSpace.each_object(Base).count
    """, "--mode", mode, "--collect", "visit")
    assert survivors < 50


@pytest.mark.rubies(yjit=True)
def test_sampling_leaves_yjit_working(tidemark, ruby):
    _, (code_size,) = record(tidemark, ruby, """
        def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
        def region = fib(25)
        before = RubyVM::YJIT.runtime_stats[:inline_code_size]
        region
        puts RubyVM::YJIT.runtime_stats[:inline_code_size] - before
    """, "--collect", "region")
    assert code_size > 200
