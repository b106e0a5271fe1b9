"""Sessions that begin and end while the program runs."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support import dormant, recorded, thread_states
from support.dormant import soon

# Evaluates each line of its input, and answers with a line of JSON.
OBEYS = """
require "json"
$stdout.sync = true
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def obey
  while (line = $stdin.gets)
    puts JSON.generate([eval(line, TOPLEVEL_BINDING)])
  end
end
"""
SETTINGS = [
    ["--mode", "sample", "--allocations", "--collect", "Object#work"],
    ["--mode", "trace", "--allocations"],
    ["--mode", "gc", "--collect", "Object#work"],
]


class Program:
    def __init__(self, process):
        self.process = process
        self.pid = self.ask("Process.pid")

    def tell(self, code):
        print(code, file=self.process.stdin, flush=True)

    def answer(self):
        return json.loads(self.process.stdout.readline())[0]

    def ask(self, code):
        self.tell(code)
        return self.answer()

    def maps(self, path):
        return str(path) in Path(f"/proc/{self.pid}/maps").read_text()

    def count_tasks(self):
        return len(os.listdir(f"/proc/{self.pid}/task"))

    def is_asleep(self):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # a thread has just ended
            return all("State:\tS" in status.read_text()
                       for status in Path(f"/proc/{self.pid}/task").glob("*/status"))
        return False


@contextlib.contextmanager
def obeying(tidemark, command, source, env=None):
    """It must end well, and print no error."""
    with subprocess.Popen(
        [*command, tidemark.write(OBEYS + source)], env={**tidemark.env, **(env or {})}, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
    ) as process:
        try:
            yield Program(process)
            assert (process.communicate(timeout=60), process.returncode) == (("", ""), 0)
        finally:
            process.kill()


@contextlib.contextmanager
def standing_by(tidemark, ruby, source, *flags):
    command = [ruby, tidemark.write(OBEYS + source)]
    with tidemark.start_recording(command, "--standby", *flags, stdin=subprocess.PIPE) as cli:
        yield Program(cli)
        cli.stdin.close()
        assert cli.wait(60) == 0


@contextlib.contextmanager
def session_of(tidemark, program, name):
    session = tidemark.folder / f"{name}.tidemark"
    tidemark.run("control", program.pid, "start")
    yield session
    tidemark.run("control", program.pid, "stop", "-o", session)


THREADS = """
def nap = sleep
def nested = Fiber.new { Fiber.new { nap }.resume }.resume
def named(name, &work) = Thread.new(&work).tap { _1.name = name; Thread.pass until _1.stop? }
def spin(seconds) = (stop = now + seconds; Array.new(100) { +"x" } while now < stop)
def timed = (start = now; yield; now - start)
def long = spin(0.3)
def short = spin(0.1)
$orders, $times = Queue.new, Queue.new
named("a sleeper with a long name") { nested }
named("worker") do
  Fiber.new { $orders.pop }.resume
  $times << [timed { long }, timed { short }]
  nap
end
obey
"""


def test_an_idle_and_then_a_busy_program_agree_with_their_own_figures(tidemark, ruby):
    waits = "blocked" if ruby.version >= (3, 2) else "waiting"
    with standing_by(tidemark, ruby, THREADS, "--mode", "sample") as program:
        peak = program.ask('("x" * 200_000_000).clear; 200_000_000')
        with session_of(tidemark, program, "idle") as idle:
            pass
        # The second begins during a GC's marking.
        figures = "[GC.count, GC.stat(:total_allocated_objects)]"
        before = program.ask(f"GC.start(immediate_mark: false, immediate_sweep: false); {figures}")
        with session_of(tidemark, program, "busy") as busy:
            first = program.ask(figures)
            times = program.ask("$orders << 1; $times.pop")
            last = program.ask(f"GC.start; {figures}")
        after = program.ask(figures)

    summary = tidemark.summary(idle)
    assert summary["complete"] and summary["warnings"] == []
    assert 0 < summary["processes"][0]["peak_rss_bytes"] < peak / 2
    states = thread_states.slice_times(idle)
    assert set(states) == {"main", "worker", "a sleeper with a long name"}
    assert thread_states.shares(states["worker"])[waits] > 0.99

    sleeper = recorded.methods(tidemark, busy, "a sleeper with a long name")
    assert sleeper["Object#nested"].total == pytest.approx(sleeper["Object#nap"].total)
    assert sleeper["Object#nap"].total > sum(times) * 0.9
    states = thread_states.slice_times(busy)
    assert thread_states.shares(states["a sleeper with a long name"])[waits] > 0.99
    at_work = sum(states["worker"][state] for state in ("running", "gc", "descheduled"))
    assert at_work == pytest.approx(sum(times), rel=0.3)
    worker = recorded.methods(tidemark, busy, "worker")
    measured = [worker["Object#long"].total, worker["Object#short"].total]
    assert measured == pytest.approx(times, abs=0.08)
    assert not [s for s in recorded.stacks(tidemark, busy) if "Fiber" in s and "Object#long" in s]

    summary = tidemark.summary(busy)
    (process,) = summary["processes"]
    assert summary["complete"] and process["missed_gc_count"] == 0
    assert before[0] <= process["earlier_gc_count"] <= first[0]
    assert last[0] <= process["earlier_gc_count"] + process["gc_count"] <= after[0]
    assert last[1] - first[1] <= process["allocations"] <= after[1] - before[1]


# Each wait lasts until the other thread is told to end it.
WAITS = """
%w[CHLD ALRM USR1 CONT].each { |name| trap(name) { $signals << name } }
$signals = []
100.times { now }
main, queue, lock, condition = Thread.current, Queue.new, Mutex.new, ConditionVariable.new
reader, writer = IO.pipe
waits = {
  sleep: [-> { sleep { abort "its block was called" } }, -> { main.wakeup }],
  timed_sleep: [-> { sleep 1000 }, -> { main.wakeup }],
  select: [-> { IO.select([reader], nil, nil, 1000) && reader.getc }, -> { writer << "x" }],
  read: [-> { reader.read(1) }, -> { writer << "x" }],
  pop: [-> { queue.pop }, -> { queue << 1 }],
  join: [-> { Thread.new { queue.pop }.join }, -> { queue << 1 }],
  condition: [-> { lock.synchronize { condition.wait(lock, 1000) } }, -> { condition.signal }],
  waitpid: [-> { Process.wait(spawn({ "RUBYOPT" => nil }, "head -c1 >/dev/null", in: reader)) },
            -> { writer << "x" }],
}
require "io/nonblock"
reader.nonblock = false
define_method(:waiting) { (Thread.pass until $wait && main.stop?) || $wait }
define_method(:release) { name, $wait = $wait, nil; waits[name][1].call; name }
obeyer = Thread.new { obey }
waits.each { |name, (wait)| $wait = name; wait.call; abort "#{name} ended early" if $wait }
$wait = :none
obeyer.join
"""


def test_every_kind_of_wait_is_woken_and_goes_on(tidemark, ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = dormant.control_file(tidemark, "--mode", "sample", "--collect", "Object#now")
    with obeying(tidemark, [ruby, *ruby.yjit_flags], WAITS, launcher.env) as program:
        while (wait := program.ask("waiting")) != "none":
            session = launcher.open_session(control)
            session.stop()
            soon(lambda: not program.maps(session.folder))
            assert program.ask("$signals") == []
            assert program.ask("release") == wait


TRACES = """
require "objspace"
def work = Array.new(300) { +"x" }
def traces
  3.times { GC.start }
  { "objects" => GC.stat(:heap_live_slots), "maps" => File.readlines("/proc/self/maps").size,
    "kb" => File.read("/proc/self/status")[/RssAnon:\\s*(\\d+)/, 1].to_i,
    "files" => Dir.children("/proc/self/fd").size }
end
def surroundings = [ENV.to_h, Object.constants.sort, $LOADED_FEATURES.dup, Thread.list.size]
"""
N_SESSIONS = int(os.environ.get("TIDEMARK_TEST_SESSIONS", 12))


def test_sessions_leave_nothing_behind(tidemark, ruby):
    launcher = dormant.Launcher(tidemark.folder)
    controls = [dormant.control_file(tidemark, *flags) for flags in SETTINGS]
    with obeying(tidemark, [ruby], TRACES + "obey", launcher.env) as program:
        n_tasks = program.count_tasks()
        assert n_tasks == (3 if ruby.version >= (3, 3) else 2)  # the sleeper, and Ruby's timer

        def traces_after(n_sessions):
            for number in range(n_sessions):
                session = launcher.open_session(controls[number % len(controls)])
                program.ask("work.size")
                session.stop()
            soon(lambda: program.count_tasks() == n_tasks)
            return program.ask("traces")

        before, after = traces_after(2 * len(controls)), traces_after(N_SESSIONS)
    growth = {name: after[name] - before[name] for name in before}
    assert growth["files"] == 0 and growth["objects"] < 12, growth
    assert growth["maps"] < 8 and growth["kb"] < 1000, growth


HOSTILE = """
module Kernel
  def require(*) = abort("require")
  def load(*) = abort("load")
end
$VERBOSE = Thread.abort_on_exception = true
obey
"""


def test_the_attach_snippet_works_again_and_changes_nothing(tidemark, ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = dormant.control_file(tidemark, *SETTINGS[0])
    with obeying(tidemark, [ruby], TRACES + HOSTILE) as program:
        def attach(session):
            program.ask(f"{dormant.attach_snippet(session.folder)}.join; 0")

        before = program.ask("surroundings")
        for _ in range(3):
            session, rival = launcher.make_session(control), launcher.make_session(control)
            for each in (session, session, rival):
                attach(each)
            assert len(session.spools()) == 1 and rival.spools() == []
            assert "already being recorded" in (rival.folder / "unsupported").read_text()
            assert program.ask("Process.wait2(fork { work })[1].to_i") == 0
            assert len(session.spools()) == 2
            session.stop()
            soon(lambda: not program.maps(session.folder))
        assert program.ask("surroundings") == before


def test_forked_children_stand_by_and_join(tidemark, ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = dormant.control_file(tidemark, "--mode", "sample")
    source = "$children = []\ndef child = ($children << fork { sleep 99 })\nobey"
    with obeying(tidemark, [ruby], source, launcher.env) as program:
        program.ask("child")
        session = launcher.open_session(control, n_processes=2)
        children = program.ask("child")
        try:
            session.wait_for(3)
            session.stop()
            launcher.open_session(control, n_processes=3).stop()
        finally:
            for pid in children:
                os.kill(pid, signal.SIGKILL)


def test_a_program_with_ractors_is_recorded_as_far_as_is_safe(tidemark, ruby):
    source = """
    Warning[:experimental] = false
    def result(ractor) = ractor.respond_to?(:value) ? ractor.value : ractor.take
    def churn = 20.times.map { Ractor.new { Array.new(2000) { +"x" }.size } }.sum { result(_1) }
    $kept = Ractor.new { Ractor.receive }
    obey
    """
    with standing_by(tidemark, ruby, source, "--mode", "sample", "--heap") as program:
        with session_of(tidemark, program, "ractors") as session:
            assert program.ask("churn") == 40_000
        # Ruby 3.4 by itself can abort if a Ractor's thread is still ending as the process exits.
        assert program.ask("result($kept.send(7))") == 7
        soon(program.is_asleep)
    assert [text for text in tidemark.summary(session)["warnings"] if "Ractor" in text]


def test_first_requests_of_a_late_session_are_no_warm_up(tidemark, any_ruby):
    source = "def work(n) = (Array.new(n) { +'x' }; sleep(n * 1e-5))\nobey"
    load = "work(30_000); 60.times { work(1) }"
    flags = ["--collect", "Object#work"]
    with standing_by(tidemark, any_ruby, source, *flags) as program:
        with session_of(tidemark, program, "late") as late:
            program.ask(load)
    whole = tidemark.record([any_ruby, tidemark.write(OBEYS + source)], *flags, input=load).session
    groups = [tidemark.json("requests", file, "--json")["groups"][0] for file in (whole, late)]
    assert [(group["count"], group["warm_up_count"]) for group in groups] == [(61, 1), (61, 0)]


def test_a_session_ends_when_its_launcher_is_killed(tidemark, any_ruby):
    command = [any_ruby, tidemark.write(OBEYS + "obey")]
    with tidemark.start_recording(command, "--standby", stdin=subprocess.PIPE) as cli:
        program = Program(cli)
        n_tasks = program.count_tasks()
        tidemark.run("control", program.pid, "start")
        soon(lambda: program.count_tasks() > n_tasks)
        cli.kill()
        soon(lambda: program.count_tasks() == n_tasks)
        assert not program.maps(".spool")
        assert program.ask("6 * 7") == 42
