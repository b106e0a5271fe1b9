"""The cause of slow requests, and the findings on them, in real programs."""

import subprocess

import pytest

from support import findings, planted
from support.places import CASES

CROWDED = planted.PROGRAMS / "crowded.rb"


@pytest.mark.rubies(since=(3, 4), until=(3, 4))
def test_planted_delays_get_their_cause(tidemark, ruby):
    outcomes = planted.record(tidemark, ruby, planted.CAUSES)
    assert {name: outcome.group for name, outcome in outcomes.items() if not outcome.is_right} == {}
    assert "Delays#blocked (planted.rb:" in outcomes["blocked_spikes"].group["verdict"]["text"]
    assert outcomes["gvl_spikes"].group["other_threads"][0]["thread"] == "neighbour"


@pytest.mark.rubies(until=(3, 2))
def test_a_busy_neighbour_is_named(tidemark, ruby):
    result = findings.record(tidemark, [ruby, CASES / "requests/gvl_neighbour.rb"],
                             "--collect", "Web#show", mode="sample")
    verdict = result.json["verdict"]
    assert verdict["answer"] == "not-gc"
    assert verdict["cause"] == ("gvl" if ruby.version >= (3, 2) else "waiting")
    text = result.by_id["gvl-contention"]["text"]
    assert "Web#show" in text and "Mailer#render" in text
    assert "priority" not in text


@pytest.mark.rubies(since=(4, 0))
@pytest.mark.parametrize("arrangement, is_raised", [("thread", True), ("process", False)])
def test_moving_the_work_to_a_process_ends_the_contention(tidemark, ruby, arrangement, is_raised):
    result = findings.record(tidemark, [ruby, CROWDED, arrangement], "--collect", "Web#show")
    assert ("gvl-contention" in result.by_id) == is_raised
    assert not is_raised or "priority" in result.by_id["gvl-contention"]["text"]


@pytest.mark.rubies(since=(3, 3), until=(3, 3))
def test_contention_is_found_without_requests(tidemark, ruby):
    text = findings.record(tidemark, [ruby, CROWDED], mode="sample").by_id["gvl-contention"]["text"]
    assert "Thread “main” waited longest" in text and "Report#render" in text


def test_a_collector_on_a_label_gets_that_labels_verdict_once(tidemark, any_ruby):
    program = tidemark.write("""
        require 'rack'
        require 'rack/mock'
        app = Rack::Builder.new { run ->(_) { [200, {}, [sleep(0.02).to_s]] } }
        10.times { app.call(Rack::MockRequest.env_for('/')) }
    """)
    result = findings.record(tidemark, [any_ruby, program], "--collect", "request:GET *").json
    assert (result["verdict"]["collector"], result["verdict"]["label"]) == (
        "request:GET *", "GET /")
    assert result["other_verdicts"] == []


@pytest.mark.parametrize("loading, is_raised", [("lazy", True), ("preload", False)])
def test_preloading_ends_the_repeated_queries(tidemark, any_ruby, loading, is_raised):
    if subprocess.run([any_ruby, "-e", "gem 'activerecord'; gem 'sqlite3'"]).returncode != 0:
        pytest.skip("Active Record and SQLite are not installed")
    result = findings.record(tidemark, [any_ruby, planted.PROGRAMS / "authors.rb", loading],
                             "--collect", "Blog#index")
    assert ("repeated-queries" in result.by_id) == is_raised
    if is_raised:
        text = result.by_id["repeated-queries"]["text"]
        assert "Blog#index" in text and 'FROM "authors"' in text and "30 times" in text
        assert "Post#byline (authors.rb:13)" in text
