"""What a recording takes on the disk, and its recovery once spools have given their records up."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import chunks
from support.endings import TELL, recorded_counts, spools, told_counts
from support.places import CLI
from support.recorded import collector_calls
from support.tidemark import wait_until

CALLS = 300_000
BUSY = TELL + f"""
$stdout.sync = true
def leaf = 1
def batch = ({CALLS}.times {{ leaf }}; 5.times {{ GC.start }})
Process.wait(fork {{ batch; tell }})
batch
puts :waiting
$stdin.gets
batch
tell
"""
COMMAND = ["--mode", "sample", "--collect", "leaf", "--"]


def bytes_on_disk(*folders):
    files = {(status.st_dev, status.st_ino): status.st_blocks * 512 for folder in folders
             for status in map(os.lstat, folder.rglob("*"))}
    return sum(files.values())


@pytest.fixture
def elsewhere(tidemark):
    """A folder to which the recording's own can make no hard link."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        if os.stat(folder).st_dev == os.stat(tidemark.folder).st_dev:
            pytest.skip("no second file system")
        yield Path(folder)


def record_and_kill(tidemark, ruby, session, meanwhile=lambda: None):
    """Kills Tidemark half-way, once it has copied all so far. Returns what the program told."""
    tidemark.env["TIDEMARK_CHUNK_SECONDS"] = "0.1"
    command = [CLI, "record", "-o", session, *COMMAND, ruby, "--disable-gems", tidemark.write(BUSY)]
    with subprocess.Popen(command, env=tidemark.env, cwd=tidemark.folder, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cli:
        try:
            child, _ = cli.stdout.readline(), cli.stdout.readline()
            wait_until(lambda: session.exists() and len(spools(tidemark)) == 1
                       and collector_calls(tidemark, session)["leaf"] == 2 * CALLS)
            size = session.stat().st_size
            assert size > 5 << 20
            wait_until(lambda: bytes_on_disk(tidemark.folder, session.parent) < 1.5 * size)
        finally:
            cli.kill()
            cli.wait()
        meanwhile()
        return child + cli.communicate("go\n")[0]


def assert_recovers_all(tidemark, told):
    recovered = tidemark.folder / "recovered.tidemark"
    tidemark.run("recover", "-o", recovered)
    summary = tidemark.summary(recovered)
    assert recorded_counts(summary) == told_counts(told) and summary["complete"]
    assert summary["collectors"][0]["calls"] == 3 * CALLS
    calls = 0
    for chunk in chunks.split(recovered.read_bytes()):
        (tidemark.folder / "part").write_bytes(chunk)
        calls += collector_calls(tidemark, "part")["leaf"]
    assert calls == 3 * CALLS


def test_recovery_outlasts_the_session_file(tidemark, any_ruby):
    session = tidemark.folder / "run.tidemark"
    assert_recovers_all(tidemark, record_and_kill(tidemark, any_ruby, session, session.unlink))


def test_recovery_passes_over_a_torn_frame(tidemark, any_ruby):
    session = tidemark.folder / "run.tidemark"

    def tear():
        with session.open("ab") as file:
            file.write(b"\x00\x04\x00\x00\x02\x00\x02\x00half a frame")

    assert_recovers_all(tidemark, record_and_kill(tidemark, any_ruby, session, tear))


def test_recovery_from_another_file_system(tidemark, any_ruby, elsewhere):
    assert_recovers_all(tidemark, record_and_kill(tidemark, any_ruby, elsewhere / "run.tidemark"))


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("other")],
                         ids=["deleted", "replaced"])
def test_recovery_says_what_it_cannot_have(tidemark, any_ruby, elsewhere, change):
    session = elsewhere / "run.tidemark"
    record_and_kill(tidemark, any_ruby, session, lambda: change(session))
    tidemark.run("recover", "-o", "recovered")
    summary = tidemark.summary("recovered")
    assert not summary["complete"] and summary["processes"] == []
    assert "deleted or changed" in summary["warnings"][0]


def test_a_session_can_go_to_a_pipe(tidemark, any_ruby):
    pipe = tidemark.folder / "pipe"
    os.mkfifo(pipe)
    command = [*COMMAND, any_ruby, tidemark.write(BUSY)]
    with open(tidemark.folder / "copy", "wb") as copy, subprocess.Popen(["cat", pipe], stdout=copy):
        result = tidemark.run("record", "-o", pipe, *command, input="")
    told = result.stdout.replace("waiting\n", "")
    assert recorded_counts(tidemark.summary("copy")) == told_counts(told)
    assert not list(tidemark.home.glob(".local/state/tidemark/recordings/*"))
