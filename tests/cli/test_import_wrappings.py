"""Fresh data from real Rubies, in each serialisation and each wrapping, gives its own figures."""

import gzip
import json
import random
import subprocess

import pytest

from support.places import TESTS, rubies
from support.wrappings import ENCODINGS, LAYERS, OTHER_LINES

WRAPPINGS = {name: wrap for layer in LAYERS for name, wrap in layer.items()}


class Dump:
    """One moment's data in every form."""

    def __init__(self, folder):
        self.records = json.loads((folder / "truth.json").read_text())
        files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
        del files["truth.json"]
        self.forms = files
        self.texts = {name: data.decode() for name, data in files.items() if "marshal" not in name}


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    """By Ruby, then by stage."""
    found = {}
    for seed, ruby in enumerate(rubies()):
        folder = tmp_path_factory.mktemp(ruby.label)
        subprocess.run([ruby, TESTS / "support/save_gc_data.rb", folder, str(seed)], check=True)
        found[ruby] = {stage.name: Dump(stage) for stage in folder.iterdir()}
    return found


def summarise(tidemark, data):
    result = tidemark.run("summary", "-", "--json", input=data, text=False, status=None)
    return json.loads(result.stdout) if result.returncode == 0 else None


def expected(records, form):
    majors = sum(record["GC_FLAGS"]["major_by"] is not None for record in records)
    total = pytest.approx(sum(record["GC_TIME"] for record in records) * 1000, abs=1e-5)
    return len(records), None if form == "report" else majors, total, True


def figures(summary):
    if not summary or not summary["gc"]["cpu_ms"]:
        return None
    gc = summary["gc"]
    return gc["count"], gc["major_count"], gc["cpu_ms"]["total"], summary["complete"]


def misread(tidemark, cases):
    """Each case is a name, an input and its figures. Keeps the inputs that give others."""
    wrong = {}
    for name, data, wanted in cases:
        found = figures(summarise(tidemark, data))
        if found != wanted:
            wrong[name] = (found, wanted)
            (tidemark.folder / name).write_bytes(data)
    return wrong


def test_every_form_from_every_ruby(tidemark, dumps, ruby):
    dump = dumps[ruby]["whole"]
    assert not misread(
        tidemark, ((form, data, expected(dump.records, form)) for form, data in dump.forms.items())
    )


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_every_form_in_every_wrapping(tidemark, dumps, wrapping):
    generator = random.Random(wrapping)

    def cases():
        for form in dumps[rubies()[0]]["whole"].texts:
            dump = dumps[generator.choice(rubies())]["whole"]
            text = WRAPPINGS[wrapping](dump.texts[form], generator)
            yield form, text.encode(), expected(dump.records, form)

    assert not misread(tidemark, cases())


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_form_in_every_encoding(tidemark, dumps, encoding):
    dump = dumps[rubies()[-1]]["whole"]
    assert not misread(tidemark, (
        (form, ENCODINGS[encoding](text), expected(dump.records, form))
        for form, text in dump.texts.items()
    ))


def test_gzipped_marshal(tidemark, dumps, ruby):
    dump = dumps[ruby]["whole"]
    summary = summarise(tidemark, gzip.compress(dump.forms["marshal"]))
    assert figures(summary) == expected(dump.records, "marshal")


def test_wrappings_on_top_of_each_other(tidemark, dumps):
    generator = random.Random(1)

    def cases():
        for _ in range(400):
            dump = dumps[generator.choice(rubies())]["whole"]
            form, text = generator.choice(list(dump.texts.items()))
            names = [generator.choice(list(layer)) for layer in LAYERS if generator.random() < 0.7]
            for name in names:
                text = WRAPPINGS[name](text, generator)
            encoding = generator.choice(list(ENCODINGS))
            yield ("+".join([form, *names, encoding]), ENCODINGS[encoding](text),
                   expected(dump.records, form))

    assert not misread(tidemark, cases())


def test_an_unended_line_of_other_text_is_no_cut_record(tidemark, dumps):
    dump = dumps[rubies()[-1]]["whole"]
    assert not misread(tidemark, (
        (f"{form}-{number}", (text + line).encode(), expected(dump.records, form))
        for form, text in dump.texts.items()
        for number, line in enumerate(OTHER_LINES)
    ))


def test_cumulative_dumps_count_once_and_cleared_ones_add_up(tidemark, dumps, ruby):
    early, whole, cleared = (dumps[ruby][stage] for stage in ("early", "whole", "cleared"))
    assert not misread(tidemark, (
        (form, early.forms[form] + whole.forms[form] + cleared.forms[form],
         expected(whole.records + cleared.records, form))
        for form in whole.forms
    ))


def test_one_run_in_two_forms_counts_once(tidemark, dumps, ruby):
    early, whole = dumps[ruby]["early"].forms, dumps[ruby]["whole"].forms
    wanted = expected(dumps[ruby]["whole"].records, "json")

    def cases():
        for form in ("json", "pp", "yaml", "csv"):
            yield f"report-{form}", early["report"] + whole[form], wanted
            yield f"{form}-report", whole[form] + whole["report"], wanted
            yield f"{form}-older", whole[form] + early["puts"], wanted

    assert not misread(tidemark, cases())


def test_workers_add_up(tidemark, dumps):
    first, second = dumps[rubies()[0]]["cleared"], dumps[rubies()[-1]]["whole"]
    assert not misread(tidemark, (
        (form, first.forms[form] + second.forms[form],
         expected(first.records + second.records, form))
        for form in first.forms
    ))


@pytest.mark.parametrize(
    "form", ["json", "json-pretty", "json-lines", "p", "pp", "yaml", "csv", "csv-flat", "marshal",
             "report"]
)
def test_a_cut_anywhere_keeps_whole_records_and_says_so(tidemark, dumps, form):
    dump = dumps[rubies()[-1]]["whole"]
    data = dump.forms[form]
    for length in random.Random(form).sample(range(len(data) // 3, len(data) - 3), 40):
        count, majors, total, complete = figures(summarise(tidemark, data[:length]))
        assert (count, majors, total) == expected(dump.records[:count], form)[:3], length
        assert abs(count - len(dump.records) * length / len(data)) < 3, length
        line = data[:length].split(b"\n")[-1]
        mid_record = line.strip(b" -:GCFLAS_") and not data[length:].startswith(b"\n")
        assert not complete or not mid_record, data[:length][-80:]
