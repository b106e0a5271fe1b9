"""--metrics: the file agrees with the session and with the program, and Prometheus takes it."""

import collections
import contextlib
import os
import subprocess
import time

import pytest

from cli.test_export_pprof import Profile
from support.listed_requests import STAND_INS
from support.locales import speaking
from support.prometheus import Metrics, scrape
from support.standby import User
from support.tidemark import wait_until

# Nested and renamed requests, calls as requests, collection OFF, workers that come and go, a thread
# that only waits, and an exit within a request and a lazy sweep.
BUSY = STAND_INS + """
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def task(depth) = (task(depth - 1) if depth > 0)
def quiet = (GC.start; job("Unseen") {})
began = now
Thread.new { sleep }
20.times { web("show") { query("SELECT 1"); job("Mail") { Array.new(5000) { +"x" } } } }
web("list") { sleep 1.2 }
3.times { task(2); GC.start(full_mark: false) }
quiet
3.times do
  Process.wait(fork { count = GC.count; web("health") { GC.start }; puts GC.count - count })
end
web("list") do
  GC.start(immediate_sweep: false)
  puts GC.count, now - began
  $stdout.flush
  exit!(0)
end
"""

# Does what each line of its input says, and answers with GC.count.
OBEDIENT = STAND_INS + """
$stdout.sync = true
GC.disable
puts GC.count
while (line = $stdin.gets) do eval(line); puts GC.count end
"""

# Those of docs/servers.md.
EXAMPLES = """\
histogram_quantile(0.99, sum by (program, le) (rate(tidemark_gc_pause_seconds_bucket[5m])))
histogram_quantile(0.95, sum by (program, label, le) \
(rate(tidemark_request_duration_seconds_bucket[5m])))
sum without (kind) (rate(tidemark_gc_pause_seconds_sum[5m])) / tidemark_processes
sum by (program, state) (rate(tidemark_thread_state_seconds_total[5m]))
time() - tidemark_last_recorded_timestamp_seconds
""".splitlines()


@contextlib.contextmanager
def obedient(tidemark, ruby, *flags, **options):
    with tidemark.start_recording([ruby, tidemark.write(OBEDIENT)], *map(str, flags),
                                  stdin=subprocess.PIPE, **options) as cli:
        def do(code):
            print(code, file=cli.stdin, flush=True)
            return int(cli.stdout.readline())

        cli.do, cli.first_count = do, int(cli.stdout.readline())
        yield cli
        cli.stdin.close()
        assert cli.wait() == 0


def await_total(path, name, value):
    wait_until(lambda: path.exists() and Metrics(path).total(name) == value)
    return Metrics(path)


def state_seconds(tidemark, session):
    """From the session's own slices."""
    seconds = collections.Counter()
    for event in tidemark.json("export", session, "--format", "chrome")["traceEvents"]:
        if event["cat"] == "state":
            seconds[event["name"]] += {"B": -1e-6, "E": 1e-6}[event["ph"]] * event["ts"]
    return seconds


@pytest.mark.rubies(until=(3, 2))
def test_figures_are_the_sessions_and_the_programs(tidemark, ruby):
    path = tidemark.folder / "shop.prom"
    began = time.time()
    result = tidemark.record([ruby, tidemark.write(BUSY)], "--metrics", path, "--initial", "on",
                             "--collect", "Object#task", "--dont-collect", "Object#quiet",
                             umask=0o077)
    metrics, summary = Metrics(path), tidemark.summary(result.session)
    assert path.stat().st_mode & 0o777 == 0o644
    assert {labels["program"] for _, labels, _ in metrics.series} == {"shop"}
    assert not list(tidemark.folder.glob(".tidemark-*"))

    *counts, lasted = map(float, result.stdout.split())
    gc = summary["gc"]
    assert metrics.total("gcs_total") == gc["count"]
    assert metrics.total("gcs_total", kind="major") == gc["major_count"] >= 4
    assert metrics.total("gcs_left_out_total") == gc["left_out_count"] >= 1
    assert gc["count"] + gc["left_out_count"] == (
        sum(counts) - summary["processes"][0]["earlier_gc_count"])
    for phase in ("pause", "mark", "sweep"):
        times = gc[f"{phase}_ms"]
        assert metrics.total(f"gc_{phase}_seconds_count") == gc["count"]
        assert metrics.total(f"gc_{phase}_seconds_sum") == pytest.approx(times["total"] / 1e3)
    pauses = [row["GC_PAUSE_TIME"]
              for row in tidemark.json("export", result.session, "--format", "raw-json")]
    for bound, in metrics.by("gc_pause_seconds_bucket", "le"):
        assert metrics.total("gc_pause_seconds_bucket", le=bound) == sum(
            pause <= float(bound) for pause in pauses)

    groups = tidemark.json("requests", result.session, "--json")["groups"]
    assert metrics.by("request_duration_seconds_count", "kind", "label") == {
        (group["kind"], group["label"]): group["count"] for group in groups} == {
        ("web", "ShopController#show"): 20, ("web", "ShopController#list"): 1,
        ("web", "ShopController#health"): 3, ("job", "Mail"): 20, ("collector", "Object#task"): 3}
    assert metrics.by("request_duration_seconds_sum", "label") == pytest.approx(
        {(group["label"],): group["latency_ms"]["total"] / 1e3 for group in groups}, abs=1e-6)
    buckets = metrics.by("request_duration_seconds_bucket", "label", "le")
    assert (buckets["ShopController#list", "1"], buckets["ShopController#list", "120"]) == (0, 1)
    assert metrics.total("requests_left_out_total") == 1

    states = {state: seconds for (state,), seconds
              in metrics.by("thread_state_seconds_total", "state").items()}
    wait, title, unknown = (("waiting", "Waiting", {"gvl", "blocked"}) if ruby.version < (3, 2) else
                            ("blocked", "Blocked", {"waiting"}))
    in_session = state_seconds(tidemark, result.session)
    assert not unknown & states.keys()
    assert states[wait] == pytest.approx(in_session[title], rel=1e-3)
    assert states["running"] == pytest.approx(in_session["Running"], rel=1e-2)
    assert states[wait] > 2 and sum(states.values()) > 1.5 * lasted

    assert metrics.total("allocated_objects_total") == sum(
        process["allocations"] for process in summary["processes"]) > 100_000
    assert 0 < metrics.total("cpu_seconds_total") < time.time() - began
    assert began < metrics.total("last_recorded_timestamp_seconds") < time.time()
    assert metrics.total("recording") == 0
    assert metrics.total("resident_bytes") is metrics.total("processes") is None


def test_labels_stay_text_and_are_capped(tidemark, any_ruby):
    path = tidemark.folder / os.fsdecode(b'a"b\\c\n\xff.prom')
    program = STAND_INS + r"""
      class Odd; end
      ["q\"} 1\n# x\\n\r", "日本", "\xFF".b, "\xFE".b].each do |name|
        Odd.define_method(name) { nil }
        Odd.new.send(name)
      end
      250.times { |number| job("Job#{number}") {} }
      job("Job0") {}
    """
    tidemark.record([any_ruby, tidemark.write(program)], "--metrics", path, "--collect", "Odd#*",
                    "--initial", "on", "--no-gc-data", env=speaking("de"))
    metrics = Metrics(path)
    metrics.check()
    assert {labels["program"] for _, labels, _ in metrics.series} == {'a"b\\c\n\ufffd'}
    counts = metrics.by("request_duration_seconds_count", "label")
    assert counts['Odd#q"} 1\n# x\\n\r', ] == counts["Odd#日本", ] == 1
    assert counts["Odd#\ufffd", ] == counts["Job0", ] == 2
    assert (len(counts), counts["(other labels)", ], sum(counts.values())) == (201, 53, 255)
    assert metrics.total("gcs_total") is None


def test_prometheus_scrapes_two_servers(tidemark, any_ruby):
    folder = tidemark.folder / "textfiles"
    folder.mkdir()
    with (scrape(folder, tidemark.folder) as prometheus,
          obedient(tidemark, any_ruby, "--metrics", folder / "web.prom") as web,
          obedient(tidemark, any_ruby, "--metrics", folder / "jobs.prom") as jobs):
        counts = {"web": web.do("7.times { web('show') { GC.start } }") - web.first_count,
                  "jobs": jobs.do("$kept = 'x' * (64 << 20); 4.times { job('Mail') { GC.start } }")
                  - jobs.first_count}
        gcs = "sum by (program) (tidemark_gcs_total)"
        wait_until(lambda: prometheus.query(gcs) == counts)
        wait_until(lambda: prometheus.query("tidemark_resident_bytes").get("jobs", 0) > 64 << 20)
        assert prometheus.query("tidemark_resident_bytes < 128 * 2^20").keys() == counts.keys()
        assert prometheus.query("tidemark_processes * tidemark_recording") == {"web": 1, "jobs": 1}
        assert prometheus.query("node_textfile_scrape_error") == {"": 0}
        Metrics(folder / "web.prom").check()

        for example in EXAMPLES:
            wait_until(lambda: prometheus.query(example))
    assert counts == {"web": 7, "jobs": 4}
    assert [tidemark.summary(cli.session)["gc"]["count"] for cli in (web, jobs)] == [7, 4]


def test_counters_go_on_over_sessions_and_gauges_do_not(tidemark, any_ruby):
    user, path = User.of(tidemark), tidemark.folder / "web.prom"
    make = "Array.new(100_000) { Object.new }; work"
    with user.serve("--standby", "--metrics", path, ruby=any_ruby) as served:
        assert Metrics(path).series == [("recording", {"program": "web"}, 0)]
        for number in (1, 2):
            served.ask(make)
            user.run("control", served.pid, "start")
            served.ask(make)
            during = await_total(path, "gcs_total", 3 * number)
            assert during.total("recording") == during.total("processes") == 1
            user.run("control", served.pid, "stop")
            after = Metrics(path)
            assert after.total("recording") == 0
            assert after.total("processes") is after.total("heap_bytes") is None
            assert after.total("gc_pause_seconds_count") == 3 * number
            assert after.total("allocated_objects_total") == pytest.approx(1e5 * number, rel=0.1)
        served.end()


def test_counts_outlast_what_keep_drops(tidemark, any_ruby):
    path = tidemark.folder / "web.prom"
    program = """
      def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
      GC.disable
      began, booted = Time.now.to_f, cpu
      30.times { GC.start; 200_000.times {}; sleep 0.09 }
      puts began, cpu - booted
    """
    result = tidemark.record([any_ruby, "-e", program], "--keep", "1", "--metrics", path)
    began, cpu = map(float, result.stdout.split())
    metrics = Metrics(path)
    assert metrics.total("gcs_total") == 30 > tidemark.summary(result.session)["gc"]["count"]
    assert metrics.total("cpu_seconds_total") == pytest.approx(cpu, rel=0.5)
    assert Profile(tidemark, result.session).start > began


def test_a_failure_is_told_once_and_recording_goes_on(tidemark, any_ruby):
    folder, log = tidemark.folder / "textfiles", tidemark.folder / "log"
    folder.mkdir()
    path = folder / "web.prom"
    with log.open("w") as errors, obedient(tidemark, any_ruby, "--metrics", path,
                                           stderr=errors) as cli:
        await_total(path, "recording", 1)
        folder.rename(tidemark.folder / "away")
        cli.do("GC.start")
        wait_until(lambda: "out of date" in log.read_text())
        folder.mkdir()
        await_total(path, "gcs_total", 1)
        folder.rename(tidemark.folder / "away again")
    assert log.read_text().count(f"Cannot write “{path}”: No such file") == 1
    assert tidemark.summary(cli.session)["gc"]["count"] == 1


def test_paths_that_cannot_be_are_refused_before_the_program_starts(tidemark, any_ruby):
    source = "File.write('ran', '')"
    program = tidemark.write(source)
    (tidemark.folder / "here").symlink_to(".")
    os.mkfifo(tidemark.folder / "pipe")
    for path, message in {"missing/a.prom": "No such file", "home": "ordinary file",
                          "pipe": "ordinary file", "-": "ordinary file", "new/": "ordinary file",
                          "here/out": "session’s name", "out-2.tidemark": "session’s name",
                          f"here/{program.name}": "which the command uses"}.items():
        assert message in tidemark.run("record", "-o", "out", f"--metrics={path}", "--", any_ruby,
                                       program, status=2).stderr
    assert set(os.listdir(tidemark.folder)) == {"home", "here", "pipe", program.name}
    assert "something else" in tidemark.run("record", "--metrics", program, "--", any_ruby, "-e", 1,
                                            status=2).stderr
    assert program.read_text() == source

    for _ in range(2):
        tidemark.record([any_ruby, program, "own.prom"], "--metrics", "own.prom")
