"""Sessions and settings stored by the first release give the answers that they gave then."""

import json
import re

import pytest

from support import pprof, released
from support.tidemark import Tidemark

# All that the output has gained since, by command. Apart from these and the rewordings below, it
# must be the same, byte for byte.
ADDITIONS = {
    "report": [
        r"(?m)^(# |<p>)The sampling error \(95% confidence\) .*\n",
        r',"The sampling error \(95% confidence\) [^"]*"',
        r"; (allocation )?error: ±[\d.]+ total, ±[\d.]+ self",
        r',"(total|self)_(time|allocations)_error":[\d.]+',
    ],
    "stats": [r"(?m)^Each call of \S+ counts as one request\.\n\n"],
}
# Every phrase for people that has been reworded since. Exports have none.
REWORDINGS = {
    "aria-label='Garbage collections'": "aria-label='GC timeline'",
    "collections started while collection was OFF, and are left out":
        "uncollected GCs are left out: they started while collection was OFF",
    "(kernel_require.rb>:": "(kernel_require.rb:",
    "Major collections": "Major GCs",
    "Minor collections freed": "Minor GCs freed",
    "forces major collections": "forces major GCs",
    "Per collection": "Per GC",
    "Pause per Collection": "Pause per GC",
    "Collections": "GCs",
    "after majors": "after major GCs",
    "RSS at collections": "RSS at each GC",
    "collection from this stack": "GC from this stack",
    "collections from this stack": "GCs from this stack",
    "slow calls of": "slow requests in",
    "Slowest Calls of": "Slowest Requests in",
    "slowest calls": "slowest requests",
    "during all calls. A call that": "during all requests. A request that",
    "what the calls were doing": "what the requests were doing",
    "There is no finished call of Shop#chekout here": "No request in Shop#chekout finished here",
    "There is no finished call of Shop#wait here": "No request in Shop#wait finished here",
}
FINDINGS = [command for command in released.COMMANDS if command.startswith("findings")]
EXACT = [command for command in released.COMMANDS if command not in FINDINGS]


def reword(text):
    for old, new in REWORDINGS.items():
        text = re.sub(re.escape(old).replace(r"\ ", r"\s"), new, text)
    return text


def without_layout(block):
    """Another word moves a table's columns, a heading's rule and a paragraph's line ends."""
    if block.startswith("  "):
        return [re.split("  +", row) for row in block.split("\n")]
    return re.sub(r"(?m)^-+$", "-", block).split()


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
    if "pprof" in command and status == 0:
        # It has gained sample types, after the released ones, and its true times.
        then = pprof.contents(bytes.fromhex(released_output))
        assert then["samples"]
        assert pprof.contents(bytes.fromhex(output), len(then["types"])) == then
    elif command.startswith("export"):
        assert output.split("\n") == released_output.split("\n")
    elif "--json" in command or not command.startswith(("summary", "stats")):
        assert output.split("\n") == reword(released_output).split("\n")
    else:
        for now, then in zip(output.split("\n\n"), released_output.split("\n\n"), strict=True):
            if reword(then) == then:
                assert now == then
            else:
                assert without_layout(now) == without_layout(reword(then))


@pytest.mark.parametrize("command", FINDINGS)
def test_findings_keep_all_but_their_advice(installed, command):
    """A setting is now suggested only where its cost in memory can be predicted."""
    now = installed.json(*command.split())
    then = json.loads(reword(released.stored_answers()[command][1]))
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
