import collections
import json
import shutil
import struct
import subprocess
from xml.etree import ElementTree

import pytest

from support.places import FIXTURES

MASTER = FIXTURES / "gc/constructed-master-json.json"
CPU_ONLY = FIXTURES / "gc/r31-json-generate.json"
MARK, SWEEP = b"\x00\x72\xb2", b"\xe6\x9f\x00"


def chart(tidemark, file, *flags, name="chart.png", **options):
    tidemark.run("chart", file, "-o", name, *flags, **options)
    return tidemark.folder / name


def colours(image):
    if not shutil.which("convert"):
        pytest.skip("ImageMagick is not installed")
    raw = subprocess.check_output(["convert", image, "-depth", "8", "rgb:-"])
    return collections.Counter(raw[i:i + 3] for i in range(0, len(raw), 3))


def words(tidemark, file, *flags):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    pdf = chart(tidemark, file, *flags, name="chart.pdf")
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())


def test_formats_follow_the_name(tidemark):
    png = chart(tidemark, MASTER, "--width", 800, "--height", 400, name="a.PNG").read_bytes()
    assert png[1:4] == b"PNG" and struct.unpack(">II", png[16:24]) == (800, 400)
    assert ElementTree.parse(chart(tidemark, MASTER, name="a.svg")).getroot().tag.endswith("svg")
    assert chart(tidemark, MASTER, name="a.pdf").read_bytes().startswith(b"%PDF")


def test_standard_input_and_output(tidemark):
    piped = tidemark.run("chart", "-", "-o", "-", "--format", "png", input=MASTER.read_bytes(),
                         text=False)
    assert piped.stdout == chart(tidemark, MASTER).read_bytes()


def test_series_and_colours(tidemark):
    usual = colours(chart(tidemark, MASTER))
    assert usual[MARK] > 1000 and usual[SWEEP] > 1000
    sweep = colours(chart(tidemark, MASTER, "--series", "sweep"))
    assert sweep[MARK] == 0 and sweep[SWEEP] > usual[SWEEP]
    assert colours(chart(tidemark, MASTER, "--dark")).most_common(1)[0][0] == b"\x1e\x1e\x1e"


def test_range_and_figures(tidemark):
    records = [r for r in json.loads(MASTER.read_text()) if 1 <= r["GC_INVOKE_WALL_TIME"] <= 3]
    longest = max(record["GC_PAUSE_TIME"] for record in records)
    text = words(tidemark, MASTER, "--from", 1, "--to", 3)
    assert f"{len(records)} GCs" in text
    assert f"Longest in view: {longest * 1000:.1f} ms" in text
    assert "Wall-clock time" in text


def test_axes(tidemark):
    text = words(tidemark, MASTER, "--log", "--x-axis", "number", "--title", "<b>a & b</b>")
    assert all(part in text for part in ("GC number", "1 ms", "10 ms", "100 ms", "<b>a & b</b>"))


def test_lanes_give_each_time_a_track(tidemark):
    records = json.loads(MASTER.read_text())
    text = words(tidemark, MASTER, "--layout", "lanes")
    for title, key in [("Wall", "GC_WALL_TIME"), ("Mark", "GC_MARK_WALL_TIME"),
                       ("Sweep", "GC_SWEEP_WALL_TIME")]:
        longest, number = max((record[key], n) for n, record in enumerate(records, 1))
        assert f"{title} per GC" in text
        assert f"Longest in view: {longest * 1000:#.3g} ms (GC {number})" in text
    stacked = chart(tidemark, MASTER, "--layout", "stacked").read_bytes()
    assert stacked == chart(tidemark, MASTER).read_bytes()


@pytest.mark.parametrize("layout", ["stacked", "lanes"])
def test_a_wall_below_its_mark_is_explained_where_it_is_in_view(tidemark, layout):
    assert "incremental marking" in words(tidemark, MASTER, "--layout", layout, "--from", 4.5)
    assert "incremental marking" not in words(tidemark, MASTER, "--layout", layout, "--to", 0.5)


def test_lost_records_are_shaded(tidemark):
    gap = FIXTURES / "gc/constructed-master-polled-overlap-gap.jsonl"
    assert "Not Recorded" in words(tidemark, gap)
    assert "Not Recorded" not in words(tidemark, MASTER)


def test_a_recording_shows_rss(tidemark):
    session = FIXTURES / "sessions/version-2.tidemark"
    assert "Process memory (RSS) without mapped files" in words(tidemark, session)
    assert "Peak of the whole run" in words(tidemark, session)


def test_cpu_only_says_why(tidemark):
    text = words(tidemark, CPU_ONLY)
    assert "Process CPU time" in text and "tidemark-cli record" in text
    assert "Sweep" not in text


def test_every_sample_draws(tidemark):
    for answers in sorted((FIXTURES / "gc").glob("*.expected.json")):
        stem = answers.name.removesuffix(".expected.json")
        sample = next(path for path in answers.parent.glob(f"{stem}.*") if path != answers)
        drawable = tidemark.summary(sample)["has_gc_data"]
        for layout in ("stacked", "lanes"):
            image = chart(tidemark, sample, "--layout", layout, name=f"{stem}-{layout}.svg",
                          status=0 if drawable else 2)
            assert image.exists() == drawable


@pytest.mark.parametrize("flags, cause", [
    ([], "-o"),
    (["-o", "old.jpg"], ".png"),
    (["-o", "old.png", "--width", "10"], "--width"),
    (["-o", "old.png", "--series", "mrak"], "heap-used"),
    (["-o", "old.png", "--series", "mark"], "no data"),
    (["-o", "old.png", "--x-axis", "y"], "number"),
    (["-o", "old.png", "--layout", "lane"], "stacked"),
    (["-o", "old.png", "--process", "7"], "7"),
    (["-o", "missing/new.png"], "missing"),
])
def test_bad_usage_names_the_cause_and_keeps_the_old_file(tidemark, flags, cause):
    old = tidemark.folder / "old.png"
    old.write_text("kept")
    assert cause in tidemark.run("chart", CPU_ONLY, *flags, status=2).stderr.splitlines()[-1]
    assert old.read_text() == "kept"
