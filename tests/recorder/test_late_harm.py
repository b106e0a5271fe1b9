"""Moments at which beginning or ending a session could harm a running program."""

import contextlib
import os
import time
from pathlib import Path

from support import dormant
from support.attaching import attached, detach, is_recorded, read_line, running
from support.dormant import soon
from support.places import CLI

SPOILS_FREED_MEMORY = {"GLIBC_TUNABLES": "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"}
OBEY = """
$stdout.sync = true
def obey = (puts "ready"; p eval($_) while $stdin.gets)
"""


def ask(program, code):
    program.stdin.write(code + "\n")
    return read_line(program)


@contextlib.contextmanager
def obeying(tidemark, ruby, source, launcher=None):
    env = {**tidemark.env, **SPOILS_FREED_MEMORY, **(launcher.env if launcher else {})}
    command = [ruby, "--disable-gems", "-w", "-e", OBEY + source]
    with running(command, env=env, cwd=tidemark.folder) as program:
        assert read_line(program) == "ready"
        yield program


def leave(program, session):
    session.stop()
    soon(lambda: str(session.folder) not in Path(f"/proc/{program.pid}/maps").read_text())


TRACED = """
def price = 1
def trace(name) = TracePoint.new(:call) { }.enable(target: method(name)) { price; price }
$seen = []
$spy = TracePoint.new(:call, :c_call) { $seen << _1.path if _1.path =~ /tidemark_\\w+.rb|yjit/ }
obey
"""


def test_the_programs_own_tracepoints(tidemark, ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = dormant.control_file(tidemark, "--mode", "gc", "--collect", "Object#price")
    with obeying(tidemark, ruby, TRACED, launcher) as program:
        # This one is disabled beside the recorder's hook, and Ruby has yet to clean it away.
        for _ in range(2):
            session = launcher.open_session(control)
            assert ask(program, "trace(:price)") == "1"
            leave(program, session)
            assert ask(program, "[trace(:obey), trace(:price), GC.start]") == "[1, 1, nil]"
        ask(program, "$spy.enable")
        leave(program, launcher.open_session(control))
        assert ask(program, "$seen") == "[]"


# Ruby raises EINTR in each of these, if it is woken.
FRAGILE_WAITS = {
    "open": "File.read('fifo')",
    "sysread": "IO.pipe.tap { $keep = _1 }[0].tap { _1.nonblock = false }.sysread(1)",
}


def is_asleep(program):
    return Path(f"/proc/{program.pid}/stat").read_text().split()[2] == "S"


def test_a_wait_that_ruby_would_not_resume_is_left_alone(tidemark, any_ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = dormant.control_file(tidemark, "--mode", "gc")
    os.mkfifo(tidemark.folder / "fifo")
    with contextlib.ExitStack() as stack:
        def start(wait, launcher=None):
            source = f"require 'io/nonblock'; puts 'ready'; {wait}"
            return stack.enter_context(obeying(tidemark, any_ruby, source, launcher))

        plain, reader = map(start, FRAGILE_WAITS.values())
        programs = [plain, reader, *(start(wait, launcher) for wait in FRAGILE_WAITS.values())]
        soon(lambda: all(map(is_asleep, programs)))
        attach, _ = (stack.enter_context(running(
            [CLI, "attach", program.pid, "--duration", 0.01, "-o", program.pid],
            cwd=tidemark.folder, env=tidemark.env)) for program in (plain, reader))
        launcher.open_session(control, n_processes=0)
        soon(lambda: all("2746d0000000-" in Path(f"/proc/{program.pid}/maps").read_text()
                         for program in (plain, reader)))
        time.sleep(0.3)  # for harm to show
        assert [program.poll() for program in programs] == [None] * 4
        (tidemark.folder / "fifo").write_text("")
        attach.wait()
        assert plain.wait() == 0


DEEP = """
$bottom = nil
def dive(depth) = ($depth = depth; depth == $bottom ? $stdin.getc : dive(depth + 1))
begin; dive(0); rescue SystemStackError; $bottom = $depth - 3; end
puts "ready"
dive(0)
obey
"""


def test_a_nearly_full_stack_puts_the_start_off(tidemark, any_ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = dormant.control_file(tidemark, "--mode", "gc")
    with obeying(tidemark, any_ruby, DEEP, launcher) as program:
        soon(lambda: is_asleep(program))
        session = launcher.open_session(control, n_processes=0)
        time.sleep(0.1)  # for a try at that depth
        assert ask(program, "") == "ready"
        session.wait_for()
        leave(program, session)


# Forks at each moment at which the thread that loads the recorder lets it run. Then it kills that.
INTERRUPTS_LOADING = """
puts "ready"
# On a busy machine that thread can come and go between two looks.
Thread.pass until (loader = Thread.list[1]) || RubyVM.instance_variable_defined?(:@tidemark)
$children = []
while loader&.alive? && !defined?(TidemarkRecorder::Watcher)
  $children << fork { Thread.new { sleep 0.001 }.join; sleep } if $children.size < 20
  Thread.pass
end
loader&.kill&.join
obey
"""


def test_a_first_load_that_is_cut_short_is_taken_up_again(tidemark, ruby):
    with obeying(tidemark, ruby, INTERRUPTS_LOADING) as program:
        tidemark.run("attach", program.pid, "--duration", 0.01, "--mode", "gc")
        assert read_line(program) == "ready"
        family = [program.pid, *eval(ask(program, "$children"))]
        soon(lambda: not any(map(is_recorded, family)))
        with attached(tidemark, program.pid, "--mode", "gc") as attach:
            assert all(map(is_recorded, family))
            detach(attach)
        assert ask(program, "defined?(TidemarkRecorder)") == "nil"


def test_a_session_of_another_version_is_declined(tidemark, any_ruby):
    launcher = dormant.Launcher(tidemark.folder)
    control = b"\xff" + dormant.control_file(tidemark, "--mode", "gc")[1:]
    with obeying(tidemark, any_ruby, "obey", launcher) as program:
        notes = launcher.open_session(control, n_processes=0).folder / "unsupported"
        soon(lambda: notes.exists() and "another version" in notes.read_text())
        assert ask(program, "6 * 7") == "42"
