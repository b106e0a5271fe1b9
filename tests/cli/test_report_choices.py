"""--state, --request and --slowest, and the chart's threads."""

import re

import pytest

from support.made_server import write_server
from support.places import CASES, FIXTURES


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    return write_server(tmp_path_factory.mktemp("server") / "server.tidemark")


def report(tidemark, session, *flags):
    return tidemark.run("report", session, "--merge-threads", *flags).stdout


@pytest.mark.parametrize("flags, seconds, note", [
    ([], 14.2, "11.3% running, 4.2% waiting for the GVL and 84.5% blocked"),
    (["--state", "running"], 1.6, "Only time spent running"),
    (["--state", "blocked"], 12, "Only time spent blocked"),
    (["--state", "waiting"], 12.6, "Only time spent waiting"),
    (["--state", "gvl"], 0.6, "held by: Mailer#render (mailer.rb:7) for <b>MailJob, 100.0%"),
    (["--request", "Web#show"], 3.6, "Requests of Web#show: 10 requests."),
    (["--request", "Web#show", "--slowest", "10"], 0.9, "held by: Mailer#render"),
    (["--slowest", "1%", "--state", "running"], 0.7, "each label’s requests: 2 requests."),
])
def test_totals_and_notes(tidemark, server, flags, seconds, note):
    text = report(tidemark, server, *flags)
    assert float(re.search(r"Total time: (\S+)", text)[1]) == pytest.approx(seconds, abs=1e-4)
    assert note in text


def test_exports_take_the_same_choices(tidemark, server):
    text = tidemark.run("export", server, "-f", "folded", "--request", "Web#show",
                        "--state", "gvl").stdout
    assert text.count("\n") == 1 and "Web#show;Db#find;(waiting for the GVL) " in text


@pytest.mark.parametrize("arguments, reason", [
    (["report", "--request", "web#shwo"], "The nearest is “Web#show”"),
    (["report", "--state", "asleep"], "choose one of"),
    *[(["report", "--slowest", bad], "needs a percentage") for bad in ("0", "101", "nan", "5x")],
    (["report", "--state", "gvl", "--sort", "allocations"], "makes none while it waits"),
    (["export", "-f", "raw-csv", "--state", "running"], "need stacks"),
])
def test_bad_choices(tidemark, server, arguments, reason):
    assert reason in tidemark.run(*arguments, server, status=2).stderr


def test_data_that_cannot_serve_a_choice(tidemark):
    old = write_server(tidemark.folder / "old.tidemark", splits=False)
    assert "Ruby 3.1" in tidemark.run("report", old, "--state", "gvl", status=2).stderr
    assert "Total time: 12.6000" in report(tidemark, old, "--state", "waiting")
    imported = FIXTURES / "jruby/threads.json"
    for flags, reason in [(["--state", "running"], "running from waiting"),
                          (["--slowest", "5"], "no requests")]:
        assert reason in tidemark.run("report", imported, *flags, status=2).stderr


@pytest.mark.rubies(since=(3, 4))
def test_a_recorded_holder_is_named(tidemark, ruby):
    program = CASES / "requests/gvl_neighbour.rb"
    session = tidemark.record([ruby, program], "--mode", "sample").session
    text = report(tidemark, session, "--state", "gvl", "--focus", "Web#show")
    assert "held by: Mailer#render (gvl_neighbour.rb:" in text


def test_the_chart_has_threads_only_when_asked(tidemark, server):
    def picture(*flags):
        tidemark.run("chart", server, "-o", "chart.png", *flags)
        return (tidemark.folder / "chart.png").read_bytes()

    usual = "mark,sweep,pause,wall,heap-used,heap-total,major,state,unrecorded"
    assert picture() == picture("--series", usual)
    assert picture() != picture("--threads") == picture("--series", usual + ",threads")
