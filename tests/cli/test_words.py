"""A garbage collection is a GC, since "collection" is Tidemark's gathering of data. Counts are
grouped, which printf does not do in every locale."""

import ast
import re
import subprocess

import pytest

from support.locales import speaking
from support.places import FIXTURES, SOURCE

COLLECTION = re.compile(r"(?i)\bcollections?\b")
# Every way in which the word may be used.
PHRASES = re.compile("|".join([
    r"garbage collection\b",
    r"collection (is (now )?|was |turns |goes |stays |first comes |comes )?(normally )?(ON|OFF)\b",
    r"collection (flag|state)s?\b",
    r"switch(es|ed|ing)? collection\b",
    r"\| Collection \|",  # the glossary's entry
]), re.I)

# A whole number, or a figure that leaves its grouping to the locale.
BARE_NUMBER = re.compile(r"%(\d\$)?('[.*\d]*[a-z]+|\d*(l|ll|z)?[diu]|\.0f|<PRI\w+>)")
# Numbers that name a thing, or that are always under a thousand.
NOT_COUNTS = re.compile("|".join([
    r"\b(GC|line|offset|process|control|thread|status|signal|version|profile|run|row) #",
    r"limit of # (GiB|MiB|times|levels)",
    r"over # MB|at most # (times|sets)|takes # argument|for # of the time",
    r"(between|from) (#|1) (and|to) #",  # bounds, as they are to be typed
]), re.I)

DOCUMENTS = [
    SOURCE / "README.md",
    *sorted(SOURCE.glob("docs/*.md")),
    *sorted(SOURCE.glob("data/man/*.1")),
    SOURCE / "data/packaging/debian/control",
]


@pytest.fixture(scope="module")
def visible_strings(tmp_path_factory):
    """Each message in the sources, after the first file that has it."""
    folder = tmp_path_factory.mktemp("template")
    subprocess.run([SOURCE / "po/update", folder], check=True)
    found = []
    for entry in (folder / "tidemark.pot").read_text().split("\n\n")[1:]:
        place = re.findall(r"^#: (\S+)", entry, re.M)[0]
        for literals in re.findall(r'^msgid(?:_plural)? ((?:".*"\n)+)', entry, re.M):
            found.append((place, ast.literal_eval(f"({literals})")))
    assert ("app/analysis/causes.c", "GC.stress is on") in found
    return found


def misuses_of_collection(text):
    rest = PHRASES.sub("…", " ".join(text.split()))
    return [rest[max(word.start() - 40, 0):word.end() + 40] for word in COLLECTION.finditer(rest)]


def has_bare_count(message):
    return "#" in NOT_COUNTS.sub("", BARE_NUMBER.sub("#", re.sub("%%|#", "", message)))


def listing(found, remedy):
    return "\n- ".join([f"{remedy}, or list the phrase in this file:", *found])


@pytest.mark.parametrize("text, misuses", [
    ("No collection started while ON", 1),
    ("2 collections started while collection\nwas OFF", 1),
    ("Garbage collections", 1),
    ("A GC is one garbage collection", 0),
])
def test_a_misuse_is_recognised(text, misuses):
    assert len(misuses_of_collection(text)) == misuses


@pytest.mark.parametrize("message, is_bare", [
    ("%u GCs", True),
    ("%'u GCs", True),
    ("%'.*f s", True),
    ("%lu records on line %lu", True),
    ("%s records on line %lu", False),
    ("Shop#buy took %s%% of GC %.0f", False),
])
def test_a_bare_count_is_recognised(message, is_bare):
    assert has_bare_count(message) == is_bare


def test_no_visible_string_calls_a_gc_a_collection(visible_strings):
    found = [f"{place}: {text}" for place, text in visible_strings
             if misuses_of_collection(text.replace("_", ""))]
    assert not found, listing(found, "Say GC")


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.name)
def test_no_document_calls_a_gc_a_collection(path):
    prose = re.sub(r"`[^`\n]+`|\]\([^)]*\)", "…", path.read_text())
    found = misuses_of_collection(prose)
    assert not found, listing(found, "Say GC")


def test_no_visible_string_has_a_bare_count(visible_strings):
    found = [f"{place}: {text}" for place, text in visible_strings if has_bare_count(text)]
    assert not found, listing(found, "Use %s with tm_format_value() or tm_format_number()")


def test_only_one_file_groups_digits():
    sources = [*SOURCE.glob("app/**/*.c"), *SOURCE.glob("ui/**/*.c")]
    grouping = [path for path in sources if re.search(r"%'[.*\dl]*[dufg]", path.read_text())]
    assert grouping == [SOURCE / "app/core/units.c"]


@pytest.mark.parametrize("language, shown", [(None, "1234"), ("de", "1.234"), ("ja", "1,234")])
def test_the_command_line_groups_as_the_locale_does(tidemark, language, shown):
    """A script reads plain digits in the C locale, and in JSON whatever the locale."""
    log = tidemark.folder / "long.log"
    log.write_text("other text\n" * 1234 + (FIXTURES / "gc/r31-json-generate.json").read_text())
    env = speaking(language) if language else {"LC_ALL": "C"}
    text = tidemark.run("summary", log, env=env).stdout
    assert shown in re.findall(r"[\d.,]+", text)
    assert tidemark.summary(log, env=env)["gc"] == tidemark.summary(log)["gc"]
