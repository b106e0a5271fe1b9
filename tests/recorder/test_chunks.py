"""Recordings cut into many chunks, whose parts must add up to the whole."""

import gzip
import itertools
import random
import re
import statistics
from collections import Counter

import pytest

from support import chunks
from support.endings import TELL, recorded_counts, told_counts
from support.recorded import MODES, Figures, collections, methods

SERVER = TELL + """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def leaf(n) = Array.new(n) { "x" * 30 }
def branch(depth) = depth.zero? ? leaf(400) : branch(depth - 1)
def request(n) = (branch(n % 9); GC.start(full_mark: false, immediate_sweep: false) if n % 20 == 0)
def slow_request = 9.times { leaf(20_000); sleep 0.1 }
def serve(seconds)
  stop = now + seconds
  (0..).each { request(_1); sleep 0.002; break if now > stop }
end
def idle = sleep(2.4)

idler = Thread.new { Thread.current.name = "idler"; idle }
workers = [0.3, 1.5].map { |seconds| fork { serve(seconds); tell } }
serve(0.5)
Thread.new { Thread.current.name = "late"; slow_request }.join
workers << fork { serve(0.6); tell }
serve(0.8)
idler.join
workers.each { Process.wait(_1) }
tell
"""
RECORDINGS = {}
RENUMBER = 28
FLAGS = ["--collect", "request", "--collect", "slow_request", "--collect", "nothing_here",
         "--allocations"]


def record_afresh(tidemark, ruby, mode):
    tidemark.env |= {"TIDEMARK_CHUNK_SECONDS": "0.25", "RUBY_GC_HEAP_GROWTH_FACTOR": "1.5"}
    command = [ruby, "--disable-gems", tidemark.write(SERVER)]
    result = tidemark.record(command, "--mode", mode, *FLAGS)
    pieces = chunks.split(result.session.read_bytes())
    assert len(pieces) >= 5
    assert recorded_counts(tidemark.summary(result.session)) == told_counts(result.stdout)
    return result.session, pieces


def record(tidemark, ruby, mode):
    """Tests only read a recording, so they share it."""
    if (ruby, mode) not in RECORDINGS:
        RECORDINGS[ruby, mode] = record_afresh(tidemark, ruby, mode)
    session, pieces = RECORDINGS[ruby, mode]
    return session, list(pieces)


def save(tidemark, pieces):
    path = tidemark.folder / "part.tidemark"
    path.write_bytes(b"".join(pieces))
    return path


def figures(tidemark, path, mode):
    """What must add up, over the parts of a recording."""
    summary = tidemark.summary(path)
    found = Counter({("calls", row["name"]): row["calls"] for row in summary["collectors"]})
    for row in collections(tidemark, path, "--all"):
        found["gc", row["TIDEMARK_NUMBER"], row["GC_INVOKE_WALL_TIME"]] += 1
    if mode == "gc" or not summary["processes"]:
        return found
    for name, method in methods(tidemark, path).items():
        found["calls of", name] += method.calls
        found["allocations", name] += method.allocations
        found["seconds", name] += method.self if mode == "sample" else 0
    return found


@pytest.mark.parametrize("mode", MODES)
def test_single_chunks_add_up_to_the_whole(tidemark, ruby, mode):
    session, pieces = record(tidemark, ruby, mode)
    parts = sum((figures(tidemark, save(tidemark, [piece]), mode) for piece in pieces), Counter())
    assert parts == pytest.approx(+figures(tidemark, session, mode), abs=1e-6)


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_chunks_add_up_while_the_recorder_renumbers(tidemark, any_ruby, mode):
    tidemark.env |= {"TIDEMARK_CHUNK_SECONDS": "0.15", "TIDEMARK_TEST_TABLE_SIZE": "400"}
    program = tidemark.write("""
        600.times { |n| eval "def m#{n} = 20_000.times {}" }
        idler = Thread.new { sleep }
        2.times { 600.times { send("m#{_1}"); sleep 0.0005 } }
    """)
    session = tidemark.record([any_ruby, "--disable-gems", program], "--mode", mode).session
    data = session.read_bytes()
    assert bytes([RENUMBER, 0]) in data
    parts = sum((figures(tidemark, save(tidemark, [piece]), mode) for piece in chunks.split(data)),
                Counter())
    assert parts == pytest.approx(+figures(tidemark, session, mode), abs=1e-6)
    assert mode == "sample" or {parts["calls of", f"Object#m{n}"] for n in range(600)} == {2}


@pytest.mark.parametrize("mode", MODES)
def test_any_run_of_chunks_opens(tidemark, any_ruby, mode):
    session, pieces = record(tidemark, any_ruby, mode)
    whole = {process["pid"]: process for process in tidemark.summary(session)["processes"]}
    for first, end in itertools.combinations(range(len(pieces) + 1), 2):
        summary = tidemark.summary(save(tidemark, pieces[first:end]))
        is_whole = end - first == len(pieces)
        assert summary["complete"] == is_whole
        # A chunk can end in a GC's first stall, which leaves that GC without times.
        others = [text for text in summary["warnings"]
                  if "never matched" not in text and "figures cover only" not in text]
        assert ["part of a longer recording" in text for text in others] == [True] * (not is_whole)
        for process in summary["processes"]:
            own = whole[process["pid"]]
            assert process["missed_gc_count"] == 0
            assert (process["ruby"], process["tuning"]) == (own["ruby"], own["tuning"])
            if end == len(pieces):
                assert (process["earlier_gc_count"] + process["gc_count"]
                        == own["earlier_gc_count"] + own["gc_count"])
            if process["earlier_gc_count"] != own["earlier_gc_count"]:
                assert process["allocations"] is None


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_a_part_holds_only_its_share_of_a_long_wait(tidemark, any_ruby, mode):
    session, pieces = record(tidemark, any_ruby, mode)
    waits = []
    for run in (pieces[:len(pieces) // 2], pieces[len(pieces) // 2:]):
        waits.append(methods(tidemark, save(tidemark, run), "idler")["Object#idle"].total)
    assert sum(waits) == pytest.approx(methods(tidemark, session)["Object#idle"].total)
    assert min(waits) > 0


@pytest.mark.parametrize("mode", ["sample", "trace"])
def test_a_wait_fills_the_parts_that_it_spans(tidemark, any_ruby, mode):
    """The recorders flush every 0.4 s, which must not decide where a wait's time goes."""
    _, pieces = record(tidemark, any_ruby, mode)
    errors = []
    for piece in pieces[1:6]:
        path = save(tidemark, [piece])
        span = re.search(r"from ([\d.]+) s to ([\d.]+) s", str(tidemark.summary(path)["warnings"]))
        wait = methods(tidemark, path, "idler").get("Object#idle", Figures()).total
        errors.append(abs(wait - (float(span[2]) - float(span[1]))))
    assert statistics.median(errors) < 0.05


def test_a_part_is_not_called_free_of_leaks(tidemark, any_ruby):
    _, pieces = record(tidemark, any_ruby, "gc")
    for first in range(1, len(pieces) - 3):
        found = tidemark.json("findings", save(tidemark, pieces[first:first + 4]), "--json")
        assert not found["nothing_to_fix"]
        assert found["findings"] or "memory-growing" in found["unchecked"]


def test_chunks_that_do_not_belong_together_are_damage(tidemark, any_ruby):
    _, pieces = record(tidemark, any_ruby, "gc")
    _, others = record_afresh(tidemark, any_ruby, "gc")
    start = tidemark.summary(save(tidemark, pieces[:2]))
    for wrong in (pieces[3:], others[2:], pieces[1:]):
        summary = tidemark.summary(save(tidemark, pieces[:2] + wrong))
        assert summary["gc"] == start["gc"] and "damaged at byte" in summary["warnings"][0]


def outputs(tidemark, path, span):
    commands = [["summary", "--json"], ["report", "--format=flat"], ["report", "--format=graph"],
                ["export", "--format=folded"], ["export", "--format=raw-json"]]
    runs = [tidemark.run(name, path, flag, *span, status=None) for name, flag in commands]
    return [(run.returncode, sorted(run.stdout.splitlines()), run.stderr) for run in runs]


@pytest.mark.parametrize("mode", ["gc", "sample"])
def test_a_range_gives_what_it_gives_of_the_whole_file(tidemark, any_ruby, mode):
    """A compressed file cannot be read in parts."""
    session, _ = record(tidemark, any_ruby, mode)
    packed = tidemark.folder / "packed"
    packed.write_bytes(gzip.compress(session.read_bytes()))
    chance = random.Random(1)
    spans = [["--from", 1.7], ["--to", 0.4], ["--from", 100], ["--to", -1]]
    for start in (chance.uniform(0, 2.6) for _ in range(12)):
        spans.append(["--from", start, "--to", start + chance.choice([0.01, 0.2, 0.7])])
    for span in spans:
        assert outputs(tidemark, session, span) == outputs(tidemark, packed, span), span


def damage(piece):
    start = next(start for kind, start, _ in chunks.frames(piece) if kind == chunks.RECORDS)
    return piece[:start + 8] + b"oops" + piece[start + 12:]


def test_a_range_leaves_other_chunks_unread(tidemark, any_ruby):
    session, pieces = record(tidemark, any_ruby, "sample")
    last_gc = collections(tidemark, save(tidemark, pieces[-2:]), "--all")[-1]
    span = ["--from", last_gc["GC_INVOKE_WALL_TIME"] - 0.01]
    place = next(i for i, piece in enumerate(pieces) if i > 0 and len(piece) > 2000)
    pieces[place] = damage(pieces[place])
    damaged = save(tidemark, pieces)
    assert not tidemark.summary(damaged)["complete"]
    assert tidemark.summary(damaged, *span) == tidemark.summary(session, *span)
    assert tidemark.summary(damaged, *span)["gc"]["count"] > 0


KILLED_WORKER = """
def stuck(pipe) = (GC.start; pipe.close; sleep)
reader, writer = IO.pipe
worker = fork { stuck(writer) }
writer.close
reader.read
sleep 0.8
Process.kill(:KILL, worker)
Process.wait(worker)
25.times { GC.start; sleep 0.1 }
"""


def test_a_range_does_not_wait_for_the_call_of_a_killed_worker(tidemark, any_ruby):
    tidemark.env["TIDEMARK_CHUNK_SECONDS"] = "0.25"
    command = [any_ruby, "--disable-gems", tidemark.write(KILLED_WORKER)]
    session = tidemark.record(command, "--collect", "stuck").session
    pieces = chunks.split(session.read_bytes())
    span = ["--to", collections(tidemark, session)[0]["GC_INVOKE_WALL_TIME"] + 0.1]
    packed = tidemark.folder / "packed"
    packed.write_bytes(gzip.compress(session.read_bytes()))
    pieces[-3] = damage(pieces[-3])
    damaged = save(tidemark, pieces)
    assert any("damaged" in warning for warning in tidemark.summary(damaged)["warnings"])
    assert tidemark.summary(damaged, *span) == tidemark.summary(packed, *span)
