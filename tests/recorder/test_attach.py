"""`attach` records a Ruby that was started without Tidemark, and leaves it as it was."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.attaching import (attached, checked_loop, detach, end_loop, is_recorded, read_line,
                               read_rest, running, status_of)
from support.places import BUILD, CLI, TESTS
from support.standby import User
from support.tidemark import Tidemark, wait_until

NOBODY = 65534
IS_ROOT = os.geteuid() == 0
NOT_ROOT = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if IS_ROOT else {}
SESSION = "attached.tidemark"
MAILBOX = "2746d0000000-"  # in /proc/PID/maps, after the first detour

# It obeys each line of its input, and answers with the result.
OBEDIENT = """
$stdout.sync = true
puts "ready"
while (line = $stdin.gets) do p eval(line) end
"""
# A worker for each kind of wait, none of which may end, and a busy one.
FAMILY = """
$stdout.sync = true
$0 = "server"
GC.disable
def spin = (count = 0; count += 1 while count < 100_000)
WORK = [
  -> { sleep }, -> { sleep 900 }, -> { IO.select([IO.pipe[0]]) }, -> { IO.pipe[0].read(1) },
  -> { Thread.new { sleep }; Queue.new.pop }, -> { Thread.new { sleep }.join(900) },
  -> { Mutex.new.then { |lock| lock.synchronize { ConditionVariable.new.wait(lock, 900) } } },
  -> { Process.wait(spawn("/bin/sleep", "900")) }, -> { Fiber.new { sleep 900 }.resume },
  -> { trap("CHLD", "IGNORE"); sleep }, -> { loop { spin } },
]
$workers = WORK.map { |work| fork { trap("CHLD") { puts "SIGCHLD" }; work.call; puts "ended" } }
"""


def ask(program, code):
    program.stdin.write(code + "\n")
    return read_line(program)


def obedient(ruby, setup="", prefix=(), **options):
    return running([*prefix, ruby, "--disable-gems", "-e", setup + OBEDIENT], **options)


def refusal(tidemark, pid, *flags):
    result = tidemark.run("attach", pid, "-o", SESSION, *flags, status=2)
    assert not (tidemark.folder / SESSION).exists()
    return result.stderr


def link(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source.resolve(), target)
    except OSError:
        shutil.copy(source, target)


@pytest.fixture
def public():
    """A Tidemark that any user can run, in a folder whose name needs quoting in Ruby."""
    with tempfile.TemporaryDirectory(prefix="it's #{1} \\é\"") as name:
        tidemark = Tidemark(Path(name))
        for file in (CLI, BUILD / "build.ninja", *BUILD.glob("app/recorder/tidemark_*.??")):
            link(file, tidemark.folder / file.relative_to(BUILD))
        link(TESTS / "support/leaks.supp", tidemark.folder / "leaks.supp")
        tidemark.env["LSAN_OPTIONS"] = "print_suppressions=0:suppressions=leaks.supp"
        tidemark.cli = tidemark.folder / CLI.relative_to(BUILD)
        for folder in (tidemark.folder, tidemark.home):
            folder.chmod(0o777)
        yield tidemark


def public_ruby(ruby, folder):
    """Without its standard library, which these programs do not use."""
    home = Path(ruby).parent.parent
    if home == Path("/usr"):
        return ruby
    for file in (home / "bin/ruby", *home.glob("lib/*.so*")):
        link(file, folder / file.relative_to(home))
    return folder / "bin/ruby"


def test_an_ordinary_user_attaches_three_times(public, ruby):
    with obedient(public_ruby(ruby, public.folder), FAMILY, cwd="/usr", **NOT_ROOT) as program:
        assert read_line(program) == "ready"
        family = [program.pid, *eval(ask(program, "$workers"))]
        traces = "[Thread.list.size, Object.constants.size, local_variables, $LOADED_FEATURES.size]"
        before = ask(program, traces)
        for count, number in enumerate((signal.SIGINT, signal.SIGTERM, signal.SIGHUP), 1):
            with attached(public, program.pid, cli=public.cli, **NOT_ROOT) as attach:
                gc_count = int(ask(program, f"{count}.times {{ GC.start }}; sleep 0.1; GC.count"))
                detach(attach, number)
            summary = public.summary(SESSION)
            processes = {process["pid"]: process for process in summary["processes"]}
            assert sorted(processes) == sorted(family)
            assert summary["complete"] and summary["warnings"] == []
            head = processes[program.pid]
            assert (head["earlier_gc_count"], head["gc_count"]) == (gc_count - count, count)
            assert "spin" in public.run("report", SESSION).stdout
        assert " server\n" in public.run("summary", SESSION).stdout
        wait_until(lambda: not any(map(is_recorded, family)))
        wait_until(lambda: ask(program, "Thread.list.size") == "1")
        assert ask(program, traces) == before
        assert MAILBOX in Path(f"/proc/{program.pid}/maps").read_text()
        assert ask(program, "$workers.map { Process.wait(_1, Process::WNOHANG) }.uniq") == "[nil]"


def test_standby_gives_that_user_the_same(public, ruby):
    def control(*words):
        subprocess.run([public.cli, "control", str(pid), *words], check=True, cwd=public.folder,
                       env=public.env, capture_output=True, **NOT_ROOT)

    with obedient(public_ruby(ruby, public.folder), FAMILY, cwd=public.folder, env=public.env,
                  prefix=[public.cli, "record", "--standby", "--"], stderr=subprocess.DEVNULL,
                  **NOT_ROOT) as program:
        assert read_line(program) == "ready"
        pid, *workers = eval(ask(program, "[$$, *$workers]"))
        for count in (1, 2, 3):
            control("start")
            gc_count = int(ask(program, f"{count}.times {{ GC.start }}; sleep 0.1; GC.count"))
            control("stop", "-o", SESSION)
            summary = public.summary(SESSION)
            processes = {process["pid"]: process for process in summary["processes"]}
            assert sorted(processes) == sorted([pid, *workers])
            assert summary["complete"] and summary["warnings"] == []
            head = processes[pid]
            assert (head["earlier_gc_count"], head["gc_count"]) == (gc_count - count, count)
            assert "spin" in public.run("report", SESSION).stdout
        assert ask(program, "$workers.map { Process.wait(_1, Process::WNOHANG) }.uniq") == "[nil]"


WRITES = [("process_vm_writev", 1), ("process_vm_writev", 2), ("waitid", 1)]


@pytest.mark.parametrize("loop, steps", [
    # A new program makes two detours. Kills land in the second once the first is through.
    ("registers", [*WRITES, *(("ptrace", number) for number in range(1, 9))] * 2),
    # Here the tracer also follows a system call to its end.
    ("native waits", [("ptrace", number) for number in range(2, 14)]),
], ids=["computing", "waiting"])
def test_a_kill_at_each_step_of_tracing_is_harmless(tidemark, any_ruby, loop, steps):
    with checked_loop(any_ruby, loop) as program:
        for call, number in steps:
            command = ["strace", "-f", "-o", "/dev/null", "-e", f"trace={call}", "-e",
                       f"inject={call}:signal=KILL:when={number}", CLI, "attach", program.pid]
            with running(command, cwd=tidemark.folder, env=tidemark.env) as attach:
                said = read_line(attach)
                if "has begun" in said:  # there were fewer steps
                    os.killpg(attach.pid, signal.SIGTERM)
                    read_rest(attach)
                else:
                    assert attach.wait() == -signal.SIGKILL, said
            wait_until(lambda: not is_recorded(program.pid))
        with attached(tidemark, program.pid) as attach:
            detach(attach)
        assert end_loop(program) == ("0\n", 0)


def test_a_killed_attach_ends_the_recording_which_can_be_recovered(tidemark, any_ruby):
    with obedient(any_ruby, "GC.disable") as program:
        read_line(program)
        with attached(tidemark, program.pid) as attach:
            ask(program, "2.times { GC.start }")
            assert "already being recorded" in tidemark.run("attach", program.pid, status=2).stderr
            attach.kill()
        wait_until(lambda: not is_recorded(program.pid))
        assert tidemark.summary(tidemark.run("recover").stdout.strip())["gc"]["count"] == 2
        assert ask(program, "6 * 7") == "42"


def test_a_program_in_the_middle_of_a_require(tidemark, ruby):
    """From 3.2, Ruby has a frame there in which nothing can be evaluated."""
    os.mkfifo(tidemark.folder / "slow.rb")
    with obedient(ruby, cwd=tidemark.folder) as program:
        read_line(program)
        program.stdin.write("load './slow.rb'; $answer\n")
        with open(tidemark.folder / "slow.rb", "w") as source:
            tidemark.run("attach", program.pid, "--duration", 0.01)
            source.write("$answer = 42\n")
        assert read_line(program) == "42"


def test_later_forks_are_recorded_until_the_program_exits(tidemark, any_ruby):
    with obedient(any_ruby) as program:
        read_line(program)
        with attached(tidemark, program.pid, "--delay", 0.01) as attach:
            child = int(ask(program, "Process.wait(fork { GC.start })"))
            ask(program, "exit 3")
            read_rest(attach)
        assert (program.wait(), attach.returncode) == (3, 0)
    assert [p["pid"] for p in tidemark.summary(SESSION)["processes"]] == [program.pid, child]


def test_control_stops_an_attach_and_standby_needs_no_tracing(tidemark):
    with User.of(tidemark).serve("--standby") as served:
        with attached(tidemark, served.pid) as attach:
            served.ask("work")
            tidemark.run("control", served.pid, "stop")
            assert attach.wait() == 0
        assert tidemark.summary(SESSION)["gc"]["count"] == 3
        assert MAILBOX not in Path(f"/proc/{served.pid}/maps").read_text()
        served.end()


def test_a_nearly_full_stack_is_left_alone(tidemark, any_ruby):
    """It waits a few frames short of an overflow, in a fiber. Ctrl+C then ends attach's tries."""
    setup = """
        def dive(depth) = [1].sort_by { depth == $floor ? $stdin.gets : dive($reached = depth + 1) }
        def plumb = Fiber.new { dive(0) }.resume
        begin; plumb; rescue SystemStackError; $floor = $reached - 8; end
    """
    env = {**os.environ, "RUBY_FIBER_VM_STACK_SIZE": str(4 << 20)}
    with obedient(any_ruby, setup, env=env) as program:
        read_line(program)
        program.stdin.write("puts :diving; plumb; :back\n")
        assert read_line(program) == "diving"
        wait_until(lambda: status_of(program.pid, "State") == "S")
        before = int(status_of(program.pid, "voluntary_ctxt_switches"))
        with running([CLI, "attach", program.pid], cwd=tidemark.folder, env=tidemark.env) as attach:
            wait_until(lambda: int(status_of(program.pid, "voluntary_ctxt_switches")) > before + 20)
            attach.send_signal(signal.SIGINT)
            assert "called off" in read_rest(attach) and attach.returncode == 2
        assert MAILBOX not in Path(f"/proc/{program.pid}/maps").read_text()
        assert ask(program, "") == ":back"


def test_a_worker_that_cannot_be_attached_to_is_named(tidemark, any_ruby):
    with obedient(any_ruby) as program:
        read_line(program)
        worker = int(ask(program, "fork { sleep }"))
        os.kill(worker, signal.SIGSTOP)
        wait_until(lambda: status_of(worker, "State") == "T")
        assert "is stopped" in refusal(tidemark, worker)
        said = tidemark.run("attach", program.pid, "-o", SESSION, "--duration", 0.01).stderr
        assert f"Process {worker} is not recorded. Process {worker} is stopped" in said
        (warning,) = tidemark.summary(SESSION)["warnings"]
        assert str(worker) in warning and status_of(worker, "State") == "T"


def test_what_is_no_running_ruby_is_refused(tidemark, any_ruby):
    for operand in ("ruby", "0", "1.5"):
        assert "process id" in refusal(tidemark, operand)
    with obedient(any_ruby, prefix=["sh", "-c", '"$@"; true', "sh"]) as shell:
        read_line(shell)
        pid = int(ask(shell, "$$"))
        assert f"not CRuby, but has started process {pid}" in refusal(tidemark, shell.pid)
        ask(shell, "$sleeper = Thread.new { sleep }; Thread.pass until $sleeper.stop?")
        thread = ask(shell, "$sleeper.native_thread_id")
        assert f"part of process {pid}" in refusal(tidemark, thread)
        assert "attach again" in refusal(tidemark, pid, "--standby")
        with running(["strace", "-o", "/dev/null", "-p", pid]) as tracer:
            wait_until(lambda: status_of(pid, "TracerPid") != "0")
            said = refusal(tidemark, pid)
            assert f"traced by process {tracer.pid}" in said and "--standby" in said
        shell.stdin.close()
        shell.wait()
        assert "no process" in refusal(tidemark, shell.pid)


def kills_for(number):
    """Ruby code that installs a seccomp filter, which kills the process for one system call."""
    return f"""
        steps = [0x20, 0, 0, 0, 0x15, 0, 1, {number}, 6, 0, 0, 1 << 31, 6, 0, 0, 0x7fff0000]
        filter = steps.pack("SCCL" * 4)
        syscall(157, 38, 1, 0, 0, 0)
        program = [4, filter].pack("Sx6P")
        syscall(157, 22, 2, [program].pack("P").unpack1("Q"))
    """


@pytest.mark.parametrize("call, number", [("fallocate", 285), ("sched_setattr", 314)])
def test_a_seccomp_filter_never_kills_the_program(tidemark, any_ruby, call, number):
    can_inspect = int(status_of(os.getpid(), "CapEff"), 16) >> 21 & 1 and status_of(
        os.getpid(), "Seccomp") == "0"
    with obedient(any_ruby, kills_for(number)) as program:
        assert read_line(program) == "ready"
        if can_inspect and call == "sched_setattr":  # which the recorder can do without
            tidemark.run("attach", program.pid, "--duration", 0.05)
        else:
            assert "has a seccomp filter" in refusal(tidemark, program.pid)
        assert ask(program, "6 * 7") == "42"


@pytest.mark.parametrize("version, is_supported", [("2.7", False), ("3.2", True)])
def test_the_version_is_read_from_memory(tidemark, any_ruby, version, is_supported):
    """The library is deleted, as by an upgrade."""
    probe = "puts RUBY_VERSION, File.read('/proc/self/maps')[%r{/.*libruby.*}]"
    real, path = subprocess.check_output([any_ruby, "-e", probe], text=True).splitlines()
    library = tidemark.folder / "libruby.so"
    code = Path(path).read_bytes()
    if not is_supported:
        code = code.replace(f"\0{real}\0".encode(), f"\0{version}{real[3:]}\0".encode())
    library.write_bytes(code)
    with obedient(any_ruby, env={**os.environ, "LD_PRELOAD": str(library)}) as program:
        read_line(program)
        library.unlink()
        if is_supported:
            tidemark.run("attach", program.pid, "--duration", 0.01)
            return
        wait_until(lambda: status_of(program.pid, "State") == "S")
        switches = status_of(program.pid, "voluntary_ctxt_switches")
        assert f"runs ruby {version}" in refusal(tidemark, program.pid)
        assert status_of(program.pid, "voluntary_ctxt_switches") == switches


if IS_ROOT:
    def test_only_root_attaches_to_another_users_program(public):
        with obedient("/usr/bin/ruby", **NOT_ROOT) as program:
            read_line(program)
            stranger = {**NOT_ROOT, "user": NOBODY - 1}
            with running([public.cli, "attach", program.pid], cwd=public.folder, env=public.env,
                         **stranger) as attach:
                said = read_rest(attach)
            assert attach.returncode == 2 and "another user" in said and "--standby" in said
            with attached(public, program.pid, cli=public.cli) as attach:
                ask(program, "GC.disable; GC.start")
                detach(attach)
            assert public.summary(SESSION)["gc"]["major_count"] == 1
