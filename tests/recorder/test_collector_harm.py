"""Collectors leave the program alone. The truth is the same program, unrecorded."""

import re
import subprocess

import pytest

from support.places import CASES
from support.recorded import MODES, collector_calls, collector_flags, methods

HARM = CASES / "harm"
# After each GC, eval may have to intern a few strings again. The tests make thousands of evals.
SPARE_ALLOCATIONS = 400


@pytest.fixture
def compare(tidemark, ruby):
    """Returns the plain output, the recorded output and each collector's calls."""

    def run(arguments, *names, flags=()):
        command = [ruby, *map(str, arguments)]
        plain = subprocess.check_output(command, env=tidemark.env, text=True, cwd=tidemark.folder)
        result = tidemark.record(command, *flags, *collector_flags(*names))
        assert "missed" not in result.stderr and "every call" not in result.stderr
        return plain, result.stdout, list(collector_calls(tidemark, result.session).values())

    return run


def figure(output, label):
    return int(re.search(rf"{label} (\d+)", output)[1])


@pytest.mark.rubies(since=(3, 3))
@pytest.mark.parametrize(
    "program, name, calls",
    [("compact_crash", "Job#run", 5), ("compact_crash_stdlib", "Logger#*", 0)],
)
def test_compaction_at_boot(tidemark, ruby, program, name, calls):
    result = tidemark.record([ruby, HARM / f"{program}.rb"], "--collect", name)
    assert result.stdout == "ok\n"
    assert collector_calls(tidemark, result.session) == {name: calls}


def test_moved_methods_stay_watched(tidemark, compare):
    program = tidemark.write("""
    junk = []
    Base = Class.new
    classes = Array.new(200) do |n|
      50.times { junk << eval("proc {}") }
      eval "class Job#{n} < Base; def run = 1; define_method(:step) { 2 }; self; end"
    end
    junk.clear
    3.times do |n|
      GC.compact
      Base.class_eval "def late#{n} = 3"
      classes.each { |klass| klass.new.instance_eval "run; step; late#{n}" }
    end
    """)
    assert compare([program], "Job*#run", "Job*#step", "Job*#late*")[2] == [600] * 3


@pytest.mark.parametrize(
    "program, calls",
    [("reload", 5), ("class_equal", 1), ("tracepoint_sees_watcher", 0), ("bmethod_tp", 21)],
)
def test_same_output(compare, program, calls):
    plain, recorded, counted = compare([HARM / f"{program}.rb"], "Job#run")
    assert (recorded, counted) == (plain, [calls])


@pytest.mark.parametrize("name", ["Job#run", "Job#*", "run"])
def test_watched_methods_keep_nothing_alive(tidemark, compare, name):
    program = tidemark.write("""
    class Base; end
    Thread.new do
      200.times do
        eval "class Job < Base; SELF = self; def run = (SELF; other); def other = 1; end"
        Job.new.run
        Job.define_method(:run) { other }
        Job.new.run
        Object.send(:remove_const, :Job)
      end
    end.join
    8000.times { Class.new.new } # empties Ruby's cache of calls
    4.times { GC.start }
    puts "alive #{Base.subclasses.size}"
    """)
    plain, recorded, calls = compare([program], name)
    assert figure(recorded, "alive") <= figure(plain, "alive") + 2 < 20
    assert calls == [800 if "*" in name else 400]


def test_unrelated_methods_of_the_same_name(ruby, compare):
    plain, recorded, calls = compare([*ruby.yjit_flags, HARM / "ostruct.rb", 2000], "Job#name")
    assert figure(recorded, "OpenStructs") <= figure(plain, "OpenStructs") + 10 < 100
    assert calls == [100]


@pytest.mark.rubies(since=(3, 3))
@pytest.mark.parametrize("name", ["Job#call", "Job#*all"])
def test_yjit_keeps_its_code(compare, name):
    plain, recorded, calls = compare(["--yjit", HARM / "yjit_lost.rb"], name)
    assert figure(recorded, "compiled_iseq_count") <= figure(plain, "compiled_iseq_count")
    assert calls == [1000]


@pytest.mark.rubies(since=(3, 3))
def test_yjit_compiles_unrelated_methods_and_survives_reloading(tidemark, compare):
    program = tidemark.write("""
    def compiled = RubyVM::YJIT.runtime_stats[:compiled_iseq_count]
    def hot(n) = n < 2 ? n : hot(n - 1) + hot(n - 2)
    others = Array.new(50) { |n| eval("class Other#{n}; def run(a) = a + 1; self; end").new }
    before = compiled
    others.each { |other| 100.times { other.run(1) } }
    puts "unrelated #{compiled - before}"
    before = compiled
    50.times do
      eval "class Job; def run = 1; define_method(:step) { 2 }; end"
      eval "Job.new.run + Job.new.step + hot(12)"
      Object.send(:remove_const, :Job)
    end
    puts "reloading #{compiled - before}"
    """)
    plain, recorded, calls = compare(["--yjit", program], "Job#run", "Job#step")
    assert figure(recorded, "unrelated") == figure(plain, "unrelated") >= 50
    assert figure(recorded, "reloading") <= figure(plain, "reloading")
    assert calls == [50, 50]


def test_method_that_is_compiled_before_it_is_wanted(tidemark, ruby, compare):
    program = tidemark.write("""
    class Base; def run(n) = n + 1; def trivial = 1; end
    BODY = proc { |n| n + 1 }
    def use(object) = 500.times { object.run(_1); object.trivial }
    use(Base.new)
    500.times(&BODY)
    seen = []
    trace = TracePoint.new(:call, :c_call) { seen << _1.method_id }
    class Job < Base; define_method(:step, &BODY); end
    use(Job.new)
    job = Job.new
    500.times { job.step(_1) }
    class Plain; def run(n) = n + 2; end
    500.times { Plain.new.run(_1) }
    trace.enable { class Late < Plain; end }
    500.times { Late.new.run(_1) }
    p seen
    """)
    names = ["Job#run", "Job#trivial", "Job#step", "Late#run"]
    plain, recorded, calls = compare([*ruby.yjit_flags, program], *names)
    assert (recorded, calls) == (plain, [500] * 4)


def test_wildcard_over_many_classes(tidemark, compare):
    """More methods than there once was a limit for, and no object made for any of them."""
    program = tidemark.write(f"""
    before = GC.stat(:total_allocated_objects)
    load "{HARM / "many_classes.rb"}"
    puts "allocated #{{GC.stat(:total_allocated_objects) - before}}"
    App.constants.each {{ App.const_get(_1).new.m5 }}
    """)
    plain, recorded, calls = compare([program, 4200], "App::*#*")
    assert figure(recorded, "allocated") <= figure(plain, "allocated") + SPARE_ALLOCATIONS
    assert calls == [4200]


def test_eval_allocates_as_before(compare):
    plain, recorded, calls = compare([HARM / "eval_allocs.rb"], "App#call")
    assert figure(recorded, "allocated") <= figure(plain, "allocated") + SPARE_ALLOCATIONS
    assert calls == [20_000]


@pytest.mark.parametrize("mode", MODES)
def test_no_method_of_the_program_is_called(tidemark, compare, mode):
    program = tidemark.write("""
    $VERBOSE = nil
    WRITE = $stdout.method(:syswrite)
    holders = [
      BasicObject, Kernel, Module, Class, UnboundMethod, Array, Hash, String, Symbol, Thread,
      TracePoint, RubyVM::InstructionSequence, Enumerator, Enumerable, Proc,
      *[ObjectSpace, Thread, TracePoint, RubyVM::InstructionSequence].map(&:singleton_class)
    ]
    spies = holders.to_h do |holder|
      names = holder.instance_methods(false).grep(/\\A(\\w+[?!]?|==|===|<=|<<|\\[\\]=?)\\z/)
      source = names.map { "def #{_1}(...); WRITE.call(\\"#{_1}\\\\n\\") if $on; super; end" }
      [holder, Module.new { module_eval(source.join("\\n")) }]
    end
    spies.each { |holder, spy| holder.prepend(spy) }
    $on = true
    module Mixin; def mixed = 1; end
    class Base; def run = 1; end
    class Job < Base; include Mixin; attr_reader :size; end
    Made = Class.new(Job) { define_method(:made) { 1 } }
    Thread.new { Job.new.run; Job.new.mixed; Job.new.size; Made.new.made }.join
    """)
    names = ["Job#run", "Job#mix*", "Job#size", "Made#made", "No#such"]
    plain, recorded, calls = compare([program], *names, flags=["--mode", mode])
    assert sorted(recorded.split()) == sorted(plain.split()) and "include\n" in plain
    assert calls == [1, 1, 1, 1, 0]


def test_tracepoint_that_is_left_on_sees_nothing_of_ours(tidemark, compare):
    program = tidemark.write("""
    TracePoint.new(:end) {}.enable {} # after any TracePoint, `trace` announces its own return
    events = %i[call return c_call c_return b_call line class end raise script_compiled]
    TracePoint.trace(*events) { $stdout.syswrite("#{_1.event} #{_1.method_id} #{_1.lineno}\\n") }
    module Mixin; def run = 1; end
    class Job; include Mixin; end
    Job.new.extend(Mixin).run
    """)
    plain, recorded, calls = compare([program], "Job#run", "No#such")
    assert (recorded, calls) == (plain, [1, 0])


@pytest.mark.parametrize("mode", MODES)
def test_hooks_outlive_the_programs_own_tracepoint(tidemark, ruby, mode):
    """Up to 3.2, Ruby switches every hook off as it disables one aimed at a define_method."""
    program = tidemark.write("""
    class Job; define_method(:run) { GC.start }; end
    TracePoint.new(:call) {}.enable(target: Job.instance_method(:run)) { Job.new.run }
    Job.new.run
    TracePoint.new(:call) {}.tap { _1.enable(target: Job.instance_method(:run)) }.disable
    Job.new.run
    """)
    result = tidemark.record([ruby, program], "--mode", mode)
    (process,) = tidemark.summary(result.session)["processes"]
    assert process["missed_gc_count"] == 0 and process["gc_count"] >= 3


@pytest.mark.parametrize(
    "flags",
    [["--mode", "trace"], ["--mode", "gc", "--collect", "Node#to_s"]],
    ids=["traced", "collector"],
)
def test_machine_stack_overflow(tidemark, ruby, flags):
    result = tidemark.record([ruby, HARM / "overflow.rb", 107], *flags)
    assert result.stdout == "done\n"


def test_allocations_are_sampled_again_after_a_full_stack(tidemark, ruby):
    program = tidemark.write(f"""
    load "{HARM / "overflow.rb"}"
    def later = 100_000.times {{ [_1] }}
    sleep 0.1
    later
    """)
    flags = ["--allocations", "--collect", "Node#to_s"]
    session = tidemark.record([ruby, program, 3], *flags).session
    assert methods(tidemark, session)["Object#later"].allocations > 50_000
