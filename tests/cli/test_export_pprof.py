"""What profile stores read from a pprof file: its types, its period and its time."""

import calendar
import re
import time

import pytest

from support.profiles import need, output_of

PROGRAM = """
def clock(id) = Process.clock_gettime(id)
def cpu = clock(Process::CLOCK_THREAD_CPUTIME_ID)
def spin(began = cpu) = (20_000.times {} while cpu - began < 0.5; cpu - began)
def nap(began = Time.now) = (sleep 0.3; Time.now - began)
def keep = Array.new(100_000) { "k" * 200 }
def drop = 100_000.times { "d" * 200 }
require "objspace"
began = Time.now.to_f
spun, napped = spin, nap
$kept = keep
drop
GC.start
puts began, spun, napped, $kept.sum { ObjectSpace.memsize_of(_1) }, Time.now.to_f
"""


class Profile:
    def __init__(self, tidemark, session, *flags):
        self.path = tidemark.folder / f"{len(list(tidemark.folder.iterdir()))}.pb.gz"
        tidemark.run("export", session, "--format", "pprof", "-o", self.path, *flags)
        self.raw = self.ask("-raw")
        self.types = re.search(r"^Samples:\n(.*)", self.raw, re.M)[1].split()

    def ask(self, *flags):
        return output_of("env", "TZ=UTC", need("go"), "tool", "pprof", *flags, self.path)

    def field(self, name):
        found = re.search(rf"^{name}: (.*)", self.raw, re.M)
        return found and found[1]

    @property
    def start(self):
        whole, fraction = re.match(r"([^.+]+\d)(\.\d+)? ", self.field("Time")).groups("0")
        return calendar.timegm(time.strptime(whole, "%Y-%m-%d %H:%M:%S")) + float(fraction)

    def top(self, *flags):
        """The duration in seconds, and each function's total."""
        text = self.ask("-top", "-nodefraction=0", *flags)
        number, unit = re.search(r"Duration: ([\d.]+)(m?)s", text).groups()
        rows = re.findall(r"^ *\d\S* +\S+% +\S+% +(\d+)\S* +\S+% +(.+)$", text, re.M)
        return float(number) / (1e3 if unit else 1), {name: int(total) for total, name in rows}


def test_types_and_times_are_the_programs_own(tidemark, any_ruby):
    launched = time.time()
    result = tidemark.record([any_ruby, tidemark.write(PROGRAM)], "--allocations", "--heap")
    finished = time.time()
    began, spun, napped, kept_bytes, ended = map(float, result.stdout.split())
    whole = Profile(tidemark, result.session)
    assert whole.types == ["alloc_objects/count", "time/nanoseconds[dflt]", "wall/nanoseconds",
                           "cpu/nanoseconds", "alloc_space/bytes", "inuse_space/bytes"]
    assert (whole.field("PeriodType"), whole.field("Period")) == ("wall nanoseconds", "1000000")

    duration, wall = whole.top("-unit=ns")
    assert launched < whole.start < began
    assert ended - 0.01 < whole.start + duration < finished + 0.01
    assert wall["Object#nap"] / 1e9 == pytest.approx(napped, rel=0.15)
    assert whole.top("-unit=ns", "-sample_index=wall")[1] == wall
    _, cpu = whole.top("-unit=ns", "-sample_index=cpu")
    assert cpu["Object#spin"] / 1e9 == pytest.approx(spun, rel=0.35)
    assert cpu.get("Object#nap", 0) / 1e9 < 0.05

    _, made = whole.top("-unit=B", "-sample_index=alloc_space")
    _, alive = whole.top("-unit=B", "-sample_index=inuse_space")
    assert alive["Object#keep"] == pytest.approx(kept_bytes, rel=0.35)
    assert made["Object#drop"] > kept_bytes / 2 > 10 * alive.get("Object#drop", 0)

    early, late = (Profile(tidemark, result.session, "--from", start, "--to", start + 0.2,
                           "--state", "waiting") for start in (duration / 2, duration / 2 + 0.1))
    assert late.start - early.start == pytest.approx(0.1, abs=1e-5) and early.start > whole.start
    assert early.field("Duration").startswith("200")
    assert early.types[-1] == "wall/nanoseconds"


def test_an_import_gets_no_clock_that_it_lacks(tidemark):
    (tidemark.folder / "stacks.folded").write_text("main;work 3\nmain;rest 1\n")
    profile = Profile(tidemark, "stacks.folded")
    assert profile.types == ["samples/count[dflt]"]
    assert profile.field("Time") is profile.field("Duration") is None
