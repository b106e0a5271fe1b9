"""The collectors and filters commands, and the settings file behind them."""

import concurrent.futures

import pytest

from support.places import FIXTURES

VERSION_1 = (FIXTURES / "settings/version-1.ini").read_text()


def rows(tidemark, *flags):
    listed = tidemark.json("collectors", "list", "--json", *flags)["collectors"]
    return [(row["name"], row["status"], row["enabled"]) for row in listed]


def names(tidemark):
    return [row[0] for row in rows(tidemark)]


def save(tidemark, content):
    tidemark.settings_file.parent.mkdir(parents=True, exist_ok=True)
    tidemark.settings_file.write_bytes(content if isinstance(content, bytes) else content.encode())


def test_defaults(tidemark):
    assert tidemark.json("collectors", "list", "--json") == {"initial": "on", "collectors": []}
    assert tidemark.json("filters", "list", "--json") == {"hide_libraries": False, "filters": []}
    assert not tidemark.settings_file.exists()


def test_each_edit(tidemark):
    tidemark.run("collectors", "add", "A#a", "B.b")
    tidemark.run("collectors", "add", "c", "--dont-collect", "--disabled")
    tidemark.run("collectors", "disable", " A#a() ")
    tidemark.run("collectors", "status", "B.b", "dont-collect")
    tidemark.run("collectors", "rename", "B.b", "B::b")
    tidemark.run("collectors", "enable", "c")
    assert rows(tidemark) == [
        ("A#a", "collect", False), ("B::b", "dont-collect", True), ("c", "dont-collect", True)
    ]
    tidemark.run("collectors", "enable-all")
    assert [row[2] for row in rows(tidemark)] == [True] * 3
    tidemark.run("collectors", "disable-all")
    assert [row[2] for row in rows(tidemark)] == [False] * 3
    tidemark.run("collectors", "remove", "B::b")
    assert names(tidemark) == ["A#a", "c"]
    tidemark.run("collectors", "remove-all")
    assert names(tidemark) == []


def test_adding_a_name_again_makes_it_win(tidemark):
    tidemark.run("collectors", "add", "A#a", "A#*")
    tidemark.run("collectors", "add", "A#a()", "--dont-collect")
    assert rows(tidemark) == [("A#*", "collect", True), ("A#a()", "dont-collect", True)]


def test_undo_keeps_later_edits(tidemark):
    tidemark.run("collectors", "add", "a", "b", "c")
    tidemark.run("collectors", "remove", "a", "c")
    tidemark.run("collectors", "add", "d")
    tidemark.run("collectors", "undo")
    assert names(tidemark) == ["a", "b", "c", "d"]
    assert "nothing to undo" in tidemark.run("collectors", "undo", status=2).stderr


def test_reset_is_for_one_page_and_reset_all_for_every_page(tidemark):
    save(tidemark, VERSION_1)
    tidemark.run("collectors", "reset")
    assert tidemark.json("collectors", "list", "--json") == {"initial": "on", "collectors": []}
    assert len(tidemark.json("filters", "list", "--json")["filters"]) == 2
    tidemark.run("collectors", "undo")
    tidemark.run("collectors", "reset-all", input="")
    assert tidemark.json("filters", "list", "--json") == {"hide_libraries": False, "filters": []}
    assert "mode=sample" in tidemark.settings_file.read_text()
    tidemark.run("collectors", "undo")
    assert tidemark.settings_file.read_text() == VERSION_1


@pytest.mark.parametrize("arguments, message", [
    (["add", "ok", "Cart#total(x)"], "arguments"),
    (["add", "cart#total"], "capital letter"),
    (["add", "Cart total"], "spaces"),
    (["add", "Cart#"], "method is missing"),
    (["add", "#total"], "class is missing"),
    (["add"], "needs a name"),
    (["remove", "absent"], "no collector “absent”"),
    (["initial", "maybe"], "off, on"),
    (["rename", "one"], "takes 2 arguments"),
    (["frobnicate"], "enable-all"),
    ([], "required"),
])
def test_a_mistake_is_named_and_changes_nothing(tidemark, arguments, message):
    assert message in tidemark.run("collectors", *arguments, status=2).stderr
    assert not tidemark.settings_file.exists()


def test_warns_when_nothing_can_be_collected(tidemark):
    assert "Nothing will be collected" in tidemark.run("collectors", "initial", "off").stderr
    assert tidemark.run("collectors", "add", "A#a").stderr == ""
    assert "Nothing will be collected" in tidemark.run("collectors", "disable-all").stderr


def test_edits_at_the_same_moment_are_all_kept(tidemark):
    wanted = [f"m{number}" for number in range(12)]
    with concurrent.futures.ThreadPoolExecutor(len(wanted)) as pool:
        list(pool.map(lambda name: tidemark.run("collectors", "add", name), wanted))
    assert sorted(names(tidemark)) == sorted(wanted)


def test_a_named_file_is_used_instead(tidemark):
    assert "team.ini" in tidemark.run("collectors", "list", "--settings=team.ini", status=2).stderr
    tidemark.run("collectors", "add", "A#a", "--settings=team.ini")
    assert rows(tidemark, "--settings=team.ini") == [("A#a", "collect", True)]
    assert names(tidemark) == []


@pytest.mark.parametrize("content", [
    VERSION_1.encode(),
    VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"),
    VERSION_1.replace("\n", "\r").encode(),
    VERSION_1.encode("utf-16"),
    VERSION_1.encode("cp1252"),
    "; note\n" + VERSION_1.replace("=", " = ").replace("\n", " \t\n  ").rstrip(),
    VERSION_1.replace("status=dont-collect", "Status=DONT-COLLECT").replace("false", "No"),
    VERSION_1.replace("Collector 2", "Collector 1").replace("Collector 3", "collector"),
    VERSION_1.replace("\\\\*", "\\*"),
    VERSION_1.replace("mode=trace", 'mode="trace"  # exact'),
], ids="clean bom-crlf cr utf-16 windows-1252 spaces case copied-group escape remark".split())
def test_version_1_reads_however_it_was_saved(tidemark, content):
    save(tidemark, content)
    assert rows(tidemark) == [
        ("Shop::Café#total", "collect", True),
        ("Logger#*", "dont-collect", True),
        ("Matrix#\\*", "collect", False),
    ]
    tidemark.run("collectors", "initial", "on")
    assert tidemark.settings_file.read_text() == VERSION_1.replace("initial=off", "initial=on")


@pytest.mark.parametrize("content, message", [
    ("[Future]\nx=1\n[Tidemark]\nversion=3\n", "newer Tidemark"),
    (VERSION_1 + "<<<<<<< HEAD\n", "Line 41"),
    (VERSION_1.replace("status=dont", "staus=dont"), "no key “staus”"),
    (VERSION_1.replace("mode=trace", "mode=fast"), "gc, sample, trace"),
    (VERSION_1.replace("2500", "0"), "from 100 to 1000000"),
    (VERSION_1 + "[Collector 4]\n", "“name” is missing"),
    ("\0" * 50, "not a text file"),
    ("#" * (5 << 20), "limit of 4 MiB"),
], ids="newer conflict typo choice range cut zeros huge".split())
def test_an_unusable_file_is_reported_and_kept(tidemark, content, message):
    save(tidemark, content)
    for arguments in (["list"], ["add", "A#a"], ["reset"]):
        complaint = tidemark.run("collectors", *arguments, status=2).stderr
        assert message in complaint and "settings.ini" in complaint
    assert tidemark.settings_file.read_text() == content

    assert "kept as" in tidemark.run("collectors", "reset-all", input="").stderr
    assert tidemark.settings_file.with_suffix(".ini.kept-1").read_text() == content
    assert names(tidemark) == []


def test_filters(tidemark):
    tidemark.run("filters", "add", "Logger#info", "Shop::Cart", "lib/log.rb", "JSON.parse")
    assert "--kind" in tidemark.run("filters", "add", "json", status=2).stderr
    tidemark.run("filters", "add", "json", "--kind", "gem")
    tidemark.run("filters", "add", "json", "--kind", "method")
    tidemark.run("filters", "remove", "json", "--kind", "method")
    tidemark.run("filters", "disable", "Shop::Cart")
    tidemark.run("filters", "libraries", "hide")
    listed = tidemark.json("filters", "list", "--json")
    assert listed["hide_libraries"]
    assert [tuple(row.values()) for row in listed["filters"]] == [
        ("Logger#info", "method", True),
        ("Shop::Cart", "class", False),
        ("lib/log.rb", "file", True),
        ("JSON.parse", "method", True),
        ("json", "gem", True),
    ]
    assert "disabled  class         Shop::Cart" in tidemark.run("filters", "list").stdout
    tidemark.run("collectors", "add", "A#a")
    tidemark.run("filters", "reset")
    assert tidemark.json("filters", "list", "--json") == {"hide_libraries": False, "filters": []}
    assert names(tidemark) == ["A#a"]


@pytest.mark.parametrize("name", [r"Integer#\*\*", "A#\\*\\", "A#a\\"])
def test_backslashes_typed_into_the_file_stay_as_they_are(tidemark, name):
    file = tidemark.folder / "typed.ini"
    file.write_text(f"[Tidemark]\nversion=1\n[Collector 1]\nname={name}\nstatus=collect\n")
    result = tidemark.run("collectors", "list", "--settings", file)
    assert name in result.stdout and "WARNING" not in result.stderr
