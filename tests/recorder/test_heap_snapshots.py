"""When heap snapshots are taken, and how they reach the session."""

import signal
import subprocess

import pytest

from support import chunks
from support.heap_snapshots import SNAPSHOTS, listed
from support.made_heap import MadeHeap
from support.made_session import MadeSession
from support.recorded import PAUSE, methods
from support.tidemark import wait_until

HEAP_PIECE, HEAP_END = 14, 15
KEEP = "class Kept; end\nkept = Array.new(500) { Kept.new }\n"


def record(tidemark, ruby, source, *flags, **options):
    return tidemark.record([ruby, "--disable-gems", tidemark.write(source)], *flags, **options)


def found(session, *keys):
    answer = listed(session)
    assert answer["warnings"] == []
    return [tuple(snapshot[key] for key in keys) for snapshot in answer["snapshots"]]


def test_heap_takes_early_ones_and_a_last_one_that_has_locals_and_threads(tidemark, ruby):
    result = record(tidemark, ruby, SNAPSHOTS + KEEP + """
        sleep 0.01 until walked?
        thread = Thread.new { own = Array.new(200) { Kept.new }; sleep; own }
        Thread.pass until thread.stop?
        at_exit { $late = Array.new(30) { Kept.new } }
    """, "--heap")
    first, *_, last = found(result.session, "reason", "kept")
    assert (first, last) == (("automatic", 500), ("at end", 730))
    assert len(tidemark.summary(result.session)["processes"]) == 1


@pytest.mark.parametrize("ending, status", [
    ("raise 'no'", 1), ("exit! 3", 3), ("Process.kill(:TERM, $$); sleep", None)])
def test_the_last_one_comes_however_the_program_ends(tidemark, any_ruby, ending, status):
    result = record(tidemark, any_ruby, KEEP + ending, "--heap", status=status)
    assert found(result.session, "reason", "kept")[-1] == ("at end", 500)


def ask(cli):
    with open(cli.control, "r+b", buffering=0) as control:
        control.seek(35)
        count = control.read(1)[0]
        control.seek(35)
        control.write(bytes([count + 1]))


def test_an_idle_program_gets_one_without_waking(tidemark, ruby):
    program = tidemark.write(SNAPSHOTS + KEEP + """
        Thread.new { own = Array.new(200) { Kept.new }; Queue.new.pop; own }
        Thread.pass until Thread.list.last.stop?
        puts CONTROL.path; $stdout.flush
        p Fiber.new { $stdin.gets }.resume
    """)
    with tidemark.start_recording([ruby, "--disable-gems", program], stdin=subprocess.PIPE) as cli:
        cli.control = cli.stdout.readline().strip()
        wait_until(cli.session.exists)
        # The first may still find it running.
        for count in 1, 2:
            ask(cli)
            wait_until(lambda: len(listed(cli.session)["snapshots"]) == count)
        assert cli.communicate("woken\n")[0] == '"woken\\n"\n'
    assert found(cli.session, "reason", "kept", "pause")[1] == ("asked for", 700, 0)


@pytest.mark.parametrize("wait", ["sleep", "loop { sleep 0.005 }"])
def test_the_last_one_comes_when_time_is_up(tidemark, any_ruby, wait):
    program = tidemark.write(f"{KEEP}Thread.new {{ {wait} }}; $stdin.gets")
    with tidemark.start_recording([any_ruby, "--disable-gems", program], "--heap", "--duration",
                                  "1.5", stdin=subprocess.PIPE, stderr=subprocess.PIPE) as cli:
        cli.stderr.readline()
        last = listed(cli.session)["snapshots"][-1]
        cli.communicate("\n")
    assert (last["reason"], last["kept"]) == ("at end", 500)


def test_one_that_must_wait_for_native_code_is_announced(tidemark, any_ruby):
    program = tidemark.write(SNAPSHOTS + "puts CONTROL.path; $stdout.flush\n"
                             "Awkward.stay_busy_until_file('go'); sleep 0.01 until walked?")
    with tidemark.start_recording([any_ruby, "--disable-gems", program]) as cli:
        cli.control = cli.stdout.readline().strip()
        wait_until(cli.session.exists)
        ask(cli)
        wait_until(lambda: "as soon as the program runs" in str(listed(cli.session)["warnings"]))
        (tidemark.folder / "go").touch()
    assert found(cli.session, "reason") == [("asked for",)]


def test_only_the_button_takes_one_while_paused(tidemark, any_ruby):
    source = f"{PAUSE}pause(1)\n{SNAPSHOTS}30.times {{ sleep 0.01 }}; snapshot"
    result = record(tidemark, any_ruby, source, "--heap")
    assert found(result.session, "reason")[-1:] == [("asked for",)]


def test_each_forked_worker_has_a_last_one_of_its_own_heap(tidemark, ruby):
    result = record(tidemark, ruby, KEEP + """
        3.times do |n|
          puts fork { $own = Array.new(n + 1) { Kept.new }; sleep 0.1; exit! if n > 1 }
        end
        Process.waitall
        puts $$
    """, "--heap")
    last = {pid: kept for pid, reason, kept in found(result.session, "pid", "reason", "kept")
            if reason == "at end"}
    assert last == dict(zip(map(int, result.stdout.split()), [501, 502, 503, 500]))


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_the_pause_goes_to_no_method(tidemark, any_ruby, mode):
    result = record(tidemark, any_ruby, SNAPSHOTS + """
        $pages = "x" * 200_000_000
        def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        start = now
        Thread.new do
          Thread.current.name = "worker"
          5.times { ask; 200.times {} until walked? }
        end.join
        p now - start
    """, "--mode", mode)
    paused = sum(pause for pause, in found(result.session, "pause"))
    charged = sum(row.self for row in methods(tidemark, result.session, "worker").values())
    assert 0 < charged < float(result.stdout) - paused / 2


def test_chunks_ranges_and_streams_keep_them(tidemark, any_ruby):
    source = SNAPSHOTS + "$all = []; 3.times { $all << Kept.new; snapshot; sleep 0.4 }"
    session = record(tidemark, any_ruby, source, env={"TIDEMARK_CHUNK_SECONDS": "0.1"}).session
    assert found(session, "kept", "in_memory") == [(1, False), (2, False), (3, False)]
    assert len(chunks.split(session.read_bytes())) > 3
    _, (time,), _ = found(session, "time")
    in_range = listed(session, time - 0.001, time + 0.001)
    assert in_range["warnings"] == [] and 2 in [row["kept"] for row in in_range["snapshots"]]
    streamed = listed("-", input=session.read_bytes())["snapshots"]
    assert [(row["kept"], row["in_memory"]) for row in streamed] == [(1, 1), (2, 1), (3, 1)]


def test_recovery_keeps_those_from_before_and_after_the_kill(tidemark, any_ruby):
    program = tidemark.write(SNAPSHOTS + """
        snapshot; $stdin.gets; $one = Kept.new; snapshot
    """)
    with tidemark.start_recording([any_ruby, "--disable-gems", program],
                                  stdin=subprocess.PIPE) as cli:
        wait_until(lambda: cli.session.exists() and listed(cli.session)["snapshots"])
        cli.send_signal(signal.SIGKILL)
        cli.wait()
        cli.communicate("go\n")
    tidemark.run("recover")
    (recovered,) = [file for file in tidemark.folder.glob("*.tidemark")
                    if "recovered" in str(listed(file)["warnings"])]
    assert [row["kept"] for row in listed(recovered)["snapshots"]] == [0, 1]


@pytest.mark.parametrize("dropped, warning", [(HEAP_PIECE, "cut short"), (HEAP_END, "ends before")])
def test_one_that_lacks_a_frame_is_left_out(tmp_path, dropped, warning):
    heap = MadeHeap()
    for _ in range(30_000):
        heap.add("Kept", 40)
    made = MadeSession(heap=True)
    made.snapshot(1.0, heap)
    made.snapshot(2.0, heap)
    data = made.write(tmp_path / "made.tidemark").read_bytes()
    start, end = next((start, end) for kind, start, end in chunks.frames(data) if kind == dropped)
    answer = listed("-", input=data[:start] + data[end:])
    assert [(row["time"], row["kept"]) for row in answer["snapshots"]] == [(2, 30_000)]
    assert len(answer["warnings"]) == 1 and warning in answer["warnings"][0]
