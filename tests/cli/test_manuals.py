"""The manual pages, docs/command-line.md and bash completion say what the program does."""

import functools
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support.places import CLI, EXAMPLE, SOURCE

GUIDE = (SOURCE / "docs/command-line.md").read_text()
MANUAL = (SOURCE / "data/man/tidemark-cli.1").read_text().replace("\\-", "-")
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


@functools.cache
def help_of(*command):
    return subprocess.check_output([CLI, *command, "--help"], text=True,
                                   env={**os.environ, "LC_ALL": "C"})


COMMANDS = re.findall(r"^  ([a-z]+)  ", help_of(), re.M)


def options_of(command):
    names = re.findall(r"^  ((?:-\w, )?--[a-z-]+)", help_of(command), re.M)
    return set(OPTION.findall(" ".join(names))) - {"-h", "--help"}


def actions_of(command):
    entries = re.findall(r"^  (?!tidemark)([a-z].*?)(?:  |$)", help_of(command), re.M)
    return {part.split()[0] for entry in entries for part in entry.split(", ")}


def choices_of(command):
    lists = re.findall(r"=(\w+\|\S+)", help_of(command))
    lists += re.findall(r"(?:=FORMAT +|: )(\S+, .*)", help_of(command))
    return {choice for text in lists for choice in re.split(r"\||, ", text)}


class Page:
    """A document with a section for each command, and for each shared group of options."""

    def __init__(self, text, heading, entry):
        _, *parts = re.split(heading, text, flags=re.M)
        self.sections = dict(zip(map(str.lower, parts[::2]), parts[1::2]))
        self.entry = re.compile(entry, re.M)

    def about(self, command):
        own = self.sections[command]
        groups = re.findall(r"(?:recording|range|filter|output) options", own.lower())
        return own + "".join(self.sections[group] for group in groups)

    def options(self, command):
        return set(OPTION.findall(" ".join(self.entry.findall(self.about(command)))))


PAGES = {
    "guide": Page(GUIDE, r"^## (.*)", r"^\| (`.*?) \|"),
    "manual": Page(MANUAL, r"^\.S[SH] (.*)", r"^\.TP\n(.*)"),
}


def words_of(text):
    return set(re.findall(r"[\w-]+", text))


def test_no_command_is_missing_or_invented():
    assert {"record", "summary", "compare"} < set(COMMANDS)
    assert re.findall(r"^## ([a-z]+)$", GUIDE, re.M) == COMMANDS
    assert re.findall(r"^\.SS (.*)", MANUAL, re.M) == COMMANDS


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("command", COMMANDS)
def test_options_actions_and_choices_match_the_help(command, page):
    assert PAGES[page].options(command) == options_of(command)
    assert actions_of(command) | choices_of(command) <= words_of(PAGES[page].about(command))


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("command, arguments", [
    ("collectors", ["list"]),
    ("collectors", ["sets"]),
    ("collectors", ["names", SOURCE / "data/examples"]),
    ("filters", ["list"]),
    ("summary", [EXAMPLE]),
    ("stats", [EXAMPLE]),
    ("requests", [EXAMPLE]),
    ("findings", [EXAMPLE]),
    ("compare", ["--base", EXAMPLE, "--new", EXAMPLE, "--fail-on", "gc_count:+5%"]),
    ("tune", ["--runs", 3, "--", "ruby", "--disable-gems", "-e", "GC.start"]),
])
def test_the_guide_has_every_json_key(tidemark, command, arguments):
    if arguments == ["list"]:
        tidemark.run(command, "add", "A#m")
    sections = PAGES["guide"].sections
    text = sections[command] + (sections["compare"] if command == "tune" else "")
    known = set(re.findall(r"`(\w+)`", text)) | {"total", "p50", "p95", "p99", "max"}
    assert keys_of(tidemark.json(command, "--json", *arguments)) - known == set()


def test_the_guides_examples_run(tidemark):
    (tidemark.folder / "data").symlink_to(SOURCE / "data")
    examples = re.findall(r"^    tidemark-cli (.*)", GUIDE, re.M)
    assert examples
    for example in examples:
        tidemark.run(*shlex.split(example))


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
@pytest.mark.parametrize("name", ["tidemark.1", "tidemark-cli.1"])
def test_manual_pages_format_cleanly(name):
    result = subprocess.run(["groff", "-man", "-Tutf8", "-ww", "-z", SOURCE / "data/man" / name],
                            capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.fixture
def complete(tidemark):
    """Gives what bash would offer at the end of a line."""
    if not BASH_COMPLETION.exists():
        pytest.skip("bash-completion is not installed")

    def offers(line):
        words = re.findall(r"[=:]+|[^ =:]+", line) + ([""] if line.endswith(" ") else [])
        script = f"""
            . {BASH_COMPLETION}; . "$1/$3.bash"
            compopt() {{ :; }}
            COMP_LINE=$2 COMP_POINT=${{#2}} COMP_WORDS=("${{@:3}}") COMP_CWORD=$(($# - 3))
            "_${{3//-/_}}"
            printf '%s\\n' "${{COMPREPLY[@]}}"
        """
        result = subprocess.run(
            ["bash", "-c", script, "bash", SOURCE / "data/completion", line, *words],
            env={**tidemark.env, "PATH": f"{CLI.parent}:/usr/bin:/bin"},
            cwd=tidemark.folder, capture_output=True, text=True)
        assert result.stderr == ""
        return set(result.stdout.splitlines()) - {""}

    return offers


def test_completion_of_commands(complete):
    assert complete("tidemark-cli ") == {*COMMANDS, "--help", "--version"}


@pytest.mark.parametrize("command", COMMANDS)
def test_completion_of_options_and_actions(complete, command):
    long_options = {option for option in options_of(command) if option.startswith("--")}
    assert complete(f"tidemark-cli {command} --") == long_options | {"--help"}
    if actions_of(command):
        pid = "1 " if "PID ACTION" in help_of(command) else ""
        assert complete(f"tidemark-cli {command} {pid}") == actions_of(command)


@pytest.mark.parametrize("line, expected", [
    ("tidemark-cli record --mode ", {"gc", "sample", "trace"}),
    ("tidemark-cli record --mode=t", {"trace"}),
    ("tidemark-cli record --collect ", set()),
    ("tidemark-cli record -o a", {"a run.tidemark"}),
    ("tidemark-cli record -- tidemark-cli sum", {"summary"}),
    ("tidemark-cli report --sort ", {"total", "self", "allocations"}),
    ("tidemark-cli export -f raw", {"raw-json", "raw-csv"}),
    ("tidemark-cli chart --layout ", {"stacked", "lanes"}),
    ("tidemark-cli chart --series mark,heap-u", {"mark,heap-used"}),
    ("tidemark-cli compare --fail-on pause", {"pause_p99:+", "pause_max:+"}),
    ("tidemark-cli summary --json a", {"a run.tidemark"}),
    ("tidemark-cli collectors --settings a.ini initial ", {"on", "off"}),
    ("tidemark-cli collectors move A ", {"first", "last", "up", "down"}),
    ("tidemark-cli collectors import a", {"a run.tidemark"}),
    ("tidemark-cli nonsense ", set()),
    ("tidemark a", {"a run.tidemark"}),
    ("tidemark --v", {"--version"}),
])
def test_completion_of_values(tidemark, complete, line, expected):
    (tidemark.folder / "a run.tidemark").touch()
    assert complete(line) == expected


def test_completion_quotes_saved_names(tidemark, complete):
    tidemark.run("collectors", "add", "Shop::Cart#total", "Log#*", "List#<<")
    tidemark.run("filters", "add", "--kind", "file", "$(touch made) b.rb")
    assert complete("tidemark-cli collectors remove L") == {r"Log#\*", r"List#\<\<"}
    assert complete("tidemark-cli collectors disable Shop::C") == {"Cart#total"}
    assert complete("tidemark-cli filters remove ") == {r"\$\(touch\ made\)\ b.rb"}
    assert not (tidemark.folder / "made").exists()


def test_completion_of_sets_and_their_rows(tidemark, complete):
    tidemark.run("collectors", "new-set", "Web  (old)")
    tidemark.run("collectors", "add", "Shop#buy")
    tidemark.run("collectors", "new-set", "Jobs")
    assert complete("tidemark-cli collectors use ") == {"Default", "Jobs", r"Web\ \ \(old\)"}
    assert complete("tidemark-cli record --collector-set J") == {"Jobs"}
    tidemark.run("collectors", "add", "Mail#send")
    tidemark.run("collectors", "use", "Default")
    assert complete("tidemark-cli collectors --set Jobs move ") == {"Mail#send"}
