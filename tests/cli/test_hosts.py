"""Sessions from several hosts, opened as one."""

import csv
import gzip
import io
import re
import subprocess

import pytest

from support import chunks
from support.made_hosts import write_host
from support.made_session import RUNNING, STARTED_AT, MadeSession
from support.places import CLI, FIXTURES

SERVER = """
KEPT = []
at_exit { KEPT << "x" * 500_000 } # after any snapshot but the last, however slow the machine
class Job
  def run(n) = (n * 300).times { KEPT << "x" * 100 }
  def tidy = GC.start
end
work = lambda do |n|
  File.write("clock#{n}", Time.now.to_f.to_s)
  Job.new.tidy
  n.times { Job.new.run(n); sleep 0.005 }
end
n = Integer(ARGV[0])
Process.wait(fork { work.(n + 1) })
work.(n)
"""


def record_on(tidemark, host, command, *flags):
    session = tidemark.folder / f"from-{host}.tidemark"
    subprocess.run(["unshare", "--map-root-user", "--uts", "sh", "-c",
                    'hostname "$0" && exec "$@"', host,
                    CLI, "record", "-o", session, *flags, "--", *command],
                   cwd=tidemark.folder, env=tidemark.env, check=True, capture_output=True)
    return session


def roughly(value):
    """Times that were shifted differ in their last digits."""
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, float):
        return pytest.approx(value, rel=1e-4, abs=1e-5)
    return [roughly(item) for item in value] if isinstance(value, list) else value


def varint(number):
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def folded(tidemark, *arguments):
    return sorted(tidemark.run("export", *arguments, "-f", "folded").stdout.splitlines())


def test_real_recordings_keep_their_own_figures(tidemark, any_ruby):
    program = tidemark.write(SERVER)
    sizes = {"web10": 8, "web2": 4}
    files = {host: record_on(tidemark, host, [any_ruby, "--disable-gems", program, str(size)],
                             "--heap", "--allocations", "--collect", "Job#run")
             for host, size in sizes.items()}
    merged = tidemark.json("summary", *files.values(), "--json")
    assert [host["name"] for host in merged["hosts"]] == ["web2", "web10"]
    assert merged["complete"]
    assert merged["collectors"][0]["calls"] == sum(2 * size + 1 for size in sizes.values())
    gcs = list(csv.DictReader(io.StringIO(
        tidemark.run("export", *files.values(), "-f", "raw-csv").stdout)))

    for host in merged["hosts"]:
        name, file = host["name"], files[host["name"]]
        own = tidemark.summary(file)
        assert "hosts" not in own
        assert host["gc_count"] == own["gc"]["count"]
        assert host["pause_ms"] == own["gc"]["pause_ms"]
        assert host["request_count"] == 2 * sizes[name] + 1
        assert host["run_share"] == pytest.approx(
            tidemark.json("stats", file, "--json")["statistics"]["all"]["run_share"], abs=2e-6)
        assert [process for process in merged["processes"] if process["host"] == name] == [
            {**process, "host": name} for process in own["processes"]]

        # Each process noted the time of day, and then started a GC.
        for process, size in zip(own["processes"], (sizes[name], sizes[name] + 1)):
            start, = [float(gc["GC_INVOKE_WALL_TIME"]) for gc in gcs if gc["TIDEMARK_HOST"] == name
                      and gc["TIDEMARK_PID"] == str(process["pid"]) and gc["gc_by"] == "method"]
            moment = merged["started_at_unix_us"] / 1e6 + start
            noted = float((tidemark.folder / f"clock{size}").read_text())
            assert noted - 0.05 < moment
            assert moment < merged["started_at_unix_us"] / 1e6 + host["end_s"] < noted + 60

        pid = own["processes"][0]["pid"]
        chosen, alone = [*files.values(), "--process", f"{name}/{pid}"], [file, "--process", pid]
        for flags in ([], ["--request", "Job#run"]):
            assert folded(tidemark, *chosen, *flags) == folded(tidemark, *alone, *flags)
        group, = tidemark.json("requests", "--json", *chosen)["groups"]
        own_group, = tidemark.json("requests", "--json", *alone)["groups"]
        for key in ("label", "count", "latency_ms", "shares"):
            assert group[key] == roughly(own_group[key])
        assert (tidemark.json("memory", "--json", *chosen)["retainers"]
                == tidemark.json("memory", "--json", *alone)["retainers"] != [])

    def count_alive(*paths):
        table = tidemark.json("memory", *paths, "--json", "--by", "class", "--measure", "alive")
        return sum(row["objects"] for row in table["objects"]["rows"])

    assert count_alive(*files.values()) == pytest.approx(sum(map(count_alive, files.values())),
                                                         abs=10)


@pytest.fixture
def hosts(tidemark):
    """The same pid on each. The last ran three hours after the others, and pauses longest."""
    return [write_host(tidemark.folder / "a.tidemark", "web1", 0, pause=0.01),
            write_host(tidemark.folder / "b.tidemark", "web2", 2.5, pause=0.02),
            write_host(tidemark.folder / "c.tidemark", "web3", 10_800, pause=0.05)]


def test_hours_between_hosts_dilute_nothing(tidemark, hosts):
    summary = tidemark.json("summary", *reversed(hosts), "--json")
    assert summary["started_at_unix_us"] == STARTED_AT
    assert [(host["name"], host["start_s"], host["gc_count"], host["run_share"],
             host["request_count"]) for host in summary["hosts"]] == [
        ("web1", 0, 10, 0.01, 10), ("web2", 2.5, 10, 0.02, 10), ("web3", 10_800, 10, 0.05, 10)]
    assert any("never all recorded at once" in warning for warning in summary["warnings"])
    assert tidemark.json("summary", *hosts, "--json", "--from", 5, "--to", 20)["gc"]["count"] == 12
    text = tidemark.run("summary", *hosts, env={"TZ": "UTC"}).stdout
    assert re.search(r"web3 .* 5(\.0)?% +50(\.0+)? ms", text) and "web3/4242" in text
    assert "Times count from 2023-11-14 22:13:20" in text

    stats = tidemark.json("stats", *hosts, "--json")["statistics"]
    assert stats["run_time_ms"] == pytest.approx(30_000)
    assert stats["all"]["run_share"] == pytest.approx(0.08 / 3, abs=1e-6)
    assert [process["host"] for process in stats["processes"]] == ["web3", "web2", "web1"]
    group, = tidemark.json("requests", *hosts, "--json")["groups"]
    assert group["count"] == 30
    assert group["shares"]["gc"] == pytest.approx(0.8 / (0.8 + 30 * 0.2), abs=1e-4)
    assert "web3/4242" in tidemark.run("stats", *hosts).stdout

    report = tidemark.json("report", *hosts, "-f", "json")
    assert [thread["host"] for thread in report["thread_profiles"]] == ["web1", "web2", "web3"]
    assert "App#call;View#render 6000000\n" in tidemark.run("export", *hosts, "-f", "folded").stdout
    assert len({thread["pid"] for thread
                in tidemark.json("export", *hosts, "-f", "firefox")["threads"]}) == 3
    assert len({event["pid"] for event
                in tidemark.json("export", *hosts, "-f", "chrome")["traceEvents"]}) == 3
    profile = gzip.decompress(tidemark.run("export", *hosts, "-f", "pprof", text=False).stdout)
    assert b"host" in profile and b"web3" in profile
    assert b"\x50" + varint(22_500_000_000) in profile  # duration_nanos
    assert "web1/4242, web2/4242" in tidemark.run("report", *hosts, "--process", 4242,
                                                  status=2).stderr
    assert "replace" in tidemark.run("export", *hosts, "-f", "folded", "-o", hosts[1],
                                     status=2).stderr


def test_charts_have_a_lane_for_each_host_and_the_time_of_day(tidemark, hosts):
    many = [write_host(tidemark.folder / f"{n}.tidemark", f"app{n}", n / 10) for n in range(50)]
    for files, words in ((hosts, ["web1", "web2", "web3", "23:00", "2023-11-15"]),
                         (many, ["app0", "app49", "22:13:25"])):
        tidemark.run("chart", *files, "-o", "chart.pdf", env={"TZ": "UTC"})
        text = subprocess.run(["pdftotext", tidemark.folder / "chart.pdf", "-"], check=True,
                              capture_output=True, text=True).stdout
        assert [word for word in ["Hosts", "Time of day", *words] if word not in text] == []


def test_files_tell_apart_hosts_without_a_name_of_their_own(tidemark):
    for folder in "xy":
        (tidemark.folder / folder).mkdir()
    files = {"old.tidemark": None, "a.tidemark": "box", "b.tidemark": "box", "c.tidemark": "db\x1b",
             "x/run.tidemark": None, "y/run.tidemark": None}
    for number, (file, host) in enumerate(files.items()):
        write_host(tidemark.folder / file, host, number)
    assert {host["file"]: host["name"]
            for host in tidemark.json("summary", *files, "--json")["hosts"]} == dict(
        zip(files, ["old", "box:a", "box:b", "db\\e", "x/run", "y/run"]))


def test_nothing_counts_twice(tidemark, hosts):
    copy = tidemark.folder / "copy.tidemark"
    copy.write_bytes(hosts[0].read_bytes())
    for files, count in (([hosts[0], hosts[0]], 10), ([hosts[0], hosts[1], copy], 20)):
        summary = tidemark.json("summary", *files, "--json")
        assert summary["gc"]["count"] == count
        assert "is left out" in summary["warnings"][0]

    whole = FIXTURES.parent / "fuzz/sessions/chunks.tidemark"
    pieces = chunks.split(whole.read_bytes())
    total = tidemark.summary(whole)["gc"]["count"]
    assert len(pieces) >= 3

    def count_gcs(*cuts):
        for first, end in cuts:
            (tidemark.folder / f"{first}-{end}").write_bytes(b"".join(pieces[first:end]))
        return tidemark.json("summary", *(f"{a}-{b}" for a, b in cuts), "--json")["gc"]["count"]

    assert count_gcs((0, 1), (1, None)) == total
    assert count_gcs((1, 2), (0, None)) == total
    assert count_gcs((1, None), (0, 2)) == total
    assert folded(tidemark, "1-None", "0-2") == folded(tidemark, whole) != []
    (tidemark.folder / "zipped").write_bytes(gzip.compress(b"".join(pieces[1:])))
    assert "overlaps" in tidemark.run("summary", "0-2", "zipped", status=2).stderr


def test_what_only_some_have_is_left_out_or_refused(tidemark, hosts):
    def other(**settings):
        made = MadeSession(host="odd", started=1, **settings)
        thread = made.thread()
        made.allocation(made.stack(thread, "App#call"), 0.5)
        made.object(made.stack(thread, "App#call"), "String", 0.5)
        made.request(thread, "GET /", 0, {RUNNING: 2})
        return made.write(tidemark.folder / "odd.tidemark")

    def warnings(file):
        return " ".join(tidemark.json("summary", hosts[0], file, "--json")["warnings"])

    assert "Methods are left out" in warnings(other(mode="trace"))
    assert "no method data" in tidemark.run("report", hosts[0], "odd.tidemark", status=2).stderr
    assert "allocations are left out, because they were not recorded on web1" in warnings(
        other(allocations=True))
    methods = tidemark.json("report", hosts[0], "odd.tidemark", "-f", "json")
    assert {method["total_allocations"] for thread in methods["thread_profiles"]
            for method in thread["methods"]} == {None}
    assert "Sampled objects are left out" in warnings(other(heap=True))
    said = warnings(other(collectors=["Never#called"]))
    assert "odd: " in said
    assert "odd, different collectors or a different initial state were used on web1." in said

    cut = tidemark.folder / "cut.tidemark"
    cut.write_bytes(hosts[1].read_bytes()[:-5])
    summary = tidemark.json("summary", hosts[0], cut, "--json")
    assert [summary["complete"], *(host["complete"] for host in summary["hosts"])] == [
        False, True, False]
    assert summary["warnings"][0].startswith("web2: The file is cut short")

    no_gcs = tidemark.record(["ruby", "--disable-gems", "-e", "1"], "--no-gc-data").session
    assert "with and without GC data" in tidemark.run("summary", hosts[0], no_gcs, status=2).stderr
    imported = FIXTURES / "gc/r31-json-generate.json"
    assert "can be opened together" in tidemark.run("stats", hosts[0], imported, status=2).stderr
