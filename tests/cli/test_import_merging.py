"""Which records are one GC, and whose they are, in arrangements made for the purpose."""

import json
import random
import re
import textwrap

import pytest

from support.places import FIXTURES

TITLES = "GC 9 invokes.\nIndex  Invoke Time(sec)  Use Size(byte)  Total Size(byte)  Total Object" \
         "  GC Time(ms)\n"


def records(count, seed=0):
    generator = random.Random(seed)
    return [
        {"GC_TIME": generator.randrange(10**5, 10**7) / 1e9,
         "GC_INVOKE_TIME": 0.1 + number * 0.01 + generator.randrange(10**6) / 1e9,
         "HEAP_USE_SIZE": 40 * generator.randrange(1000, 9000), "HEAP_TOTAL_SIZE": 400_000,
         "HEAP_TOTAL_OBJECTS": 10_000}
        for number in range(count)
    ]


def unfinished(record):
    return {**record, "GC_TIME": record["GC_TIME"] / 2, "HEAP_USE_SIZE": 0, "HEAP_TOTAL_SIZE": 0,
            "HEAP_TOTAL_OBJECTS": 0}


def rows(found):
    return [
        "{:5} {GC_INVOKE_TIME:19.3f} {HEAP_USE_SIZE:20} {HEAP_TOTAL_SIZE:20} "
        "{HEAP_TOTAL_OBJECTS:20} {:30.20f}\n".format(index, record["GC_TIME"] * 1000, **record)
        for index, record in enumerate(found, 1)
    ]


def report(found):
    return TITLES + "".join(rows(found))


def check(tidemark, text, wanted, processes=1, complete=True):
    summary = tidemark.summary("-", input=text)
    total = sum(record["GC_TIME"] for record in wanted) * 1000
    assert summary["gc"]["count"] == len(wanted)
    assert summary["gc"]["cpu_ms"]["total"] == pytest.approx(total, abs=1e-4)
    assert (len(summary["processes"]), summary["complete"]) == (processes, complete)
    return " ".join(summary["warnings"])


@pytest.mark.parametrize("first", [json.dumps, report])
@pytest.mark.parametrize("second", [json.dumps, report])
def test_the_finished_copy_wins_in_either_order(tidemark, first, second):
    whole = records(9)
    early = whole[:4] + [unfinished(whole[4])]
    check(tidemark, first(early) + "\n" + second(whole), whole)
    check(tidemark, first(whole) + "\n" + second(early), whole)


def test_a_new_collection_in_the_same_millisecond_after_clear(tidemark):
    before, after = records(4), records(3, seed=1)
    before[-1] = unfinished(before[-1])
    for number, record in enumerate(after):
        record["GC_INVOKE_TIME"] = before[-1]["GC_INVOKE_TIME"] + number * 0.01
    check(tidemark, report(before) + report(after), before + after)


@pytest.mark.parametrize("form", [json.dumps, report])
def test_alike_records_of_a_coarse_clock_all_count(tidemark, form):
    alike = [{**records(1)[0], "GC_TIME": 0.0, "GC_INVOKE_TIME": 0.36}] * 5
    check(tidemark, form(alike), alike)
    check(tidemark, form(alike[:3]) + "\n" + form(alike), alike)


def test_cumulative_lines_with_round_times(tidemark):
    found = [{**record, "GC_INVOKE_TIME": number // 2 / 10} for number, record in
             enumerate(records(9))]
    found[3] = found[2]
    lines = found[:4] + [unfinished(found[4])] + found
    check(tidemark, "".join(json.dumps(record) + "\n" for record in lines), found)


def test_rows_quoted_again(tidemark):
    found = records(9)
    quoted = "".join(f"> {rows(found)[index]}Why?\n" for index in (2, 6, 0))
    assert "3 repeated" in check(tidemark, report(found) + quoted, found)


def test_rows_left_out_of_a_report(tidemark):
    found = records(9)
    text = TITLES + "".join(rows(found)[:2] + ["...\n"] + rows(found)[6:])
    assert "4 rows are missing" in check(tidemark, text, found[:2] + found[6:], complete=False)


def test_a_report_cut_within_an_index(tidemark):
    check(tidemark, report(records(11)) + "   1", records(11), complete=False)


def test_a_report_without_its_titles(tidemark):
    check(tidemark, "".join(rows(records(5))), records(5))


def test_a_report_tidied_by_hand(tidemark):
    found = [{**record, "GC_TIME": round(record["GC_TIME"], 6)} for record in records(5)]
    cells = [row.split()[:5] + [f"{float(row.split()[5]):.3f}"] for row in rows(found)]
    check(tidemark, TITLES + "".join(f"| {' | '.join(row)} |\n" for row in cells), found)


def test_interleaved_reports_of_two_workers(tidemark):
    one, two = records(8), records(8, seed=1)
    lines = [f"web.{worker}: {row}" for pair in zip(rows(one), rows(two))
             for worker, row in enumerate(pair)]
    summary = tidemark.summary("-", input="".join(lines))
    assert [process["gc_count"] for process in summary["processes"]] == [8, 8]
    assert summary["complete"]


def test_children_share_what_they_inherited(tidemark):
    parent = records(40)[20:]
    children = [records(6, seed) for seed in (1, 2)]
    text = "\n".join(json.dumps(parent + child) for child in children)
    check(tidemark, text, parent + children[0] + children[1], processes=3)


def test_sorted_records_are_not_many_processes(tidemark):
    found = sorted(records(600), key=lambda record: record["GC_TIME"])
    assert "not in time order" in check(tidemark, json.dumps(found), found)


def test_records_without_times_are_never_merged(tidemark):
    found = [{"GC_TIME": 0.002}] * 3
    check(tidemark, json.dumps(found), found)


def test_a_line_cut_by_the_log(tidemark):
    found = records(5)
    lines = [json.dumps(record) for record in found]
    lines[2] = lines[2][:45]
    assert "(line 3)" in check(tidemark, "\n".join(lines), found[:2] + found[3:], complete=False)


@pytest.mark.parametrize("form", [
    json.dumps,
    lambda found: json.dumps(json.dumps(found)),
    lambda found: json.dumps(report(found)),
    lambda found: " ".join(report(found).split()),
], ids=["json", "quoted-json", "quoted-report", "flattened-report"])
def test_one_very_long_line(tidemark, form):
    check(tidemark, form(records(30_000)), records(30_000))


def test_a_line_that_docker_divided(tidemark):
    text = json.dumps(records(500)) + "\n"
    entries = [{"log": text[at:at + 16384], "stream": "stdout"}
               for at in range(0, len(text), 16384)]
    check(tidemark, "".join(json.dumps(entry) + "\n" for entry in entries), records(500))


@pytest.mark.parametrize("width", [61, 80, 120])
def test_a_line_that_the_terminal_wrapped(tidemark, width):
    line = json.dumps(records(40))
    wrapped = "\n".join(line[at:at + width] for at in range(0, len(line), width))
    check(tidemark, f"$ ruby job.rb\n{wrapped}\n$ \n", records(40))


@pytest.mark.parametrize("wrap", [
    lambda text: re.sub(r"(.{80})(?=.)", r"\1\n", text),
    lambda text: re.sub(r"(.{85})(?=.)", r"\1\n", text),
    lambda text: re.sub(r"(.{100})(?=.)", r"\1\n", text),
    lambda text: textwrap.fill(" ".join(text.split()), 72),
    lambda text: re.sub(r"(?m)^ +", "app[1]:", text),
], ids=["80", "85", "100", "mail", "prefix-touches-index"])
def test_a_report_that_lost_its_layout(tidemark, wrap):
    check(tidemark, wrap(report(records(40))), records(40))


@pytest.mark.parametrize("form", [
    lambda found: json.dumps({"GC_TIME": 1.5, "records": found}),
    lambda found: json.dumps({"records": found, "GC_TIME": 1.5, "runs": 3}),
    lambda found: ":GC_TIME: 1.5\n:records:\n" + "".join(
        "- :GC_INVOKE_TIME: {GC_INVOKE_TIME}\n  :GC_TIME: {GC_TIME}\n".format(**record)
        for record in found),
], ids=["before", "after", "yaml"])
def test_a_total_is_not_a_record(tidemark, form):
    check(tidemark, form(records(5)), records(5))


def test_spreadsheet_habits(tidemark):
    text = (
        "sep=;\nGC figures;;;\n\n"
        "GC Time (ms);gc_invoke_time;Heap Use Size;Note\n"
        '1,5;0,1201;1.046.840;"a;b"\n;;;\n'
        '2,5E+00;0,1302;1 046 880;"two\nlines"\n'
        "3;0,1403;1046920,0;C:\\new\n"
        "7;;;Total\n"
    )
    check(tidemark, text, [{"GC_TIME": seconds} for seconds in (0.0015, 0.0025, 0.003)])


@pytest.mark.parametrize("name", ["jruby93-result", "constructed-193-more-detail-report",
                                  "constructed-27-more-detail-report"])
@pytest.mark.parametrize("wrap", [
    lambda text: text + text,
    lambda text: "".join(f"14:02 app[1]: {line}\nother 1\n" for line in text.splitlines()),
    lambda text: " ".join(text.split()),
    json.dumps,
], ids=["twice", "in-log", "flattened", "quoted"])
def test_other_reports_however_shown(tidemark, name, wrap):
    text = (FIXTURES / f"gc/{name}.txt").read_text()
    found, wanted = (tidemark.summary("-", input=each) for each in (wrap(text), text))
    assert (found["gc"], found["complete"]) == (wanted["gc"], True)
