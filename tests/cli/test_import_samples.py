"""Every file in fixtures/gc gives its known answers."""

import json
import subprocess

import pytest

from support.locales import speaking
from support.places import FIXTURES

FOLDER = FIXTURES / "gc"
SAMPLES = sorted(path for path in FOLDER.iterdir()
                 if path.with_suffix(".expected.json").exists())
TIMES = {
    "gc_time_ms_total": ("cpu_ms", "total"),
    "gc_time_ms_max": ("cpu_ms", "max"),
    "wall_ms_total": ("wall_ms", "total"),
    "mark_ms_total": ("mark_ms", "total"),
    "sweep_ms_total": ("sweep_ms", "total"),
}


@pytest.fixture(scope="module", params=["C", "German"])
def locale(request):
    return {} if request.param == "C" else speaking("de")


def test_the_locale_takes_effect(tidemark, locale):
    text = tidemark.run("summary", FOLDER / "r31-json-generate.json", env=locale).stdout
    assert ("28,6" if locale else "28.6") in text


def test_no_sample_is_missing():
    assert len(SAMPLES) == 43


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_sample(tidemark, locale, sample):
    wanted = json.loads(sample.with_suffix(".expected.json").read_text())
    summary = tidemark.summary(sample, env=locale)
    gc = summary["gc"]
    found = {key: gc[name] and gc[name][part] for key, (name, part) in TIMES.items()}
    found.update(count=gc["count"], major_count=gc["major_count"])
    assert found == pytest.approx(wanted, abs=0.001)
    assert summary["complete"] == ("ellipsis" not in sample.name)
    if wanted["count"] == 0:
        assert "GC::Profiler.enable" in summary["snippet"]


@pytest.mark.parametrize("name, recognised_as, warning", [
    ("r31-json-generate.json", "JSON", "Wall, mark and sweep times are unavailable"),
    ("r31-pp.txt", "as Ruby prints it", "1 GC was unfinished"),
    ("r27-yaml.yml", "YAML", "tidemark-cli record"),
    ("r32-json-forked-child.json", "JSON", "shown as 2 processes"),
    ("r34-reports-cumulative.log", "report", "38 repeated records"),
    ("r34-json-null-after-disable.json", "No GC records", "nil while the profiler is disabled"),
    ("wild-gc-stat-only.md", "No GC records", "GC.stat"),
    ("wild-heroku-prefix.log", "report", "2 lines of other text"),
    ("wild-raw-data-ellipsis.txt", "as Ruby prints it", "elided by “...” on line 27"),
    ("constructed-master-pp-ring-wrapped.txt", "as Ruby prints it", "5210 records are missing"),
    ("constructed-master-polled-overlap-gap.jsonl", "JSON", "11 records are missing"),
    ("constructed-27-more-detail-report.txt", "report", "Mark and sweep are CPU time"),
    ("jruby93-result.txt", "JRuby", "elapsed time"),
])
def test_the_user_is_told(tidemark, name, recognised_as, warning):
    summary = tidemark.summary(FOLDER / name)
    assert recognised_as in summary["recognised_as"]
    assert warning in " ".join(summary["warnings"])


def test_the_snippet_captures_records(tidemark, ruby):
    snippet = tidemark.summary("-", input="null")["snippet"]
    subprocess.run([ruby, "-e", snippet + "3.times { GC.start }"], cwd=tidemark.folder, check=True)
    [saved] = tidemark.folder.glob("gc-*.json")
    assert tidemark.summary(saved)["gc"]["major_count"] >= 3
