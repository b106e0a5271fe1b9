"""Processes that detach, hand over or come by the thousand."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.endings import (TELL, assert_gate_passes, assert_whole, recorded_counts, spools,
                             told_counts)
from support.places import CASES
from support.recorded import collections, collector_calls
from support.tidemark import wait_until

HARM = CASES / "harm"
WRAPPED_FORK = "Process.singleton_class.prepend(Module.new { def _fork = super.itself })\n"
POPENS = {
    "block": 'IO.popen("-") { |io| io ? print(io.read) : work }',
    "raising": 'IO.popen("-") { |io| io ? print(io.read) : (work; raise) }',
    "method": 'def both(io) = io ? print(io.read) : work\nIO.popen("-", &method(:both))',
    "composed": 'IO.popen("-", &(:itself.to_proc >> proc { |io| io ? print(io.read) : work }))',
    "wrapped fork": WRAPPED_FORK + 'IO.popen("-") { |io| io ? print(io.read) : work }',
    "no block": 'io = IO.popen("-"); io ? (print(io.read); io.close) : (work; exit)',
}


def test_the_popen_case(tidemark, ruby):
    result = tidemark.record([ruby, HARM / "popen_fork.rb"])
    summary = tidemark.summary(result.session)
    assert result.stdout == "child\n" and result.stderr == ""
    assert summary["complete"] and len(summary["processes"]) == 2
    assert_gate_passes(tidemark, result.session, "allocations")


@pytest.mark.parametrize("form", POPENS)
def test_a_popen_child_ends_normally(tidemark, ruby, form):
    program = tidemark.write(f"{TELL}def work = (GC.start; tell)\n{POPENS[form]}\ntell")
    result = tidemark.record([ruby, "--disable-gems", program])
    assert len(assert_whole(tidemark, result.session, result.stdout)["processes"]) == 2


def test_a_popen_child_that_does_nothing_ends_normally(tidemark, ruby):
    code = 'IO.popen("-") { next unless _1; _1.read }'
    assert tidemark.record([ruby, "--disable-gems", "-e", code]).stderr == ""


@pytest.mark.parametrize("block", ["method(:p)", ":inspect", ":nil?", ":itself.to_proc >> proc {}"])
def test_a_popen_child_whose_block_is_made_in_c_ends_normally(tidemark, ruby, block):
    result = tidemark.record([ruby, "--disable-gems", "-e", f'IO.popen("-", &({block}))'])
    summary = tidemark.summary(result.session)
    assert result.stderr == "" and summary["complete"] and len(summary["processes"]) == 2


def test_a_killed_popen_child_is_called_killed(tidemark, ruby):
    code = 'IO.popen("-") { |io| io ? io.read : (2.times { 1 }; Process.kill(:KILL, $$); sleep) }'
    assert "1 process was killed" in tidemark.record([ruby, "--disable-gems", "-e", code]).stderr


def test_a_daemon_is_recorded_while_the_command_lasts(tidemark, ruby):
    command = ["sh", "-c", '"$@" | cat', "sh", ruby, HARM / "daemonize.rb"]
    result = tidemark.record(command, "--collect", "Daemon#work")
    summary = tidemark.summary(result.session)
    assert summary["complete"] and summary["warnings"] == []
    parent, daemon = summary["processes"]
    assert f"done count={daemon['earlier_gc_count'] + daemon['gc_count']}\n" == result.stdout
    assert daemon["gc_count"] >= 5 and summary["collectors"][0]["calls"] == 1
    assert_gate_passes(tidemark, result.session, "allocations")


def test_a_daemon_that_outlasts_the_command_is_called_missed(tidemark, ruby):
    result = tidemark.record([ruby, HARM / "daemonize.rb"])
    summary = tidemark.summary(result.session)
    (warning,) = summary["warnings"]
    assert "missed 1 process" in warning and "Process.daemon" in warning
    assert warning in result.stderr and "done" in result.stdout and summary["complete"]
    assert_gate_passes(tidemark, result.session, "gc_count")


def test_a_child_that_its_parent_leaves_at_once_is_noticed(tidemark, ruby):
    code = 'cli = "/proc/#{Process.ppid}/exe"; exit!(0) if fork; sleep 0.01 while File.exist?(cli)'
    result = tidemark.record([ruby, "--disable-gems", "-e", code])
    assert "1 process was still running" in result.stderr


def test_a_stopped_process_is_not_called_killed(tidemark, any_ruby):
    code = """
        $stdout.reopen("pid", "w")
        $stderr.reopen(IO::NULL)
        Process.setsid
        pid = fork { Process.kill(:STOP, $$) }
        Process.wait(pid, Process::WUNTRACED)
        puts pid
    """
    result = tidemark.record([any_ruby, "-e", code])
    os.kill(int((tidemark.folder / "pid").read_text()), signal.SIGKILL)
    summary = tidemark.summary(result.session)
    assert summary["warnings"] == ["1 process was still running when recording ended."]


def test_exec_after_sampling_is_undisturbed(tidemark, ruby):
    result = tidemark.record([ruby, HARM / "exec_handoff.rb"], "--interval", "0.1")
    assert result.stdout == "ok=40\n" and result.stderr == ""
    assert len(tidemark.summary(result.session)["processes"]) == 41


def test_sampling_interrupts_no_wait(tidemark, ruby):
    assert tidemark.record([ruby, HARM / "interrupted_wait.rb"]).stdout == "interrupted=0\n"


def test_a_fork_per_job_leaves_the_launcher_idle(tidemark, any_ruby):
    result = tidemark.record([any_ruby, HARM / "fork_per_job.rb", 300, "bang"])
    words = result.stdout.replace(";", "").split()
    # Thirty rounds of two reads are all that the one live process needs.
    assert int(words[words.index("calls") + 1]) < 300
    # A spool takes at least three pages, and a job's records much less than one.
    assert int(words[words.index("spool") + 1]) < 300 * 3
    summary = tidemark.summary(result.session)
    assert summary["complete"] and len(summary["processes"]) == 301


JOBS = TELL + """
def job = 2.times { GC.start }
def jobs
  [-> { exit }, -> { exit!(0) }, -> { exec("true") }, -> { Process.kill(:KILL, $$); sleep }]
    .each { |ending| Process.wait(fork { job; tell; ending.() }) }
end
2.times { jobs }
$stdin.gets
jobs
tell
"""


def test_finished_spools_go_and_recovery_loses_nothing(tidemark, ruby):
    command = [ruby, "--disable-gems", tidemark.write(JOBS)]
    with tidemark.start_recording(command, "--collect", "job", stdin=subprocess.PIPE) as cli:
        early = "".join(cli.stdout.readline() for _ in range(8))
        wait_until(lambda: len(spools(tidemark)) == 1)
        assert set(told_counts(early)) < set(recorded_counts(tidemark.summary(cli.session)))
        cli.kill()
        cli.wait()
        cli.session.unlink()
        output = early + cli.communicate("go\n")[0]

    recovered = Path(tidemark.run("recover").stdout.strip())
    summary = tidemark.summary(recovered)
    assert recorded_counts(summary) == told_counts(output) and len(summary["processes"]) == 13
    assert any("3 processes were killed" in text for text in summary["warnings"])
    assert len(collections(tidemark, recovered, "--all")) >= 24
    assert collector_calls(tidemark, recovered)["job"] >= 9
