"""Each program calls probe(label), which runs a GC; the labels of the GCs that
count as collected show the state at each point."""

import pytest

from support.recorded import MODES, PROBE, collector_calls, collector_flags, probed_states


@pytest.fixture(params=MODES)
def check(request, tidemark, ruby):
    """Labels that begin with "on" must be collected, and no others."""

    def run(source, *names, initial="off", calls=None, c_hook=False):
        flags = ["--mode", request.param, "--initial", initial, *collector_flags(*names)]
        result = tidemark.record([ruby, *ruby.yjit_flags, tidemark.write(PROBE + source)], *flags)
        seen = probed_states(tidemark, result)
        assert seen and seen == [(label, label.startswith("on")) for label, _ in seen]
        assert ("hook on every C call" in result.stderr) == c_hook
        assert "missed" not in result.stderr
        if calls:
            assert list(collector_calls(tidemark, result.session).values()) == calls
        return result

    return run


def test_nesting_and_every_exit(check):
    check(
        """
        class A
          def on = yield
          def off = yield
          def early = on { return }
        end
        a = A.new
        probe :off_start
        a.on { probe :on1; a.off { probe :off2; a.on { probe :on3 }; probe :off4 }; probe :on5 }
        (a.on { raise "x" } rescue probe :off_raise)
        catch(:t) { a.on { a.off { throw :t } } }
        probe :off_throw
        a.on { a.off { break }; probe :on_break }
        a.early
        probe :off_return
        ready = Queue.new
        thread = Thread.new { begin; a.on { ready << 1; sleep }; ensure; probe :off_kill; end }
        ready.pop
        thread.kill.join
        """,
        "A#on", "-A#off", calls=[7, 3],
    )


def test_initially_on_and_recursion(check):
    check(
        """
        def quiet(n) = (quiet(n - 1) if n > 0; probe :off)
        probe :on_before
        quiet(2)
        probe :on_after
        """,
        "-quiet", initial="on", calls=[3],
    )


def test_stack_overflow(check):
    check(
        """
        def dive(n) = dive(n + 1) + 1
        def through_c = [1].each { through_c }
        def outer = (begin; hidden; rescue SystemStackError; end; probe :on_rescued)
        def hidden = dive(0)
        def deep(n) = n == 0 ? probe(:off_deeper) : deep(n - 1)
        begin; dive(0); rescue SystemStackError; end
        deep(50)
        begin; through_c; rescue SystemStackError; end
        probe :off_after
        outer
        probe :off_end
        """,
        "Object#dive", "Object#through_c", "Object#outer", "-Object#hidden",
    )


def test_threads_and_forks(check):
    check(
        """
        def on = yield
        on { Thread.new { probe :off_new_thread; on { probe :on_own } }.join }
        entered, release = Queue.new, Queue.new
        other = Thread.new { on { entered << 1; release.pop } }
        entered.pop
        probe :off_while_other_is_on
        Process.wait(fork { probe :off_child })
        pid = on { fork.tap { |id| probe :on_child unless id } }
        pid ? Process.wait(pid) : (probe :off_child_after; exit!)
        release << 1
        other.join
        """,
        "on", calls=[4],
    )


def test_fibers(check):
    check(
        """
        def on = yield
        def off = yield
        labels = Enumerator.new { |y| probe :on_first; y << 1; probe :off_second; y << 2 }
        on { labels.next }
        labels.next
        own = Fiber.new { on { Fiber.yield; probe :on_own_collector }; probe :off_fiber }
        own.resume
        probe :off_while_suspended
        off { own.resume }
        100.times { Fiber.new { on { Fiber.yield } }.resume }
        GC.start
        5.times { Fiber.new { probe :off_new_fiber }.resume }
        second = Fiber.new { probe :off_transferred }
        Fiber.new { on { second.transfer } }.transfer
        probe :off_end
        """,
        "on", "-off",
    )


def test_scheduled_tasks_keep_their_own_state(check):
    check(
        """
        class Scheduler
          def initialize = @ready = []
          def fiber(&block) = Fiber.new(blocking: false, &block).tap(&:resume)
          def kernel_sleep(_ = nil) = (@ready << Fiber.current; Fiber.yield; true)
          def close = (@ready.shift.resume until @ready.empty?)
          def block(*) = false
          def unblock(*) = nil
          def io_wait(*) = nil
          def fiber_interrupt(*) = nil
        end
        def request = (sleep 0; probe :on_task; sleep 0; probe :on_task_again)
        Fiber.set_scheduler(Scheduler.new)
        Fiber.schedule { request; probe :off_done }
        Fiber.schedule { 3.times { probe :off_other; sleep 0 } }
        """,
        "request", calls=[1],
    )


def test_forms_of_names(check):
    check(
        """
        module App
          class Job
            def run(label) = probe(label)
            def self.run(label) = probe(label)
            def both(label) = probe(label)
            def self.both(label) = probe(label)
            def make(label) = probe(label)
            def self.make(label) = probe(label)
            def <<(label) = probe(label)
            alias again run
          end
        end
        class Job; def run(label) = probe(label); end
        job = App::Job.new
        job.run :on; App::Job.run :off_singleton; Job.new.run :off_other_class
        job.both :on; App::Job.both :on
        job.make :off_instance; App::Job.make :on
        job << :on_operator
        job.again :off_alias
        """,
        " App::Job#run() ", "App::Job::both", "App::Job.make", "App::Job#<<", calls=[1, 2, 1, 1],
    )


def test_inheritance(check):
    check(
        """
        module Mixin; def mixed(label) = probe(label); end
        class Base
          def work(label) = probe(label)
          def chain(label) = probe(label)
          def self.build(label) = probe(label)
        end
        class Sub < Base
          def chain(label) = (probe :on_own; super)
        end
        class Sibling < Base; end
        Leaf = Class.new(Sub)
        Sub.include Mixin
        Sibling.include Mixin
        Sub.new.work :on; Leaf.new.work :on; Base.new.work :off; Sibling.new.work :off
        Sub.new.mixed :on; Sibling.new.mixed :off
        Sub.build :on; Base.build :off
        Sub.new.chain :on_super; Base.new.chain :off
        """,
        "Sub#work", "Sub#mixed", "Sub.build", "Sub#chain", calls=[2, 1, 1, 1],
    )


def test_prepended_wrapper_is_one_call(check):
    check(
        """
        class A; def m = probe(:on); end
        A.prepend(Module.new { def m = super })
        A.new.m
        """,
        "A#m", calls=[1],
    )


def test_later_definitions(check):
    check(
        """
        class A
          def self.method_added(_) = nil
          def m = probe(:on_first)
          %i[made other].each { |name| define_method(name) { |label| probe label } }
        end
        a = A.new
        a.m
        a.made :on; a.other :off
        $VERBOSE = nil
        A.class_eval("def m = probe(:on_redefined)"); a.m
        A.define_method(:m) { probe :on_define_method }; a.m
        A.class_eval { def m = (def nested = probe(:off_nested); probe :on_outer) }; a.m; a.nested
        class B; def old = probe(:on_alias); alias fresh old; end
        B.new.fresh
        B.define_singleton_method(:late) { probe :on_singleton }; B.late
        module Util; def helper = probe(:on_function); module_function :helper; end
        Util.helper
        """,
        "A#m", "A#made", "B#fresh", "B.late", "Util.helper", calls=[4, 1, 1, 1, 1],
    )


def test_wildcards_and_the_last_row_wins(check):
    check(
        """
        class Base; def shared(label) = probe(label); end
        class Log < Base
          def info(label) = probe(label)
          def flush(label) = probe(label)
        end
        class UsersController; def index(label) = probe(label); end
        Report = Class.new { define_method(:do_print) { |label| probe label } }
        log = Log.new
        log.info :on; log.shared :on; log.flush :off; Base.new.shared :off
        log.then { probe :off_universal }
        UsersController.new.index :on
        Report.new.do_print :on
        """,
        "Log#*", "-Log#flush", "*Controller#index", "Rep*#do_*", calls=[2, 1, 1, 1],
    )


def test_c_methods(check, request):
    check(
        """
        class Box; attr_reader :size; end
        [2, 1].sort { probe :on_sort; 0 }
        probe :off_after
        ([2, 1].sort { raise "x" } rescue probe :off_raised)
        catch(:t) { [2, 1].sort { [2, 1].sort { 0 }; probe :on_nested; throw :t } }
        probe :off_thrown
        [1].sort_by { probe :off_other }
        3.times { Box.new.size }
        probe :off_end
        """,
        "Array#sort", "Box#size", calls=[4, 3], c_hook=True,
    )


def test_ruby_method_that_overrides_a_c_method_needs_no_hook(check):
    check(
        """
        class List < Array
          def initialize = probe(:on_initialize)
          def index = probe(:on_index)
        end
        List.new.index
        """,
        "List#initialize", "List#index", calls=[1, 1],
    )


def test_unmatched_collector_gets_the_nearest_name(tidemark, ruby):
    program = tidemark.write("module App; class Job; def perform = 1; def idle = 2; end; end")
    names = ["App::Job#preform", "Job#perform", "App::Job.perform", "App::Job#idle"]
    result = tidemark.record([ruby, program], *collector_flags(*names))
    rows = tidemark.summary(result.session)["collectors"]
    assert [row["matched"] for row in rows] == [False, False, False, True]
    assert [row["nearest"] for row in rows] == ["App::Job#perform"] * 3 + [None]
    assert "App::Job#perform" in result.stderr


def test_disabled_collector_has_no_effect(tidemark, any_ruby):
    tidemark.run("collectors", "add", "work", "--dont-collect")
    tidemark.run("collectors", "disable", "work")
    program = tidemark.write("def work = GC.start; work")
    summary = tidemark.summary(tidemark.record([any_ruby, program]).session)
    assert summary["gc"]["left_out_count"] == 0 and summary["gc"]["count"] > 0
    assert summary["collectors"][0]["calls"] == 0 and not summary["warnings"]


def test_hot_collector_is_counted_past_the_storage_limit(tidemark, any_ruby):
    program = tidemark.write("def tiny = nil; i = 0; (tiny; i += 1) while i < 2_100_000")
    session = tidemark.record([any_ruby, program], "--mode", "gc", "--collect", "tiny").session
    (row,) = tidemark.summary(session)["collectors"]
    assert row["calls"] == 2_100_000 and row["dropped_calls"] > 0 and row["latency_ms"] is None
