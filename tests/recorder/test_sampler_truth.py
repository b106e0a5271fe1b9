"""Where sampled time goes, beside programs' own timers. `sampler_truth` holds tighter targets."""

import ctypes
import os
import re
import signal
import struct
import subprocess
import time
from collections import Counter

import pytest

from support import known_shares
from support.known_shares import GC
from support.places import CASES
from support.processors import processors_kept_awake
from support.recorded import methods, own_times_with_waits, stacks, thread_profiles

SAMPLING = CASES / "sampling"
PRELUDE = """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def spin(seconds) = (stop = now + seconds; nil while now < stop)
def trivial = nil
eval "def straight(a)\\n#{"a = (a + 7) % 1000\\n" * 800}trivial\\nend"
"""
SHORT_THREADS = "puts 2000.times.sum { Thread.new { t = now; spin(0.0004); now - t }.value }"


def record(tidemark, ruby, source, *flags):
    return tidemark.record([ruby, *ruby.yjit_flags, tidemark.write(PRELUDE + source)], *flags)


def self_shares(found):
    total = sum(row.self for row in found.values())
    return Counter({name: row.self / total for name, row in found.items()})


def trace_events(tidemark, session):
    return tidemark.json("export", session, "--format", "chrome", "-o", "-")["traceEvents"]


@pytest.mark.statistical
def test_straight_line_code_keeps_its_time(tidemark, ruby):
    session = tidemark.record([ruby, SAMPLING / "straight_line.rb"]).session
    shares = self_shares(methods(tidemark, session))
    assert shares["Object#work"] > 0.85
    assert shares["Thread.current"] < 0.06


@pytest.mark.statistical
def test_an_empty_method_gets_next_to_nothing(tidemark, ruby):
    thrice = f"$VERBOSE = nil; 3.times {{ load '{SAMPLING / 'empty_callee.rb'}' }}"
    shares = self_shares(methods(tidemark, record(tidemark, ruby, thrice).session))
    assert shares["Object#trivial"] < 0.05
    assert shares["Object#heavy"] > 5 * shares["Object#trivial"]


@pytest.mark.statistical
def test_a_c_method_that_never_checks_for_interrupts_keeps_its_time(tidemark, ruby):
    result = record(tidemark, ruby, """
        TEXT = "tide" * 5000
        def caller_of_c = (TEXT.sum; trivial)
        stop = now + 0.6
        caller_of_c while now < stop
    """)
    assert self_shares(methods(tidemark, result.session))["String#sum"] > 0.85


@pytest.mark.statistical
def test_work_after_a_wait_is_seen(tidemark, ruby):
    result = tidemark.record([ruby, SAMPLING / "after_wait.rb", 200])
    true_time = float(result.stdout.split()[2])
    handled = methods(tidemark, result.session)["Object#handle"].total
    assert handled == pytest.approx(true_time, rel=0.4)


@pytest.mark.statistical
def test_finalizers_show_beneath_the_code_that_they_interrupt(tidemark, ruby):
    result = tidemark.record([ruby, SAMPLING / "finalizer_spikes.rb"], "--collect", "Api#call")
    true_time = float(result.stderr.split("release=")[1].split("s")[0])
    found = methods(tidemark, result.session)
    assert found["Handle.release"].total == pytest.approx(true_time, rel=0.3)
    assert self_shares(found)["Binding#receiver"] < 0.1
    assert any("Api#call;" in stack and stack.endswith(";Handle.release")
               for stack in stacks(tidemark, result.session))


def test_gc_frames_lie_where_the_stalls_do(tidemark, ruby):
    session = tidemark.record([ruby, SAMPLING / "gc_in_long_call.rb"]).session
    events = trace_events(tidemark, session)
    edges = [event["ts"] for event in events if event["name"] == GC and event["cat"] == "ruby"]
    frames = list(zip(edges[::2], edges[1::2]))
    stalls = [(event["ts"], event["ts"] + event["dur"]) for event in events
              if event["ph"] == "X" and event["cat"] == "gc" and event["dur"] > 1000]
    assert len(stalls) > 5
    for start, end in stalls:
        covered = sum(max(0, min(end, to) - max(start, since)) for since, to in frames)
        assert covered > 0.99 * (end - start)


@pytest.mark.statistical
def test_a_preempted_threads_wait_is_not_the_trivial_callees(tidemark, ruby):
    result = record(tidemark, ruby, """
        stop = now + 1.5
        Array.new(2) { Thread.new { 50.times { straight(1) } while now < stop } }.each(&:join)
    """)
    found = Counter()
    for profile in thread_profiles(tidemark, result.session):
        found.update(own_times_with_waits(profile))
    del found["Thread#join"]
    assert found["Object#straight"] > 2
    assert found["Object#trivial"] < 0.1 * found.total()


@pytest.mark.statistical
def test_a_woken_threads_wait_stays_where_it_waited(tidemark, ruby):
    result = record(tidemark, ruby, """
        queue = Queue.new
        worker = Thread.new do
          Thread.current.name = "worker"
          waited = 0
          4.times { 2000.times { straight(1) }; start = now; queue.pop; waited += now - start }
          puts waited
        end
        4.times { Thread.pass until queue.num_waiting == 1; queue << 1; spin(0.08) }
        worker.join
    """)
    found = methods(tidemark, result.session, thread="worker")
    assert found["Thread::Queue#pop"].total == pytest.approx(float(result.stdout), rel=0.2)


@pytest.mark.statistical
def test_another_threads_gc_counts_where_a_thread_waited_through_it(tidemark, ruby):
    result = record(tidemark, ruby, """
        KEPT = Array.new(500_000) { Object.new }
        queue = Queue.new
        worker = Thread.new do
          Thread.current.name = "worker"
          puts 20.times.sum { start = now; queue.pop; waited = now - start; sleep 0.005; waited }
        end
        20.times { sleep 0.001 until queue.num_waiting == 1; GC.start; queue << 1; sleep 0.001 }
        worker.join
    """)
    found = methods(tidemark, result.session, thread="worker")
    assert found["Thread::Queue#pop"].total == pytest.approx(float(result.stdout), rel=0.3)


@pytest.mark.parametrize("native_threads", ["0", "1"], ids=["1:1", "M:N"])
@pytest.mark.statistical
def test_work_after_starting_a_thread_is_not_the_next_waits(tidemark, ruby, native_threads):
    program = tidemark.write(PRELUDE + """
        def compute = (start = now; spin(0.03); now - start)
        def job = 8.times.sum { other = Thread.new {}; compute.tap { sleep 0.005; other.join } }
        puts job + Thread.new { job }.value
    """)
    result = tidemark.record([ruby, program], env={"RUBY_MN_THREADS": native_threads})
    computed = methods(tidemark, result.session)["Object#compute"].total
    assert computed == pytest.approx(float(result.stdout), rel=0.2)


def overdue_percent(tidemark, session):
    notes = " ".join(tidemark.json("report", session, "--format", "json")["notes"])
    said = re.search(r"kept the sampler waiting for (\d+)%", notes)
    return int(said[1]) if said else None


@pytest.mark.statistical
def test_threads_shorter_than_the_interval_add_up(tidemark, ruby):
    with processors_kept_awake():
        result = record(tidemark, ruby, SHORT_THREADS)
    spun = methods(tidemark, result.session)["Object#spin"].total
    assert spun == pytest.approx(float(result.stdout), rel=0.3)


@pytest.mark.statistical
def test_short_threads_on_idle_processors_add_up_or_the_report_warns(tidemark, ruby):
    result = record(tidemark, ruby, SHORT_THREADS)
    spun = methods(tidemark, result.session)["Object#spin"].total
    is_right = spun == pytest.approx(float(result.stdout), rel=0.3)
    assert is_right or overdue_percent(tidemark, result.session)


def test_a_sampler_that_was_kept_waiting_is_reported(tidemark, any_ruby):
    program = tidemark.write("$stdout.sync = true; sleep 0.05; puts $$; $stdin.gets; sleep 0.05")
    with tidemark.start_recording([any_ruby, program], stdin=subprocess.PIPE) as cli:
        pid = int(cli.stdout.readline())
        os.kill(pid, signal.SIGSTOP)
        time.sleep(2)
        os.kill(pid, signal.SIGCONT)
        cli.communicate("go\n")
    assert overdue_percent(tidemark, cli.session) > 50


@pytest.mark.statistical
def test_waiting_threads_are_read_once_and_charged_throughout(tidemark, ruby):
    """Were they all read for each sample, the main thread's samples would be far apart."""
    result = record(tidemark, ruby, """
        def down(depth, &block) = depth == 0 ? block.call : down(depth - 1, &block)
        def tick = spin(0.002)
        def tock = spin(0.002)
        queue = Queue.new
        threads = Array.new(1000) { Thread.new { down(100) { queue.pop } } }
        Thread.pass until queue.num_waiting == threads.size
        start = now
        400.times { tick; tock }
        puts now - start
    """)
    ticks = [event for event in trace_events(tidemark, result.session)
             if event["name"] == "Object#tick" and event["ph"] == "B"]
    assert len(ticks) > 40
    waits = [row["total_time"] for profile in thread_profiles(tidemark, result.session)
             for row in profile["methods"] if row["name"] == "Thread::Queue#pop"]
    assert len(waits) == 1000
    assert min(waits) > 0.7 * float(result.stdout)


@pytest.mark.rubies(since=(3, 4))
def test_thousands_of_deep_threads_are_all_recorded(tidemark, ruby):
    # Meson's MALLOC_PERTURB_ fills each stack, which at Ruby's usual 1 MB would take 4 GB.
    small_stacks = {"RUBY_THREAD_VM_STACK_SIZE": str(128 << 10)}
    result = tidemark.record([ruby, SAMPLING / "many_threads.rb", 4000, 300], env=small_stacks)
    assert "job" in result.stdout
    assert tidemark.summary(result.session)["complete"]


@pytest.mark.statistical
def test_a_generated_program_with_threads_and_fibers(tidemark, ruby):
    program = tidemark.write(known_shares.mixed_program(seed=9, seconds=2))
    result = tidemark.record([ruby, *ruby.yjit_flags, "--disable-gems", program])
    sampled = known_shares.sampled_seconds({"thread_profiles":
                                            thread_profiles(tidemark, result.session)})
    points, method = known_shares.worst_difference(known_shares.true_seconds(result.stdout),
                                                   sampled)
    assert points < 15, method


def test_each_process_samples_other_objects(tidemark, any_ruby):
    """Forked twins allocate alike, and would be given the very same figures by one seed."""
    result = record(tidemark, any_ruby, """
        20.times { |i| eval "def m#{i} = 3000.times { [] }" }
        2.times { Process.wait(fork { 20.times { send("m#{_1}") } }) }
    """, "--allocations")
    first, second = (
        {row["name"]: row["total_allocations"] for row in profile["methods"] if "#m" in row["name"]}
        for profile in thread_profiles(tidemark, result.session)[1:]
    )
    assert sum(first.get(name) != count for name, count in second.items()) > 10
    assert sum(second.values()) == pytest.approx(60_000, rel=0.35)


def test_frames_that_come_and_go_under_the_ticker_harm_nothing(tidemark, ruby):
    result = tidemark.record([ruby, *ruby.yjit_flags, SAMPLING / "turmoil.rb", 2],
                             "--interval", "0.1")
    assert result.stdout == "ok\n"
    assert [stack for stack in stacks(tidemark, result.session) if "#clean_up" in stack]


def forbid_scheduling():
    """Installs a filter that kills for x86-64's sched_setaffinity and sched_setattr."""
    load, jump_if, give = 0x20, 0x15, 0x06
    rules = [(load, 0, 0, 0), (jump_if, 2, 0, 203), (jump_if, 1, 0, 314),
             (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x80000000)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    no_new_privileges, set_seccomp, filtered = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, 1, 0, 0, 0) == 0
    assert prctl(set_seccomp, filtered, struct.pack("HP", len(rules), ctypes.addressof(code))) == 0


def test_a_sandbox_that_forbids_scheduling_kills_nothing(tidemark, any_ruby):
    result = tidemark.record([any_ruby, "-e", "sleep 0.2"], preexec_fn=forbid_scheduling)
    assert methods(tidemark, result.session)["Kernel#sleep"].self > 0.15
