"""`record --standby`, `--delay` and `tidemark-cli control`, against the program's own counts."""

import contextlib
import os
import re
import socket
import stat
import subprocess
import time
from pathlib import Path

import pytest

from support.heap_snapshots import listed
from support.recorded import collector_calls
from support.standby import OBEDIENT, User, other_users
from support.tidemark import wait_until

ALICE, BOB = 61001, 61002


@pytest.fixture
def me(tidemark):
    return User.of(tidemark)


def gcs(tidemark, session):
    """For each process, Ruby's count of GCs at the session's end, and how many it holds."""
    summary = tidemark.summary(session, "--all")
    assert summary["complete"]
    return {p["pid"]: (p["earlier_gc_count"] + p["gc_count"], p["gc_count"])
            for p in summary["processes"]}


def work(program):
    return {program.pid: (int(program.ask("work")), 3)}


def sessions(folder):
    return sorted(path.name for path in folder.iterdir() if "tidemark" in path.name)


def leftovers(tidemark):
    return list(tidemark.home.glob(".local/state/tidemark/*/*"))


def heap_snapshots(tidemark, session):
    return len(listed(tidemark.folder / session)["snapshots"])


def test_each_session_has_its_own_gcs_collectors_and_file(tidemark, me):
    tidemark.run("collectors", "add", "early")
    (tidemark.folder / "run.tidemark").write_text("from before a restart")
    with me.serve("--standby", "-o", "run.tidemark", "--mode", "gc") as program:
        pid = program.pid
        program.ask("work")
        for action in ("stop", "save"):
            assert "Begin a session with “start”" in me.run("control", pid, action, status=2)

        assert "run-2.tidemark" in me.run("control", pid, "start")
        assert "already being recorded" in me.run("control", pid, "start", status=2)
        first = work(program)
        assert "still being written" in me.run("control", pid, "save", "-o", "run-2.tidemark",
                                               status=2)
        me.run("control", pid, "save", "-o", "half.tidemark")
        whole = {pid: (int(program.ask("work")), 6)}
        assert "Cannot write" in me.run("control", pid, "stop", "-o", "no/such", status=2)
        assert me.run("control", program.launcher.pid, "stop") == \
            f"tidemark-cli: The session is saved in {tidemark.folder}/run-2.tidemark\n"
        me.run("control", pid, "save", "-o", "again.tidemark")

        good = tidemark.settings_file.read_text()
        tidemark.settings_file.write_text("no key file")
        assert "settings.ini" in me.run("control", pid, "start", status=2)
        tidemark.settings_file.write_text(good)
        tidemark.run("collectors", "rename", "early", "late")
        me.run("control", pid, "start")
        moved = work(program)
        me.run("control", pid, "stop", "-o", "moved.tidemark")

        me.run("control", pid, "start", "-o", "last.tidemark")
        last = work(program)
        said = program.end(7)

    assert said.count(f"tidemark-cli control {pid} start") == 1
    expected = {"half": first, "run-2": whole, "again": whole, "moved": moved, "last": last}
    assert {name: gcs(tidemark, f"{name}.tidemark") for name in expected} == expected
    assert collector_calls(tidemark, "run-2.tidemark") == {"early": 2}
    assert collector_calls(tidemark, "moved.tidemark") == {"late": 1}
    assert sessions(tidemark.folder) == sorted(f"{name}.tidemark" for name in [*expected, "run"])
    assert {stat.S_IMODE((tidemark.folder / f"{name}.tidemark").stat().st_mode)
            for name in expected} == {0o600}
    assert (tidemark.folder / "run.tidemark").read_text() == "from before a restart"
    assert leftovers(tidemark) == []


def wake_ups(pid):
    return [re.findall(r"ctxt_switches:\s+(\d+)", (task / "status").read_text())
            for task in sorted(Path(f"/proc/{pid}/task").iterdir())]


def test_a_program_that_nobody_records_leaves_nothing(tidemark, me):
    with me.serve("--standby") as program:
        assert "Standing by" in program.launcher.stderr.readline()

        def sleeps_through_a_nap():
            before = wake_ups(program.launcher.pid)
            program.ask("sleep 0.3")
            return wake_ups(program.launcher.pid) == before

        wait_until(sleeps_through_a_nap)
        assert tidemark.run("recover").stdout == ""
        assert program.end(3) == ""
    assert sessions(tidemark.folder) == leftovers(tidemark) == []


def is_dormant(pid):
    """The recorder's thread is there, and has gone to sleep."""
    states = [(task / "stat").read_text().rpartition(")")[2].split()[0]
              for task in Path(f"/proc/{pid}/task").iterdir()]
    return len(states) > 1 and set(states) == {"S"}


def test_workers_and_wrappers_name_the_program_and_snapshots_need_no_session(tidemark, me):
    with me.serve("--standby", wrapper=("sh", "-c", '"$@"; exit $?', "sh")) as program:
        worker = int(program.ask("$worker = fork { sleep }"))
        wait_until(lambda: is_dormant(worker) and is_dormant(program.pid))
        wrapper = int(program.ask("Process.ppid"))
        me.run("control", worker, "snapshot", "-o", "heap.tidemark")
        me.run("control", wrapper, "start")
        me.run("control", worker, "snapshot", "-o", "during.tidemark")
        program.ask("Process.kill(:TERM, $worker); Process.wait")
        program.end()
    for name in ("heap.tidemark", "during.tidemark"):
        assert set(gcs(tidemark, name)) == {program.pid, worker}
        assert heap_snapshots(tidemark, name) == 2
    assert len(sessions(tidemark.folder)) == 3


def test_a_delay_holds_recording_back_and_the_duration_follows_it(tidemark, me):
    launched = time.monotonic()
    with me.serve("--delay", 0.5, "-o", "run.tidemark") as program:
        wait_until((tidemark.folder / "run.tidemark").exists)
        assert time.monotonic() - launched >= 0.5
        expected = work(program)
        program.end()
    assert gcs(tidemark, "run.tidemark") == expected

    with me.serve("--delay", 600, "--duration", 1, "-o", "run.tidemark") as program:
        count = int(program.ask("work"))
        me.run("control", program.pid, "start")
        assert "saved in run.tidemark" in program.launcher.stderr.readline()
        program.ask("work")
        program.end()
    assert gcs(tidemark, "run.tidemark") == {program.pid: (count, 0)}

    with me.serve("--delay", 600, "-o", "never.tidemark") as program:
        assert "ended before the delay was over" in program.end(4)
    assert sessions(tidemark.folder) == ["run.tidemark"]


def test_a_plain_recording_can_be_stopped_but_not_started(tidemark, me):
    with me.serve("-o", "run.tidemark") as program:
        assert "--standby" in me.run("control", program.pid, "start", status=2)
        expected = work(program)
        said = me.run("control", program.pid, "stop", "-o", "/dev/full", status=2)
        assert f"kept in {tidemark.folder}/run.tidemark" in said
        program.ask("work")
        assert "--standby" in me.run("control", program.pid, "start", status=2)
        assert "attach" in me.run("control", program.pid, "snapshot", status=2)
        piped = tidemark.run("control", program.pid, "save", "-o", "-", text=False).stdout
        program.end()
    assert gcs(tidemark, "run.tidemark") == expected
    assert piped == (tidemark.folder / "run.tidemark").read_bytes()


def test_wrong_use_names_its_cause(tidemark, me):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert "not running under Tidemark" in me.run("control", other.pid, "start", status=2)
    assert f"no process {other.pid}" in me.run("control", other.pid, "stop", status=2)
    assert "process id" in me.run("control", "start", status=2)
    assert "snapshot, save" in me.run("control", other.pid, "pause", status=2)
    assert "below zero" in me.run("record", "--delay", -1, "--", "true", status=2)
    assert "Cannot write" in me.run("record", "--standby", "-o", "no/such", "--", "true", status=2)


def test_a_start_that_no_ruby_joins_fails_and_replaces_nothing(tidemark, me):
    (tidemark.folder / "old.tidemark").write_text("old")
    with me.serve("--standby", "--duration", 0.1, wrapper=("env", "-u", "RUBYOPT")) as program:
        assert "no Ruby" in me.run("control", program.pid, "start", "-o", "old.tidemark", status=2)
        program.end()
    assert sessions(tidemark.folder) == ["old.tidemark"]
    assert (tidemark.folder / "old.tidemark").read_text() == "old"


def test_attach_borrows_a_program_that_stands_by(tidemark, me):
    with me.serve("--standby") as program:
        for ending in ("stop", "kill"):
            command = [me.cli, "attach", "-o", f"{ending}.tidemark", str(program.pid)]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL, **me.options) as attach:
                wait_until((tidemark.folder / f"{ending}.tidemark").exists)
                expected = work(program)
                assert "already" in me.run("control", program.pid, "start", status=2)
                if ending == "kill":
                    attach.kill()
                    continue
                me.run("control", program.pid, "stop")
                assert attach.wait() == 0 and gcs(tidemark, "stop.tidemark") == expected

        start = ("control", program.pid, "start", "-o", "own.tidemark")
        wait_until(lambda: tidemark.run(*start, status=None).returncode == 0)
        expected = work(program)
        program.end()
    assert gcs(tidemark, "own.tidemark") == expected


def address_of(launcher):
    names = re.findall(rf"@(tidemark-control\d+-\d+-{launcher.pid}-\S+)",
                       Path("/proc/net/unix").read_text(errors="replace"))
    return "\0" + names[0]


def test_rude_clients_hold_nobody_up_and_a_killed_launcher_loses_nothing(tidemark, me):
    with me.serve("--standby") as program, contextlib.ExitStack() as stack:
        program.launcher.stderr.readline()
        for nonsense in [None] * 50 + [b"x", b"\xff" * 8204, b"\0" * 8204]:
            client = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
            client.connect(address_of(program.launcher))
            if nonsense:
                client.send(nonsense)
        me.run("control", program.pid, "start")
        count = int(program.ask("work"))
        program.launcher.kill()
        program.launcher.wait()
        assert program.ask("work") == str(count + 3)
        program.launcher.communicate("exit\n")
    (process,) = tidemark.summary(tidemark.run("recover").stdout.strip())["processes"]
    assert process["gc_count"] >= 3
    assert leftovers(tidemark) == []


if os.geteuid() == 0:
    def test_only_the_owner_and_root_are_let_in(tidemark, me):
        with other_users(tidemark, ALICE, BOB) as (alice, bob), alice.serve("--standby") as program:
            for action in ("start", "stop", "snapshot", "save"):
                assert "another user" in bob.run("control", program.pid, action, status=2)
            assert sessions(bob.folder) == []

            alice.run("control", program.pid, "start")
            expected = work(program)
            alice.run("control", program.pid, "stop", "-o", "hers.tidemark")
            assert gcs(tidemark, alice.folder / "hers.tidemark") == expected

            me.run("control", program.pid, "start", "-o", "roots.tidemark")
            expected = work(program)
            program.end()
            assert gcs(tidemark, "roots.tidemark") == expected
            assert sessions(alice.folder) == ["hers.tidemark"]

    def test_a_service_that_cannot_write_in_its_folder_is_still_recorded(tidemark):
        with other_users(tidemark, ALICE) as (alice,):
            service = User(alice.cli, Path("/"), alice.options["env"], ALICE)
            with service.serve("--standby", "--keep", 60) as program:
                assert ".local/state" in alice.run("control", program.pid, "start")
                expected = work(program)
                alice.run("control", program.pid, "stop", "-o", "hers.tidemark")
                program.end()
            assert gcs(tidemark, alice.folder / "hers.tidemark") == expected
            assert list(alice.folder.glob(".local/state/tidemark/*/*")) == []

    @pytest.mark.parametrize("change", ["setuid", "wrapper"])
    def test_a_program_that_changes_user_is_that_users_to_control(tidemark, change):
        how = {"code": f"Process::UID.change_privilege({ALICE})" + OBEDIENT}
        if change == "wrapper":
            how = {"wrapper": ("sh", "-c", f'setpriv --reuid={ALICE} "$@"; exit $?', "sh")}
        with other_users(tidemark, 0, ALICE, BOB) as (root, alice, bob), \
                root.serve("--standby", **how) as program:
            assert "another user" in bob.run("control", program.pid, "start", status=2)
            assert "Permission denied" in alice.run("control", program.pid, "start", "-o",
                                                    root.folder / "planted.tidemark", status=2)
            assert "into your folder" in alice.run("attach", program.pid, status=2)

            alice.run("control", program.pid, "start", "-o", "hers.tidemark")
            expected = work(program)
            alice.run("control", program.pid, "stop", "-o", "copy.tidemark")
            program.end()
            for name in ("hers.tidemark", "copy.tidemark"):
                assert gcs(tidemark, alice.folder / name) == expected
                assert (alice.folder / name).stat().st_uid == ALICE
            assert sessions(root.folder) == []
