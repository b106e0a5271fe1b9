"""Programs whose memory goes a known way, and what is wrong with a report on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import findings
from support.places import CASES, FIXTURES
from support.tidemark import Tidemark

OWN, SHAPES = FIXTURES / "memory", findings.PROGRAMS / "growth.rb"
GROWING, LIVE_HEAP, DISABLED = "memory-growing", "live-heap-growing", "gc-disabled"


@dataclass(frozen=True)
class Program:
    path: Path
    answer: str
    arguments: Sequence[str] = ()
    holder: str = ""  # a part of its path
    mark: str = ""  # a part of the line that makes the leak
    finding: str = ""  # where only one will do
    is_small: bool = False  # so that only --heap need find it
    prints_pid: bool = False  # of the process that leaks

    @property
    def name(self) -> str:
        return self.arguments[0] if self.arguments else self.path.stem

    @property
    def can_be_fixed(self) -> bool:
        return "FIXED" in self.path.read_text()

    @property
    def line(self) -> int:
        lines = self.path.read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if self.mark in line)


def own_leak(name: str, holder: str, is_small: bool = False, prints_pid: bool = False) -> Program:
    return Program(OWN / name, "retained", (), holder, "# leaks", "", is_small, prints_pid)


def shape(name: str, finding: str = "") -> Program:
    return Program(SHAPES, "retained" if finding else "steady", [name], "KEPT" if finding else "",
                   finding=finding, prints_pid=name == "leaking-worker")


CASE_PROGRAMS = [
    Program(CASES / "memory/native_leak.rb", "native", finding=GROWING),
    Program(CASES / "memory/big_string_leak.rb", "retained", (), "@results", '"r" *', GROWING),
    Program(CASES / "memory/gc_left_disabled.rb", "uncollected", finding=DISABLED),
]
OWN_PROGRAMS = [
    own_leak("constant.rb", "PageCache::STORE"),
    own_leak("closure.rb", "seen"),
    own_leak("global.rb", "$audit", is_small=True),
    own_leak("thread_local.rb", "trail"),
    own_leak("forked_worker.rb", "RESULTS", prints_pid=True),
    Program(OWN / "fragmentation.rb", "fragmentation"),
    Program(OWN / "native_copy.rb", "native"),
    Program(OWN / "bounded_cache.rb", "steady"),
    Program(OWN / "boot.rb", "steady"),
]
HIDDEN_PROGRAMS = [
    own_leak("batch.rb", "KEPT", is_small=True),
    *[Program(OWN / "shutdown.rb", "retained", [kind], holder, "# leaks", is_small=True)
      for kind, holder in (("pool", "seen"), ("last-gc", "seen"), ("summary", "seen"),
                           ("method", "backlog"), ("server", "@sessions"))],
    *[Program(OWN / "kinds.rb", "retained", [kind], holder, is_small=True)
      for kind, holder in (("log", "$log"), ("classes", "KEPT"), ("threads", ""))],
    Program(OWN / "kinds.rb", "native", ["ruby-malloc"], is_small=True),
    Program(OWN / "filled_cache.rb", "steady"),
]
TABLE_PROGRAMS = [Program(OWN / "table.rb", "steady", [then]) for then in ("sleep", "look-up")]
SHAPE_PROGRAMS = [shape(name, finding or "") for name, finding in findings.SHAPES.items()]


@dataclass(frozen=True)
class Outcome:
    memory: Any
    findings: findings.Findings


def record(tidemark: Tidemark, ruby: str, program: Program, heap: bool,
           fixed: bool = False) -> Outcome:
    command = [ruby, program.path, *program.arguments, *["fixed"] * fixed]
    result = findings.record(tidemark, command, *["--heap"] * heap)
    return Outcome(tidemark.json("memory", result.session, "--json"), result)


def culprit_faults(program: Program, report: Any) -> list[str]:
    title = report["verdict"]["title"]
    holder = next(iter(report["retainers"]), {"path": ""})["path"]
    faults = [f"holder {holder}"] * (program.holder not in holder or program.holder not in title)
    if program.mark:
        site: Any = next(iter(report["sites"]), {"file": "", "line": 0})
        line = f"{Path(site['file'] or '').name}:{site['line']}"
        faults += [f"line {line}"] * (line != f"{program.path.name}:{program.line}" or
                                      line not in title)
    return faults


def faults(program: Program, outcome: Outcome, heap: bool, fixed: bool = False) -> list[str]:
    verdict, raised = outcome.memory["verdict"], outcome.findings.leaks
    answer = "steady" if fixed else program.answer
    if program.is_small and not heap and not raised:
        return []
    # Until a major GC, a leak and a full cache are the same to a recording without --heap.
    if not heap and verdict["answer"] == "unknown" and "last major GC" in verdict["text"]:
        return [f"findings {raised}"] * bool(raised)
    if not heap and program.name == "ruby-malloc" and "Ruby’s own malloc" in verdict["text"]:
        return []
    if verdict["answer"] != answer:
        return [f"{verdict['answer']}: {verdict['text']}"]
    if answer == "steady":
        return [f"findings {raised}"] * bool(raised)
    found = [f"findings {raised}"] * (not raised or bool(program.finding) and
                                      raised != {program.finding})
    found += ["settings"] * bool(outcome.findings.settings and answer != "fragmentation")
    if program.prints_pid and verdict["pid"] != int(outcome.findings.stdout):
        found.append(f"process {verdict['pid']}")
    return found + (culprit_faults(program, outcome.memory) if heap and program.holder else [])
