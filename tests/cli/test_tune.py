"""What tune does whatever the timings are. Its gains are measured by bench/tune.py."""

import json
import signal
import subprocess

from support.places import CLI, FIXTURES, WORKLOADS, rubies


def leftovers(tidemark):
    return list(tidemark.home.rglob("*.tidemark"))


def test_it_says_how_often_and_interleaves(tidemark, any_ruby):
    program = tidemark.write("""
        File.write("runs.log", "#{ENV.select { |name| name.start_with?("RUBY_GC") }}\\n", mode: "a")
        puts "noise"
        def handle = Array.new(500) { [] }
        600.times { handle }
    """)
    run = tidemark.run("tune", "--runs", 3, "--json", "--collect", "handle", "-o", "first.tidemark",
                       "--", any_ruby, program)
    result = json.loads(run.stdout)
    runs = (tidemark.folder / "runs.log").read_text().splitlines()
    count = len(result["candidates"])
    assert len(runs) == result["runs_made"] == 1 + 3 * count <= 19
    assert "up to 19 times" in run.stderr.splitlines()[0]
    assert f"Run {len(runs)} of {len(runs)}" in run.stderr
    rounds = [runs[start:start + count] for start in range(1, len(runs), count)]
    assert all(len(set(each)) == count for each in rounds)
    assert rounds[0] != rounds[1]
    assert (result["collector"], result["p99_of"]) == ("handle", "latency")
    assert tidemark.summary("first.tidemark")["processes"][0]["tuning"] == []
    assert result["inherited"] == []
    assert not leftovers(tidemark)


def test_a_larger_heap_reaches_every_size_pool(tidemark):
    program = tidemark.write("200_000.times { |i| i.even? ? [] : { i => i } }")
    result = tidemark.json("tune", "--runs", 3, "--json", "--", rubies()[-1], program,
                           env={"RUBY_GC_MALLOC_LIMIT": "20000000"})
    assert result["inherited"] == ["RUBY_GC_MALLOC_LIMIT=20000000"]
    larger = next(each for each in result["candidates"] if each["id"] == "larger-heap")
    assert larger["gc_count"]["change"] < -0.5
    assert larger["peak_rss"]["change"] > 0
    assert (result["p99_of"], larger["latency_gain"]) == ("pause", False)


def test_waiting_gains_no_latency(tidemark, any_ruby):
    result = tidemark.json("tune", "--runs", 3, "--json", "--collect", "Server#handle", "--",
                           any_ruby, WORKLOADS / "spikes_io.rb")
    assert result["verdict"]["answer"] != "latency"
    assert not any(candidate["latency_gain"] for candidate in result["candidates"])


def test_explicit_collections_leave_nothing_to_try(tidemark, any_ruby):
    run = tidemark.run("tune", "--", any_ruby, FIXTURES / "findings/explicit.rb")
    assert run.stdout.startswith("Nothing helps")
    assert "Run 2" not in run.stderr


def test_a_candidate_that_breaks_the_program_is_given_up(tidemark, any_ruby):
    program = tidemark.write("""
        abort "too large" if ENV.keys.any?(/INIT_SLOTS/)
        200_000.times { [] }
    """)
    result = tidemark.json("tune", "--runs", 3, "--json", "--", any_ruby, program)
    failures = {candidate["id"]: candidate["failure"] for candidate in result["candidates"]}
    assert "too large" in failures["larger-heap"]
    assert failures["more-free-slots"] is None
    assert result["best"] in (None, "more-free-slots")


def test_failures_are_explained(tidemark, any_ruby):
    failing = [any_ruby, "-e", "warn 'no database'; exit 3"]
    error = tidemark.run("tune", "--", *failing, status=2).stderr
    assert "status 3" in error and "no database" in error
    assert "Ruby" in tidemark.run("tune", "--", "true", status=2).stderr
    assert "absent" in tidemark.run("tune", "--", "./absent", status=2).stderr
    assert "--runs" in tidemark.run("tune", "--runs", 1, "--", any_ruby, status=2).stderr
    assert not leftovers(tidemark)


def test_a_signal_stops_the_program(tidemark, any_ruby):
    fifo = tidemark.folder / "alive"
    subprocess.run(["mkfifo", fifo], check=True)
    command = [CLI, "tune", "--", any_ruby, "-e", "$alive = open(ARGV[0], 'w'); sleep 100", fifo]
    with subprocess.Popen(command, env=tidemark.env, stderr=subprocess.PIPE) as tune:
        with fifo.open() as alive:
            tune.send_signal(signal.SIGTERM)
            assert tune.wait(60) == 2
            assert alive.read() == ""
    assert not leftovers(tidemark)


# Boot and the first load make ten times the garbage of a later one. It notes each stage.
SERVER = """
require "socket"
def note(word) = File.write("stages.log", "#{word}\\n", mode: "a")
class App
  def call(env) = Array.new(env["PATH_INFO"] == "/cold" ? 200_000 : 20_000) { [] } && [200, {}, []]
end
note "boot"
5.times { GC.start }
listener = UNIXServer.new("socket")
trap("TERM") { sleep 0.05; File.delete("socket"); note "stop"; exit }
6.times do |served|
  client = listener.accept
  before, time = GC.count, GC.total_time
  App.new.call("PATH_INFO" => served < 3 ? "/cold" : "/warm", "REQUEST_METHOD" => "GET")
  note "gcs #{GC.count - before} #{GC.total_time - time}" if served >= 3
  client.close
end
sleep
"""
LOAD = ("""/usr/bin/python3 -IS -c 'import _socket\nfor _ in range(3): """
        """s = _socket.socket(1); s.connect("socket"); s.recv(1)'; """
        "env | grep ^RUBY >>load.env; :")


def test_a_server_is_warmed_up_measured_and_stopped(tidemark, any_ruby):
    command = f"{any_ruby} --disable-gems {tidemark.write(SERVER)}; true"
    result = tidemark.json("tune", "--runs", 3, "--json", "--ready", "test -S socket",
                           "--load", LOAD, "--", "sh", "-c", command)
    runs = (tidemark.folder / "stages.log").read_text().split("boot\n")[1:]
    assert len(runs) == result["runs_made"] > 1
    assert all(run.endswith("stop\n") for run in runs)
    assert not (tidemark.folder / "load.env").read_text()
    assert (result["collector"], result["p99_of"]) == ("request:*", "latency")

    def own_median(index, column):
        n = len(result["candidates"])
        return sorted(sum(int(line.split()[column]) for line in run.splitlines()[:3])
                      for i, run in enumerate(runs[1:]) if (i + i // n) % n == index)[1]

    for index, candidate in enumerate(result["candidates"]):
        assert candidate["gc_count"]["new"]["median"] == own_median(index, 1), candidate["id"]
        # Ruby counts CPU time, so wall time is no less, also where only a sweep went on.
        assert candidate["gc_time"]["new"]["median"] >= 0.5 * own_median(index, 2) / 1e6
    assert not leftovers(tidemark)


def test_a_servers_failures_are_explained(tidemark, any_ruby):
    def complaint(*options, code="sleep"):
        return tidemark.run("tune", *options, "--", any_ruby, "-e", code, status=2).stderr

    error = complaint("--ready", "false", "--load", "true", code="abort 'port in use'")
    assert "ended too soon, with status 1" in error and "port in use" in error
    error = complaint("--load", "echo refused; exit 7")
    assert "status 7" in error and "ready command" in error and "refused" in error
    assert "no-such-probe" in complaint("--ready", "no-such-probe", "--load", "true")
    assert "--load needs a command" in complaint("--load", " ")
    assert not leftovers(tidemark)
