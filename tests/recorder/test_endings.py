"""However a run ends, what was recorded is kept."""

import itertools
import os
import random
import resource
import signal
import subprocess
import time

import pytest

from support.places import CLI, rubies
from support.recorded import MODES, collections, methods
from support.tidemark import wait_until

WORK = """
$stdout.sync = true
def work = (20_000.times { [] }; GC.start(full_mark: false); sleep 0.001)
def work_for(seconds) = (stop = Time.now + seconds; work while Time.now < stop)
"""
CRASH = "Process.setrlimit(:CORE, 0); Process.kill(:ABRT, $$); sleep"
ENDINGS = {
    "sigkill": ("Process.kill(:KILL, $$); sleep", 128 + signal.SIGKILL, False),
    "crash": (CRASH, 128 + signal.SIGABRT, False),
    "exit!": ("exit!(4)", 4, True),
    "exec": ("exec('sh', '-c', 'exit 5')", 5, True),
    "exception": ("raise 'x'", 1, True),
}


def numbers(tidemark, session):
    return [row["TIDEMARK_NUMBER"] for row in collections(tidemark, session, "--all")]


def assert_has_all_through(found, last):
    assert found == list(range(found[0], found[-1] + 1)) and found[-1] >= last


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("ending", ENDINGS)
def test_ending(tidemark, ending, mode):
    code, status, complete = ENDINGS[ending]
    ruby = rubies()[(list(ENDINGS).index(ending) + MODES.index(mode)) % len(rubies())]
    wait = 0 if complete or mode == "gc" else 1
    body = f"work_for(0.05); sleep {wait}; p GC.count; {code}"
    program = tidemark.write(f"{WORK}def main = ({body})\nmain")
    result = tidemark.record([ruby, program], "--mode", mode, "--collect", "main", status=status)

    assert_has_all_through(numbers(tidemark, result.session), int(result.stdout))
    summary = tidemark.summary(result.session)
    assert summary["complete"] == complete
    assert any("killed" in text for text in summary["warnings"]) != complete
    if complete or wait:
        assert summary["collectors"][0]["calls"] == 1
    if mode != "gc":
        assert methods(tidemark, result.session)["Object#work"].total > 0.03


def test_a_hundred_kills_at_random_moments(tidemark):
    chance = random.Random(6)
    program = tidemark.write(f"{WORK}puts $$\nloop {{ work; puts GC.count }}")
    for _ in range(100):
        command = [chance.choice(rubies()), "--disable-gems", program]
        flags = ["--mode", chance.choice(MODES), "--collect", "work"]
        with tidemark.start_recording(command, *flags) as cli:
            pid, first = int(cli.stdout.readline()), cli.stdout.readline()
            time.sleep(chance.expovariate(1 / 0.04))
            os.kill(pid, signal.SIGKILL)
            counts = (first + cli.stdout.read()).split()
            assert cli.wait(60) == 128 + signal.SIGKILL
        assert_has_all_through(numbers(tidemark, cli.session), int(counts[-1]))


def test_killed_tidemark_leaves_the_program_and_a_recoverable_session(tidemark, ruby):
    program = tidemark.write(f"{WORK}puts :ready; $stdin.gets; work_for(0.1); puts GC.count")
    with tidemark.start_recording([ruby, program], stdin=subprocess.PIPE) as cli:
        assert cli.stdout.readline() == "ready\n"
        assert "nothing to recover" in tidemark.run("recover").stderr
        cli.kill()
        cli.wait()
        last = int(cli.communicate("go\n")[0])

    assert program.name in tidemark.run("recover", "--list").stdout
    recovered = tidemark.run("recover").stdout.strip()
    assert_has_all_through(numbers(tidemark, recovered), last)
    assert "Object#work" in methods(tidemark, recovered)
    assert tidemark.run("recover", "--list").stdout == ""


@pytest.mark.parametrize("mode", MODES)
def test_duration_ends_the_recording_but_not_the_program(tidemark, ruby, mode):
    program = tidemark.write(f"{WORK}work until File.exist?('go'); work; p GC.count; exit 3")
    flags = ["--mode", mode, "--duration", "0.7", "--collect", "work", "--allocations"]
    with tidemark.start_recording([ruby, "--disable-gems", program], *flags) as cli:
        wait_until(lambda: cli.session.exists() and tidemark.summary(cli.session)["complete"])
        early = numbers(tidemark, cli.session)
        (tidemark.folder / "go").touch()
        assert int(cli.stdout.read()) > early[-1] and cli.wait(60) == 3
    assert numbers(tidemark, cli.session) == early


def test_duration_says_saved_when_it_saves(tidemark, any_ruby):
    program = tidemark.write("GC.start; $stdin.read")
    options = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with tidemark.start_recording([any_ruby, program], "--duration", "2", **options) as cli:
        lines = list(itertools.takewhile(lambda line: "runs on" not in line, cli.stderr))
        assert f"saved in {cli.session}" in lines[-1]
        assert tidemark.summary(cli.session)["complete"] and cli.poll() is None
        assert cli.communicate("") == ("", "")


def test_duration_does_not_say_saved_of_nothing(tidemark):
    result = tidemark.record(["sleep", "1"], "--duration", "0.05")
    assert "when the time was up" in result.stderr and "saved" not in result.stderr


def test_session_can_be_read_while_it_grows(tidemark, any_ruby):
    program = tidemark.write(f"{WORK}work until File.exist?('go')")
    with tidemark.start_recording([any_ruby, program]) as cli:
        wait_until(cli.session.exists)
        first = tidemark.summary(cli.session)
        wait_until(lambda: tidemark.summary(cli.session)["gc"]["count"] > first["gc"]["count"])
        (tidemark.folder / "go").touch()
    assert not first["complete"] and not any("cut short" in text for text in first["warnings"])


FLOOD = "def tiny = GC.start(full_mark: false); 6000.times { tiny }; puts :done"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("limit", [0, 100_000])
def test_file_size_limit(tidemark, any_ruby, mode, limit):
    result = tidemark.record(
        [any_ruby, "--disable-gems", "-e", FLOOD], "--mode", mode,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert result.stdout == "done\n" and "too large" in result.stderr
    if limit:
        summary = tidemark.summary(result.session)
        assert not summary["complete"] and 0 < summary["gc"]["count"] < 6000


def test_full_output_can_be_recovered(tidemark, any_ruby):
    result = tidemark.run("record", "-o", "/dev/full", "--", any_ruby, "-e", "GC.start; puts :done")
    assert result.stdout == "done\n" and "No space left" in result.stderr
    tidemark.run("recover", "-o", "saved.tidemark")
    assert tidemark.summary("saved.tidemark")["gc"]["count"] > 0


@pytest.mark.parametrize("mode", MODES)
def test_full_disk(tidemark, any_ruby, mode):
    disk = tidemark.folder / "disk"
    disk.mkdir()
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o size=192k none disk"
    if subprocess.run([*unshare, mount], cwd=tidemark.folder, capture_output=True).returncode:
        pytest.skip("cannot mount a small file system here")
    script = f'{mount} && XDG_STATE_HOME=$PWD/disk "$@" && cp disk/*.tidemark .'
    record = [CLI, "record", "--mode", mode, "-o", "disk/full.tidemark", "--"]
    result = subprocess.run(
        [*unshare, script, "sh", *record, any_ruby, "--disable-gems", "-e", FLOOD],
        cwd=tidemark.folder, env=tidemark.env, capture_output=True, text=True, check=True,
    )
    assert result.stdout == "done\n" and "No space left" in result.stderr
    summary = tidemark.summary("full.tidemark")
    assert not summary["complete"] and 0 < summary["gc"]["count"] < 6000
