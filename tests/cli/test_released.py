"""Sessions and settings stored by the first release give the answers that they gave then."""

import json
import re

import pytest

from support import released
from support.tidemark import Tidemark

# All that the output has gained since, by command. The rest must be the same, byte for byte.
ADDITIONS = {
    "report": [
        r"(?m)^(# |<p>)The sampling error \(95% confidence\) .*\n",
        r',"The sampling error \(95% confidence\) [^"]*"',
        r"; (allocation )?error: ±[\d.]+ total, ±[\d.]+ self",
        r',"(total|self)_(time|allocations)_error":[\d.]+',
    ],
}
FINDINGS = [command for command in released.COMMANDS if command.startswith("findings")]
EXACT = [command for command in released.COMMANDS if command not in FINDINGS]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    tidemark = Tidemark(tmp_path_factory.mktemp("released"))
    released.install(tidemark)
    return tidemark


@pytest.mark.parametrize("command", EXACT)
def test_the_answer_is_the_released_one(installed, command):
    status, output = released.answer(installed, command)
    for addition in ADDITIONS.get(command.split()[0], []):
        output = re.sub(addition, "", output)
    released_status, released_output = released.stored_answers()[command]
    assert status == released_status
    assert output.split("\n") == released_output.split("\n")


@pytest.mark.parametrize("command", FINDINGS)
def test_findings_keep_all_but_their_advice(installed, command):
    """A setting is now suggested only where its cost in memory can be predicted."""
    now = installed.json(*command.split())
    then = json.loads(released.stored_answers()[command][1])
    assert set(then.pop("notes")) <= set(now["notes"])
    for old, new in zip(then.pop("findings"), now["findings"], strict=True):
        assert old.keys() <= new.keys()
        kept = old.keys() - {"text", "settings"}
        assert {key: new[key] for key in kept} == {key: old[key] for key in kept}
    assert {key: now[key] for key in then} == then


def test_only_a_session_without_methods_was_ever_refused():
    refused = [command for command, (status, _) in released.stored_answers().items() if status]
    assert all(command.endswith(" gc.tidemark") for command in refused)
    assert all(command.startswith(("report", "export")) for command in refused)
