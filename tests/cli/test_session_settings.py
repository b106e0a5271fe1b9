"""A session's copy of the settings, as a later Tidemark might write it."""

import struct

import pytest

from bench import big_session
from support.places import FIXTURES

SESSION = FIXTURES / "sessions" / "version-1.tidemark"


def with_settings_changed(tidemark, old, new):
    data = SESSION.read_bytes()
    start = len(big_session.SIGNATURE) + 12
    end = start + struct.unpack_from("<I", data, len(big_session.SIGNATURE))[0]
    last_line = b"hide-libraries=false\n"
    text = data[data.index(b"[Tidemark]"):data.index(last_line) + len(last_line)].decode()
    assert old in text and big_session.encode(text) in data[start:end]
    payload = data[start:end].replace(big_session.encode(text),
                                      big_session.encode(text.replace(old, new, 1)))
    path = tidemark.folder / "changed.tidemark"
    path.write_bytes(big_session.SIGNATURE + big_session.frame(big_session.SESSION, payload)
                     + data[end:])
    return path


@pytest.mark.parametrize("old, new", [
    ("version=1", "version=7"),
    ("[Record]\n", "[Record]\nheap=true\n"),
    ("[Record]\n", "[Heap]\nmode=full\n[Record]\n"),
    ("[Collector 1]\n", "[Collector 1]\nlabel=jobs\n"),
    ("[Collector 2]\n", "[Collector 1 limits]\nname=slow\n[Collector 2]\n"),
    ("[Filters]\n", "[Filter 1]\npattern=x\nkind=thread\n[Filters]\n"),
])
def test_what_changes_no_figure_is_passed_over(tidemark, old, new):
    path = with_settings_changed(tidemark, old, new)
    assert tidemark.summary(path) == tidemark.summary(SESSION)
    assert tidemark.run("report", path).stdout == tidemark.run("report", SESSION).stdout


@pytest.mark.parametrize("old, new, warning", [
    ("mode=sample", "mode=heap", "“mode=heap”"),
    ("interval-us=1000", "interval-us=5", "“interval-us=5”"),
    ("status=collect", "status=count", "“status=count”"),
    ("name=Job#run\n", "Job#run\n", "cannot read all"),
])
def test_what_could_change_a_figure_is_a_warning(tidemark, old, new, warning):
    summary = tidemark.summary(with_settings_changed(tidemark, old, new))
    expected = tidemark.summary(SESSION)
    assert warning in summary["warnings"][0]
    assert summary["gc"] == expected["gc"]
    assert summary["collectors"][1] == expected["collectors"][1]
    assert summary["collectors"][0]["calls"] == expected["collectors"][0]["calls"]


def test_unknown_mode_shows_no_methods(tidemark):
    path = with_settings_changed(tidemark, "mode=sample", "mode=heap")
    assert "no method data" in tidemark.run("report", path, status=2).stderr
