"""What the first release printed for the sessions and settings that it stored.

That release (commit 4883433) made the files in fixtures/released. After adding a command here, run
`TIDEMARK_BUILD=ITS_BUILD python3 -m support.released` in tests/ to store its answer.
"""

import functools
import gzip
import json
import lzma
import re
import shutil
import tempfile
from pathlib import Path

from support.places import FIXTURES
from support.tidemark import Tidemark

FOLDER = FIXTURES / "released"
ANSWERS = FOLDER / "answers.json.xz"
EXPORTS = "raw-json raw-csv folded speedscope firefox chrome callgrind pprof".split()
RANGE = "--from=0.2 --to=0.5"
ON_EACH_SESSION = [
    "summary",
    "summary --json",
    f"summary --json --all {RANGE}",
    "stats",
    "stats --json",
    "findings --json",
    *(f"report --format={name}" for name in ("flat", "graph", "html", "json")),
    "report --details --merge-threads --no-settings",
    f"report --hide-libraries {RANGE}",
    *(f"export --format={name} --output=-" for name in EXPORTS),
]
COMMANDS = [
    *(f"{table} list{flag}" for table in ("collectors", "filters") for flag in ("", " --json")),
    *(
        f"{command} {session}.tidemark"
        for session in ("gc", "sample", "trace", "cut")
        for command in ON_EACH_SESSION
    ),
]


def install(tidemark):
    """Gives it the stored settings as its own, and the sessions, with one cut inside a frame."""
    tidemark.settings_file.parent.mkdir(parents=True)
    shutil.copy(FOLDER / "settings.ini", tidemark.settings_file)
    for session in FOLDER.glob("*.tidemark"):
        shutil.copy(session, tidemark.folder)
    whole = (FOLDER / "sample.tidemark").read_bytes()
    (tidemark.folder / "cut.tidemark").write_bytes(whole[: len(whole) * 2 // 3])


def answer(tidemark, command):
    """The exit status and the output, less what depends on zlib, fonts or the version number."""
    result = tidemark.run(*command.split(), status=None, text=False)
    if result.stdout.startswith(b"\x1f\x8b"):
        return [result.returncode, gzip.decompress(result.stdout).hex("\n", -32)]
    text = re.sub(r"(?s)<svg .*?</svg>", "<svg/>", result.stdout.decode())
    return [result.returncode, re.sub(r"(?<=tidemark[@-])\d[\d.]*", "VERSION", text)]


@functools.cache
def stored_answers():
    return json.loads(lzma.decompress(ANSWERS.read_bytes()))


def store_answers():
    with tempfile.TemporaryDirectory() as folder:
        tidemark = Tidemark(Path(folder))
        install(tidemark)
        answers = {command: answer(tidemark, command) for command in COMMANDS}
    ANSWERS.write_bytes(lzma.compress(json.dumps(answers).encode()))


if __name__ == "__main__":
    store_answers()
