"""--keep and --save-when, checked against what the programs tell of themselves."""

import json
import os
import resource
import signal
import subprocess

import pytest

from support import chunks
from support.recorded import collections, methods
from support.tidemark import wait_until

# Each step makes 10,000 objects and one GC, and tells its GC's number and the objects so far.
STEPS = """
$stdout.sync = true
def step(seconds = 0.02)
  10_000.times { Object.new }
  GC.start(full_mark: false)
  sleep seconds
  puts "#{GC.count} #{GC.stat(:total_allocated_objects)}"
end
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def steps_for(seconds, stop = now + seconds) = (step while now < stop)
"""
FLAGS = ["--collect", "Object#step", "--keep", "0.5"]


def command(tidemark, ruby, source):
    return [ruby, "--disable-gems", tidemark.write(STEPS + source)]


def told(output):
    """Objects made by the end of each step, by its last GC's number."""
    return dict(map(int, line.split()) for line in output.splitlines())


def numbers(tidemark, session):
    return [row["TIDEMARK_NUMBER"] for row in collections(tidemark, session, "--all")]


def assert_latest(tidemark, session, keep=0.5):
    """At least `keep` seconds, not from the start, and with no GC lacking. Returns the summary."""
    summary = tidemark.summary(session, "--all")
    assert summary["part"]["from_s"] > 0
    assert summary["part"]["to_s"] - summary["part"]["from_s"] >= keep - 1e-6
    [process] = summary["processes"]
    first = process["earlier_gc_count"] + 1
    assert numbers(tidemark, session) == list(range(first, first + process["gc_count"]))
    assert process["missed_gc_count"] == 0
    return summary


def held_from(tidemark, session):
    """When the part that a growing file holds begins; 0 while it has everything."""
    result = tidemark.run("summary", session, "--json", status=None)
    return json.loads(result.stdout or "{}").get("part", {}).get("from_s", 0)


def test_figures_cover_only_the_kept_span(tidemark, any_ruby):
    source = """
    Process.wait(fork { GC.start })
    ("x" * 100_000_000).clear
    $stdin.gets
    steps_for(1.5)
    """
    run = command(tidemark, any_ruby, source)
    with tidemark.start_recording(run, "--mode", "trace", *FLAGS, stdin=subprocess.PIPE) as cli:
        # It rolls over while the program is idle.
        wait_until(lambda: held_from(tidemark, cli.session) > 0)
        made = told(cli.communicate("\n")[0])
    summary = assert_latest(tidemark, cli.session)
    assert summary["complete"] and len(summary["warnings"]) == 1
    assert summary["warnings"][0].startswith("This is the latest part of a longer recording.")
    n_chunks = len(chunks.split(cli.session.read_bytes()))
    assert n_chunks <= 4, "a chunk lasts a quarter of a second or more"

    [process] = summary["processes"]
    kept = [count for count in made if count > process["earlier_gc_count"]]
    assert 0 < len(kept) < len(made) and max(kept) == max(numbers(tidemark, cli.session))
    assert abs(summary["collectors"][0]["calls"] - len(kept)) <= 1
    assert 5e6 < process["peak_rss_bytes"] < 80e6
    # The recorder's thread answers late on a loaded machine.
    slack = 2 + len(kept) / 3
    assert process["allocations"] / 10_000 == pytest.approx(len(kept), abs=slack)
    traced = methods(tidemark, cli.session)["Object#step"].calls
    assert traced == pytest.approx(len(kept), abs=slack)
    assert tidemark.json("requests", cli.session, "--json")["groups"][0]["warm_up_count"] == 0
    assert not list(tidemark.folder.glob(".tidemark-*"))
    assert not list(tidemark.home.glob(".local/state/tidemark/recordings/*"))


def test_peak_rss_of_an_idle_part_is_not_a_reading_without_mapped_files(tidemark, any_ruby):
    source = """
    GC.disable
    ("x" * 50_000_000).clear
    $stdin.gets
    puts File.read("/proc/self/status")[/VmRSS:\\s*(\\d+)/, 1]
    """
    run = command(tidemark, any_ruby, source)
    with tidemark.start_recording(run, *FLAGS, stdin=subprocess.PIPE) as cli:
        wait_until(lambda: held_from(tidemark, cli.session) > 0)
        rss = int(cli.communicate("\n")[0].split()[-1]) * 1024
    [process] = tidemark.json("summary", cli.session, "--json")["processes"]
    # It has a peak only if a slow start left the large String inside the part.
    assert process["peak_rss_bytes"] is None or process["peak_rss_bytes"] >= rss


def test_a_save_and_then_a_kill_of_everything(tidemark, any_ruby):
    with tidemark.start_recording(command(tidemark, any_ruby, "steps_for(120)"), *FLAGS) as cli:
        wait_until(lambda: held_from(tidemark, cli.session) > 0)
        tidemark.run("control", cli.pid, "save", "-o", "saved.tidemark")
        # The last steps are in the spool alone.
        cli.send_signal(signal.SIGSTOP)
        in_file = max(numbers(tidemark, cli.session))
        while int(cli.stdout.readline().split()[0]) < in_file + 3:
            pass
        os.killpg(cli.pid, signal.SIGKILL)
    saved = assert_latest(tidemark, "saved.tidemark")
    assert saved["complete"] and len(saved["warnings"]) == 1
    assert not assert_latest(tidemark, cli.session)["complete"]
    recovered = tidemark.run("recover").stdout.strip()
    assert_latest(tidemark, recovered)
    assert max(numbers(tidemark, recovered)) >= in_file + 3


def test_a_restart_keeps_the_file_of_a_crash(tidemark, any_ruby):
    def run(ending, status):
        return tidemark.run("record", "-o", "run.tidemark", "--keep", 5, "--", any_ruby,
                            "--disable-gems", "-e", ending, status=status).stderr

    run("Process.kill(:KILL, $$)", 137)
    assert "run-crash-1.tidemark" in run("exit 3", 3)
    assert "run-crash-2.tidemark" in run("Process.kill(:TERM, $$); sleep", 143)
    assert "crash" not in run("exit", 0) + run("exit", 0)
    assert {path.name: tidemark.summary(path)["complete"]
            for path in tidemark.folder.glob("*.tidemark")} == {
        "run-crash-1.tidemark": False, "run-crash-2.tidemark": True, "run.tidemark": True}


def test_it_goes_on_after_a_full_disk_and_keeps_a_killed_programs_end(tidemark, any_ruby):
    source = "step until IO.select([$stdin], [], [], 0); Process.kill(:KILL, $$)"
    with tidemark.start_recording(command(tidemark, any_ruby, source), *FLAGS,
                                  stdin=subprocess.PIPE) as cli:
        wait_until(lambda: held_from(tidemark, cli.session) > 0)
        usual = resource.prlimit(cli.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(cli.pid, resource.RLIMIT_FSIZE, (200, usual[1]))
        wait_until(lambda: cli.session.stat().st_size <= 200)
        resource.prlimit(cli.pid, resource.RLIMIT_FSIZE, usual)
        wait_until(lambda: held_from(tidemark, cli.session) > 0)
        made = told(cli.communicate("\n")[0])
    assert cli.returncode == 137
    assert "killed by signal SIGKILL" in assert_latest(tidemark, cli.session)["warnings"][0]
    assert max(numbers(tidemark, cli.session)) == max(made)


def test_the_size_limit_is_told_and_a_pipe_gets_the_end(tidemark, any_ruby):
    source = """
    def step = nil
    def ring = Dir["#{ENV['TIDEMARK_RECORDING']}/written"].map { File.stat(_1).ino }.first
    first = nil
    until first && ring != first
      first ||= ring
      3000.times { step }
      sleep 0.05
    end
    """
    reader, writer = os.pipe()
    with open(tidemark.folder / "piped", "wb") as piped:
        with subprocess.Popen(["cat"], stdin=reader, stdout=piped):
            try:
                tidemark.run("record", "-o", f"/dev/fd/{writer}", "--collect", "Object#step",
                             "--keep", "600", "--", *command(tidemark, any_ruby, source),
                             pass_fds=[writer], env={"TIDEMARK_KEEP_MEGABYTES": "0.01"})
            finally:
                os.close(writer)
    os.close(reader)
    summary = tidemark.summary("piped")
    assert summary["warnings"][0].startswith("Less time was kept than was asked for, to stay")
    assert summary["part"]["from_s"] > 0 and summary["complete"]


def test_a_slow_request_is_saved_whole_and_later_ones_are_counted(tidemark, any_ruby):
    source = """
    steps_for(0.2)
    began = now
    step(1.5)
    File.write("took", now - began)
    sleep 0.02 while Dir["run*-latency-*.tidemark"].empty?
    step(1.1)
    """
    result = tidemark.record(command(tidemark, any_ruby, source), *FLAGS, "--save-when",
                             "latency:1s", env={"TIDEMARK_SAVE_FILES": "1"})
    [saved] = tidemark.folder.glob("run*-latency-*.tidemark")
    [line] = [line for line in result.stderr.splitlines() if saved.name in line]
    assert "Object#step" in line and "This is the last save for latency" in line
    assert "passed over" in result.stderr.split(line)[1]
    summary = tidemark.summary(saved)
    assert summary["complete"]
    assert summary["warnings"][0].startswith("Why this was saved: The request “Object#step”")
    took = float((tidemark.folder / "took").read_text())
    assert 1500 <= summary["collectors"][0]["latency_ms"]["max"] <= took * 1000
    assert_latest(tidemark, result.session)


def test_without_keep_the_session_is_whole_and_an_early_end_saves_at_once(tidemark, any_ruby):
    source = '$kept = "x" * 150_000_000; sleep 0.5; GC.start; exit 3'
    result = tidemark.record(command(tidemark, any_ruby, source), "--save-when", "memory:100M",
                             "--save-when", "pause:1min", status=3)
    whole = tidemark.summary(result.session)
    assert whole["complete"] and whole["warnings"] == [] and "part" not in whole
    [saved] = tidemark.folder.glob("run*-*.tidemark")
    summary = tidemark.summary(saved)
    [why] = summary["warnings"]
    assert "-rss-" in saved.name and "of resident memory (limit: 100.0" in why
    assert summary["gc"] == whole["gc"]


def test_a_long_pause_is_saved(tidemark, any_ruby):
    tidemark.record([any_ruby, "--disable-gems", "-e", "9.times { GC.start }"], "--keep", "5",
                    "--save-when", "gc:1us")
    [saved] = tidemark.folder.glob("run*-pause-*.tidemark")
    summary = tidemark.summary(saved, "--all")
    assert f"It holds {summary['gc']['count'] - 5} more such events." in summary["warnings"]


@pytest.mark.parametrize("flags, message", [
    (["--keep", "0"], "--keep must be above zero"),
    (["--save-when", "cpu:5"], "needs latency, pause or rss"),
    (["--save-when", "rss:5ms"], "must be a size"),
])
def test_bad_options(tidemark, flags, message):
    assert message in tidemark.record(["true"], *flags, status=2).stderr
