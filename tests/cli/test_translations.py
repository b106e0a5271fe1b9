import re
import subprocess
from xml.etree import ElementTree

import pytest

from support.locales import LANGUAGES, speaking
from support.places import FIXTURES, SOURCE

PO = SOURCE / "po"
VISIBLE_PROPERTIES = {
    "label", "title", "subtitle", "description", "tooltip-text", "placeholder-text", "heading",
    "body", "text",
}


def messages(path):
    command = ["msgcat", "--no-location", "--no-wrap", "--sort-output", path]
    text = subprocess.check_output(command, text=True)
    return re.findall(r"^msg(?:ctxt|id|id_plural) .*(?:\n\".*)*", text, re.MULTILINE)


def test_no_file_or_string_is_left_out_of_the_template(tmp_path):
    subprocess.run([PO / "update", tmp_path], check=True)
    assert (tmp_path / "POTFILES").read_text() == (PO / "POTFILES").read_text(), "run po/update"
    assert messages(tmp_path / "tidemark.pot") == messages(PO / "tidemark.pot"), "run po/update"


def test_visible_text_in_templates_is_translatable():
    unmarked = [
        (path.name, element.text)
        for path in (SOURCE / "ui").rglob("*.ui")
        for element in ElementTree.parse(path).iter()
        if element.tag in ("property", "attribute")
        and element.get("name", "").replace("_", "-") in VISIBLE_PROPERTIES
        and re.search("[A-Za-z]{2}", element.text or "")
        and not element.get("translatable")
    ]
    assert unmarked == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_translation_is_complete_and_sound(language):
    path = PO / f"{language}.po"
    subprocess.run(["msgfmt", "--check-format", "--output-file=/dev/null", path], check=True)
    subprocess.run(["msgcmp", path, PO / "tidemark.pot"], check=True)
    header = path.read_text().split("\n\n")[0]
    assert "model-translated" in header and "Plural-Forms: nplurals=" in header


@pytest.mark.parametrize("language", LANGUAGES)
def test_text_is_translated_but_figures_in_json_are_not(tidemark, language):
    sample = FIXTURES / "gc/constructed-master-json.json"
    env = speaking(language)
    assert "Recognised as" in tidemark.run("summary", sample).stdout
    assert "Recognised as" not in tidemark.run("summary", sample, env=env).stdout
    assert tidemark.summary(sample, env=env)["gc"] == tidemark.summary(sample)["gc"]
