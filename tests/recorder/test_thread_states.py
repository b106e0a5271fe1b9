"""Each thread's time by state: in its slices, in its stacks and in its requests."""

import itertools

import pytest

from support import thread_states as states
from support.places import CASES
from support.recorded import PAUSE, methods

GVL, GC_WAIT = "(waiting for the GVL)", "(waiting for GC)"
BUSY_THREADS = ["8,6,sleep,", "3,10,select,gc", "12,2,condition,"]


def splits(ruby):
    return ruby.version >= (3, 2)


def assert_true_shares(measured, run, ruby, points=5, view=dict):
    truth = states.true_times(run.stdout, splits(ruby))
    waking = states.waking_shares(run.stdout)
    assert len(truth) > 0
    for name, times in truth.items():
        assert states.error(measured[name], view(times)) <= points / 100 + waking[name], (
            name, dict(states.shares(measured[name])), dict(states.shares(times)))


def assert_gapless(found):
    """Each thread's slices follow one another, and their parts add up."""
    for _, track in itertools.groupby(sorted(found, key=lambda s: (s.process, s.thread, s.start)),
                                      key=lambda s: (s.process, s.thread)):
        for earlier, later in itertools.pairwise(track):
            assert later.start == earlier.end
    for piece in found:
        assert sum(piece.times.values()) == pytest.approx(piece.end - piece.start, abs=1e-8)


@pytest.mark.parametrize("mode", ["sample", "trace"])
@pytest.mark.statistical
def test_shares_are_those_that_the_threads_timed(tidemark, ruby, mode):
    run = tidemark.record([ruby, states.PROGRAM, 1.2, *BUSY_THREADS], "--mode", mode, *states.FLAGS)
    assert_true_shares(states.slice_times(run.session), run, ruby)
    assert_true_shares(states.request_shares(tidemark, run.session), run, ruby)
    # A crowded machine makes samples few, so the benchmark holds those to 5 points.
    assert_true_shares(states.stack_times(tidemark, run.session, splits(ruby)), run, ruby,
                       10 if mode == "sample" else 5, states.as_in_stacks)
    found = states.slices(run.session)
    assert_gapless(found)
    assert {state for piece in found for state in piece.times} & {"gvl", "blocked", "waiting"} == (
        {"gvl", "blocked"} if splits(ruby) else {"waiting"})


@pytest.mark.rubies(since=(3, 3))
def test_threads_that_share_native_ones(tidemark, ruby):
    run = tidemark.record([ruby, states.PROGRAM, 0.8, *BUSY_THREADS], "--mode", "gc",
                          env={"RUBY_MN_THREADS": "1"})

    # One native thread wakes them all. The program cannot see that one wait for a processor, so
    # only the benchmark checks how the waits split.
    def unsplit(times):
        waits = ("gvl", "blocked", "gc")
        return {**times, **dict.fromkeys(waits, 0), "waiting": sum(times[wait] for wait in waits)}

    measured = states.slice_times(run.session)
    assert_true_shares({name: unsplit(times) for name, times in measured.items()}, run, ruby,
                       view=unsplit)
    assert measured["Worker0"]["gvl"] > 0 and measured["Worker0"]["blocked"] > 0


def test_a_thread_beside_a_hog_is_descheduled(tidemark, ruby):
    with states.beside_a_hog() as pinned:
        run = tidemark.record([*pinned, ruby, states.PROGRAM, 0.7, "40,10,sleep,"], "--mode", "gc")
    measured = states.slice_times(run.session)
    assert_true_shares(measured, run, ruby)
    assert measured["Worker0"]["descheduled"] > measured["Worker0"]["running"] / 4


def test_a_thread_that_never_sleeps_never_waits(tidemark, ruby):
    """Linux does not count a wait for a processor until it is over."""
    program = tidemark.write("""
        GC.disable
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        Thread.new do
          Thread.current.name = 'busy'
          Process.setpriority(Process::PRIO_PROCESS, Thread.current.native_thread_id, 19)
          stop = now + 0.6
          nil while now < stop
        end.join""")
    with states.beside_a_hog() as pinned:
        run = tidemark.record([*pinned, ruby, program], "--mode", "gc")
    times = states.slice_times(run.session)["busy"]
    assert times["descheduled"] > 0.8 * sum(times.values())


def test_a_wait_after_a_cheap_call_is_not_its_running_time(tidemark, ruby):
    once_the_other_runs = "Thread.pass until h.backtrace.join.include?('hog'); 6.times"
    program = tidemark.write((CASES / "requests/gvl_after_write.rb").read_text()
                             .replace("25.times", once_the_other_runs))
    session = tidemark.record([ruby, program]).session
    report = tidemark.json("report", session, "--format", "json", "--state", "running")
    running = {method["name"]: method["self_time"] for profile in report["thread_profiles"]
               for method in profile["methods"]}
    everything = methods(tidemark, session, "main")
    assert running.get("IO#write", 0) < everything["Object#handle"].total / 10
    if splits(ruby):
        assert everything[GVL].self > everything["Object#handle"].total / 2
    else:
        assert GVL not in everything


@pytest.mark.rubies(since=(3, 2))
def test_a_long_wait_is_split_where_the_thread_became_ready(tidemark, ruby):
    """The other thread keeps the GVL through several flushes. A third sleeps through a GC."""
    program = tidemark.write("""
        require 'fiddle'
        nap = Fiddle::Function.new(Fiddle::Handle::DEFAULT['usleep'], [Fiddle::TYPE_INT],
                                   Fiddle::TYPE_INT, need_gvl: true)
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        def named(name) = Thread.new { Thread.current.name = name; yield }
        GC.disable
        idle = named('idle') { sleep }
        start = nil
        waiter = named('waiter') { start = now; sleep 0.5 }
        sleep 0.01 until start && idle.stop?
        nap.call(1_000_000)
        waiter.join
        print now - start - 0.5
        GC.start
        idle.kill.join""")
    run = tidemark.record([ruby, program])
    ready = float(run.stdout)
    times = states.slice_times(run.session)
    waiter = methods(tidemark, run.session, "waiter")
    assert times["waiter"]["blocked"] >= 0.5
    assert times["waiter"]["gvl"] == pytest.approx(ready, abs=0.1)
    assert waiter["Kernel#sleep"].self == pytest.approx(times["waiter"]["blocked"], abs=0.05)
    assert waiter[GVL].self == pytest.approx(times["waiter"]["gvl"], abs=0.05)
    assert times["idle"]["gc"] == 0 and GC_WAIT not in methods(tidemark, run.session, "idle")


def test_few_records_for_idle_threads_and_for_restless_ones(tidemark, ruby):
    program = tidemark.write("""
        100.times { Thread.new { sleep } }
        ping, pong = Queue.new, Queue.new
        Thread.new { loop { pong << ping.pop } }
        stop = Time.now + 1.7
        (ping << 1; pong.pop) while Time.now < stop
        Process.kill(:KILL, $$)""")
    run = tidemark.record([ruby, program], "--mode", "gc", "--initial", "off", status=None)
    found = states.slices(run.session)
    assert_gapless(found)
    last = max(piece.end for piece in found)
    assert len({piece.thread for piece in found if piece.end > last - 0.5}) == 102
    assert last > 1
    assert states.count_state_records(run.session) < 100 * 4 + 1000 * last


def test_nothing_is_kept_while_paused(tidemark, any_ruby):
    program = tidemark.write(PAUSE + """
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        Thread.new { sleep }
        sleep 0.1
        pause(1)
        start = now
        sleep 1
        print now - start
        pause(0)
        sleep 0.5""")
    run = tidemark.record([any_ruby, program], "--mode", "gc")
    for thread in (1, 2):
        track = [piece for piece in states.slices(run.session) if piece.thread == thread]
        gaps = [later.start - earlier.end for earlier, later in itertools.pairwise(track)]
        assert [gap for gap in gaps if gap] == [pytest.approx(float(run.stdout), abs=0.3)]


def test_churn_kills_fibers_forks_and_a_ractor(tidemark, ruby):
    program = tidemark.write("""
        Warning[:experimental] = false
        3.times { Thread.new { loop { IO.select(nil, nil, nil, 0.0002) } } }
        200.times do |round|
          threads = [Thread.new { sleep }, Thread.new { Fiber.new { Thread.pass }.resume },
                     Thread.new { Thread.current.report_on_exception = false; raise }]
          Thread.pass
          threads.each(&:kill)
          GC.start(full_mark: false) if round % 20 == 0
          Process.wait(fork { Thread.new { sleep 0.002 }.join }) if round % 40 == 0
        end
        ractor = Ractor.new { 20.times { sleep 0.0001 } }
        ractor.respond_to?(:take) ? ractor.take : ractor.value
        print 'done'""")
    run = tidemark.record([ruby, program])
    assert run.stdout == "done"
    found = states.slices(run.session)
    assert_gapless(found)
    assert len({piece.process for piece in found}) == 6


@pytest.mark.rubies(since=(3, 2))
def test_a_forked_child_can_add_a_hook_of_its_own(tidemark, ruby):
    program = tidemark.write("""
        require 'fiddle'
        include Fiddle
        add = Function.new(Handle::DEFAULT['rb_internal_thread_add_event_hook'],
                           [TYPE_VOIDP, TYPE_INT, TYPE_VOIDP], TYPE_VOIDP, need_gvl: true)
        4.times { Thread.new { loop { IO.select(nil, nil, nil, 0.0002) } } }
        hung = 15.times.any? do
          sleep 0.001
          child = Process.detach(fork { add.call(0, 0, 0); exit!(true) })
          !child.join(20) && Process.kill(:KILL, child.pid)
        end
        print hung""")
    assert tidemark.record([ruby, program], "--mode", "gc").stdout == "false"
