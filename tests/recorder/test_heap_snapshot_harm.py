"""A heap snapshot must not show in the program, and is refused where it could."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.heap_snapshots import ONE_ARENA, SNAPSHOTS, UNDER_LOAD, UNNOTICED, listed
from support.places import CLI
from support.tidemark import wait_until

NOBODY = 65534
AS_ROOT = os.geteuid() == 0
HAS_NAMESPACES = subprocess.run(["unshare", "-mpf", "true"], capture_output=True).returncode == 0
SEES_NO_CHILD = """
    signals = 0
    trap("CHLD") { signals += 1 }
    2.times { snapshot; Process.wait(-1, Process::WNOHANG).then { p :child } rescue nil }
    Process.wait(fork { sleep 0.1 })
    sleep 0.1
    p signals, Process.waitall
"""


def record(tidemark, ruby, source, *flags, prefix=(), **options):
    command = [*prefix, ruby, "--disable-gems", tidemark.write(SNAPSHOTS + source)]
    result = tidemark.record(command, *flags, **options)
    return result.stdout, listed(result.session)


def test_threads_and_malloc_at_full_tilt_notice_nothing(tidemark, ruby):
    program = tidemark.write(UNDER_LOAD + "under_load(20, 1000)")
    result = tidemark.record([ruby, "--disable-gems", *ruby.yjit_flags, program], env=ONE_ARENA)
    answer = listed(result.session)
    assert result.stdout == UNNOTICED and answer["warnings"] == []
    assert [row["kept"] for row in answer["snapshots"]] == [1000] * 20


def test_stress_compaction_and_unfinished_gcs(tidemark, ruby):
    _, answer = record(tidemark, ruby, """
        $kept = Array.new(1000) { [Object.new, Kept.new, Object.new][1] }
        GC.start(immediate_sweep: false); snapshot
        GC.start(immediate_mark: false, immediate_sweep: false); snapshot
        GC.compact; snapshot
        GC.auto_compact = true; GC.start(immediate_sweep: false); snapshot
        GC.stress = 1; snapshot
    """, "--heap")
    asked = [row for row in answer["snapshots"] if row["reason"] != "automatic"]
    assert "snapshot" not in str(answer["warnings"]) and len(asked) >= 2
    assert {row["kept"] for row in asked} == {1000}


def walkers(cli):
    """The state of each child of that recording, by its folder in /proc."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, state, _, _, session = stat.read_text().split()[1:6]
        except OSError:
            continue
        if (name, session) == ("(tidemark-heap)", str(cli.pid)) and state != "Z":
            found[stat.parent] = state
    return found


def test_the_child_holds_nothing_of_the_program_and_stands_aside(tidemark, any_ruby):
    program = tidemark.write(SNAPSHOTS + """
        reader, writer = IO.pipe
        locked = File.open("lock", "w").tap { _1.flock(File::LOCK_EX) }
        trap("USR1") { File.write("trapped", "") }
        $native = Awkward.new_object(STOPS)
        ask
        $stdin.gets
        [writer, locked].each(&:close)
        p [reader.read, File.open("lock").flock(File::LOCK_EX | File::LOCK_NB),
           Dir["/proc/self/task/*/children"].map { File.read(_1) }.join]
    """)

    def stopped_children():
        return [child for child, state in walkers(cli).items() if state == "T"]

    with tidemark.start_recording([any_ruby, program], stdin=subprocess.PIPE) as cli:
        wait_until(lambda: any(stopped_children()))
        (child,) = stopped_children()
        try:
            print(file=cli.stdin, flush=True)
            assert cli.stdout.readline() == '["", 0, ""]\n'
            assert (child / "oom_score_adj").read_text() == "1000\n"
            assert os.getpriority(os.PRIO_PROCESS, int(child.name)) >= 10
            os.kill(int(child.name), signal.SIGUSR1)
        finally:
            os.kill(int(child.name), signal.SIGCONT)
    assert len(listed(cli.session)["snapshots"]) == 1
    assert not (tidemark.folder / "trapped").exists()


@pytest.mark.parametrize("kind, cause", [
    ("CRASHES", "crashed"), ("DIES", "cut short"), ("HANGS", "too long")])
def test_a_child_that_fails_leaves_only_a_warning(tidemark, any_ruby, kind, cause):
    output, answer = record(tidemark, any_ruby, f"""
        Process.setrlimit(:CORE, Process.getrlimit(:CORE).last)
        $native = Awkward.new_object({kind}); p :done
    """, "--heap")
    (warning,) = answer["warnings"]
    assert output == ":done\n" and cause in warning
    assert "at end" not in [row["reason"] for row in answer["snapshots"]]
    assert not list(tidemark.folder.glob("core*"))


def test_ctrl_c_ends_the_wait_for_the_last_one_and_its_child(tidemark, any_ruby):
    program = tidemark.write(SNAPSHOTS + "hold_turn; p $$; exit 3")
    with tidemark.start_recording([any_ruby, program], "--heap", stderr=subprocess.PIPE) as cli:
        process = Path("/proc", cli.stdout.readline().strip())
        wait_until(lambda: not process.exists())
        assert walkers(cli)
        cli.send_signal(signal.SIGINT)
        assert cli.wait(30) == 3 and "took too long" in cli.stderr.read()
    wait_until(lambda: not walkers(cli))


if HAS_NAMESPACES:
    def test_a_waiting_child_gives_way_when_memory_runs_short(tidemark, any_ruby):
        script = ('echo "MemAvailable: 9000000 kB" >low; mount --bind low /proc/meminfo; "$@"; '
                  'echo "MemAvailable: 9000 kB" >low')
        _, answer = record(tidemark, any_ruby, "hold_turn", "--heap",
                           prefix=["unshare", "-m", "sh", "-c", script, "-"])
        (warning,) = answer["warnings"]
        assert "ran out of memory" in warning


def test_a_launcher_that_takes_in_orphans_reaps_them(tidemark, any_ruby):
    program = tidemark.write(SNAPSHOTS + """
        def children = Dir["/proc/#{Process.ppid}/task/*/children"].flat_map { File.read(_1).split }
        2.times { snapshot }
        3000.times { sleep 0.01 if children.size > 1 }
        exit children.size + 10
    """)
    subreaper = SNAPSHOTS.splitlines()[1] + "; Awkward.become_subreaper; exec(*ARGV)"
    command = [any_ruby, "-e", subreaper, CLI, "record", "-o", "run.tidemark", "--", any_ruby]
    assert subprocess.call([*command, program], cwd=tidemark.folder, env=tidemark.env) == 11


REAPERS = {"subreaper": ("Awkward.become_subreaper", [])}
if HAS_NAMESPACES:
    REAPERS["pid 1"] = ("", ["unshare", "-pf", "--mount-proc"])


@pytest.mark.parametrize("name", REAPERS)
def test_a_program_that_takes_in_orphans_sees_none(tidemark, any_ruby, name):
    setup, prefix = REAPERS[name]
    output, answer = record(tidemark, any_ruby, setup + SEES_NO_CHILD, "--heap", prefix=prefix)
    assert output == "1\n[]\n" and answer["warnings"] == []
    assert [row["reason"] for row in answer["snapshots"]].count("at end") == 2


CONFINEMENTS = {
    "no descriptors": "Process.setrlimit(:NOFILE, 64); $all = []; "
                      "(loop { $all << File.open(IO::NULL) } rescue nil)",
}
REFUSALS = {"seccomp": ("Awkward.forbid_clone", "system call filter", [])}
if AS_ROOT:
    CONFINEMENTS["chroot"] = f"Dir.chroot('.'); Process::UID.change_privilege({NOBODY})"
    REFUSALS["process limit"] = (
        f"Process::UID.change_privilege({NOBODY}); Process.setrlimit(:NPROC, 1)",
        "could not start (Resource temporarily unavailable)", [])
if HAS_NAMESPACES:
    REFUSALS["new namespace"] = ("Awkward.unshare_pids", "could not start", [])
    REFUSALS["memory"] = ("", "Too little memory", [
        "unshare", "-m", "sh", "-c",
        'echo "MemAvailable: 9000 kB" >low; mount --bind low /proc/meminfo; exec "$@"', "-"])


@pytest.mark.parametrize("name", CONFINEMENTS)
def test_a_confined_process_gets_one(tidemark, any_ruby, name):
    _, answer = record(tidemark, any_ruby, f"$one = Kept.new; {CONFINEMENTS[name]}; snapshot")
    assert answer["warnings"] == [] and [row["kept"] for row in answer["snapshots"]] == [1]


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_is_told_once_and_the_program_goes_on(tidemark, any_ruby, name):
    setup, cause, prefix = REFUSALS[name]
    source = f"{setup}; ask; 10.times {{ sleep 0.01 }}; ask; p :done"
    output, answer = record(tidemark, any_ruby, source, prefix=prefix)
    (warning,) = answer["warnings"]
    assert output == ":done\n" and cause in warning and answer["snapshots"] == []


def test_ractors_are_a_refusal(tidemark, ruby):
    source = "Warning[:experimental] = false; Ractor.new {}; ask; sleep 0.05; p :done"
    output, answer = record(tidemark, ruby, source, "--heap")
    assert output == ":done\n"
    assert len([warning for warning in answer["warnings"] if "cannot be walked" in warning]) == 1
    assert {row["reason"] for row in answer["snapshots"]} <= {"automatic"}
