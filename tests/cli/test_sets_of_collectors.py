"""Named sets of collectors, their files, and moving rows, on the command line."""

import pytest

from support.places import FIXTURES

VERSION_1 = (FIXTURES / "settings/version-1.ini").read_text()
VERSION_2 = (FIXTURES / "settings/version-2.ini").read_text()


def save(tidemark, content):
    tidemark.settings_file.parent.mkdir(parents=True, exist_ok=True)
    tidemark.settings_file.write_text(content)


def names(tidemark, *flags):
    listed = tidemark.json("collectors", "list", "--json", *flags)
    return [row["name"] for row in listed["collectors"]]


def sets(tidemark):
    """The one in use begins with a star."""
    listed = tidemark.json("collectors", "sets", "--json")["sets"]
    return ["*" * each["in_use"] + each["name"] for each in listed]


def test_version_1_is_the_default_set_and_stays_version_1(tidemark):
    save(tidemark, VERSION_1)
    assert tidemark.json("collectors", "sets", "--json") == {
        "sets": [{"name": "Default", "in_use": True, "initial": "off", "rows": 3}]}
    tidemark.run("collectors", "new-set", "Jobs")
    assert "version=2" in tidemark.settings_file.read_text() and names(tidemark) == []
    assert "“Default” is now in use" in tidemark.run("collectors", "delete-set", "jobs").stderr
    assert tidemark.settings_file.read_text() == VERSION_1


def test_version_2_is_read_whole(tidemark):
    save(tidemark, VERSION_2)
    assert tidemark.run("collectors", "sets").stdout.splitlines() == [
        "  Default  (1 row, normally ON)", "* Café & jobs  (2 rows, normally OFF)",
        "  Empty  (0 rows, normally ON)", "  Requests  (2 rows, normally OFF)"]
    assert names(tidemark, "--set", "requests") == ["*Controller#index", "Cache.fetch"]
    tidemark.run("collectors", "use", "Default")
    assert names(tidemark) == ["Matrix#\\*"]
    tidemark.run("collectors", "use", "CAFÉ & JOBS")
    assert tidemark.settings_file.read_text() == VERSION_2


def test_each_set_has_its_own_rows(tidemark):
    tidemark.run("collectors", "add", "a")
    tidemark.run("collectors", "duplicate-set", "Default", " Set 10 ")
    tidemark.run("collectors", "add", "b")
    tidemark.run("collectors", "add", "c", "--set", "Default")
    tidemark.run("collectors", "rename-set", "Default", "set 9")
    assert sets(tidemark) == ["set 9", "*Set 10"]
    assert (names(tidemark), names(tidemark, "--set", "set 9")) == (["a", "b"], ["a", "c"])


@pytest.mark.parametrize("arguments, left", [
    (["reset"], 4), (["reset-all"], 4), (["remove-all", "--set", "Requests"], 4),
    (["delete-set", "Requests"], 3), (["delete-set", "Café & jobs"], 3),
    (["move", "Logger#*", "up"], 4),
])
def test_undo_brings_everything_back(tidemark, arguments, left):
    save(tidemark, VERSION_2)
    tidemark.run("collectors", *arguments, input="")
    assert len(sets(tidemark)) == left and tidemark.settings_file.read_text() != VERSION_2
    tidemark.run("collectors", "undo")
    assert tidemark.settings_file.read_text() == VERSION_2


def test_undoing_a_deletion_keeps_a_new_set_of_that_name(tidemark):
    save(tidemark, VERSION_2)
    tidemark.run("collectors", "delete-set", "Requests")
    tidemark.run("collectors", "new-set", "Requests")
    tidemark.run("collectors", "add", "a")
    tidemark.run("collectors", "undo")
    assert sets(tidemark)[-2:] == ["*Requests", "Requests 2"]
    assert (names(tidemark), len(names(tidemark, "--set", "Requests 2"))) == (["a"], 2)


def test_move(tidemark):
    tidemark.run("collectors", "add", *"abcd")
    for place, order in [("up", "abcd"), ("down", "bacd"), ("last", "bcda"), ("down", "bcda"),
                         ("2", "bacd"), ("3", "bcad"), ("first", "abcd"), ("4", "bcda")]:
        tidemark.run("collectors", "move", "a", place)
        assert names(tidemark) == list(order)
    tidemark.run("collectors", "disable", "a")
    tidemark.run("collectors", "undo")
    assert tidemark.run("collectors", "list").stdout.splitlines()[1].split() == [
        "disabled", "collect", "a"]


@pytest.mark.parametrize("arguments, message", [
    (["use", "Absent"], "choose one of: Default, Café & jobs, Empty, Requests"),
    (["list", "--set", "Absent"], "no set of collectors “Absent”"),
    (["new-set", "empty"], "already a set"),
    (["rename-set", "Empty", "Requests"], "already a set"),
    (["new-set", " "], "needs a name"),
    (["new-set", "a\nb"], "control characters"),
    (["new-set", "é" * 61], "60 characters"),
    (["use", "Empty", "--set", "Default"], "--set cannot be used"),
    (["move", "Job#perform", "3"], "from 1 to 2"),
    (["move", "Absent#m", "up"], "no collector"),
    (["export", "absent/a.ini"], "absent/a.ini"),
    (["import", "absent.ini"], "No such file"),
    (["names", "absent"], "No such file"),
])
def test_a_mistake_is_named_and_changes_nothing(tidemark, arguments, message):
    save(tidemark, VERSION_2)
    assert message in tidemark.run("collectors", *arguments, status=2).stderr
    assert tidemark.settings_file.read_text() == VERSION_2


def test_the_only_set_stays(tidemark):
    assert "only set" in tidemark.run("collectors", "delete-set", "Default", status=2).stderr


def test_an_exported_set_is_imported_beside_the_others(tidemark):
    save(tidemark, VERSION_2)
    before = tidemark.json("collectors", "list", "--json", "--set", "Requests")
    tidemark.run("collectors", "export", "a.ini", "--set", "Requests")
    assert "Filter" not in (tidemark.folder / "a.ini").read_text()
    assert tidemark.json("collectors", "list", "--json", "--settings", "a.ini") == before
    assert "“Requests 2” was imported" in tidemark.run("collectors", "import", "a.ini").stderr
    assert tidemark.json("collectors", "list", "--json") == before
    assert sets(tidemark)[-2:] == ["Requests", "*Requests 2"]


def test_a_whole_settings_file_gives_all_its_sets_and_nothing_else(tidemark):
    (tidemark.folder / "team.ini").write_text(VERSION_2.replace("Cache.fetch", "cache#fetch"))
    report = tidemark.run("collectors", "import", "team.ini").stderr
    assert "and 3 more" in report and "1 name is not valid" in report
    assert sets(tidemark) == ["Default", "*Café & jobs", "Empty", "Requests", "team"]
    assert tidemark.json("filters", "list", "--json")["filters"] == []


@pytest.mark.parametrize("content, message", [
    ("", "holds no collectors"),
    ("Cart#total\n", "Line 1"),
    ("\0" * 9, "not a text file"),
    (VERSION_2.replace("version=2", "version=3"), "newer Tidemark"),
    (VERSION_2.replace("name=Empty", "name=requests"), "Two sets are named"),
    (VERSION_2.replace("name=Empty", ""), "“name” is missing"),
    (VERSION_2.replace("name=Cache.fetch", "name="), "Row 2 of the set “Requests”"),
    ("[Set Collector 1]\nname=a\n", "beneath a [Set]"),
    ("[Collector]\nname=a\n" * 10001, "more than the limit"),
    ("".join(f"[Set]\nname={number}\n" for number in range(100)), "at most 100 sets"),
    ("[Collector]\nname=a\n" + "".join(f"[Set]\nname={n}\n" for n in range(99)), "100 sets"),
    ("#" * (5 << 20), "limit of 4 MiB"),
], ids="empty list zeros newer twice nameless blank stray rows sets sets-together huge".split())
def test_a_bad_import_is_refused(tidemark, content, message):
    (tidemark.folder / "bad.ini").write_text(content)
    assert message in tidemark.run("collectors", "import", "bad.ini", status=2).stderr
    assert not tidemark.settings_file.exists()


def test_settings_too_large_to_read_again_are_not_saved(tidemark):
    content = f"[Collector]\nname={'a' * 250}\n" * 8000
    save(tidemark, content)
    assert "4 MiB" in tidemark.run("collectors", "duplicate-set", "Default", "B", status=2).stderr
    assert tidemark.settings_file.read_text() == content


def test_a_set_for_one_run(tidemark, any_ruby):
    save(tidemark, VERSION_2)
    program = ["--", any_ruby, "--disable-gems", "-e", "1"]
    tidemark.run("record", "-o", "a.tidemark", "--collector-set", "Requests", *program)
    stored = (tidemark.folder / "a.tidemark").read_bytes()
    assert b"set=Requests" in stored and b"Cache.fetch" in stored
    assert b"Job#perform" not in stored and b"Matrix" not in stored
    assert tidemark.settings_file.read_text() == VERSION_2
    for command in ("record", "tune"):
        refused = tidemark.run(command, "--collector-set", "Absent", *program, status=2)
        assert "no set of collectors" in refused.stderr
