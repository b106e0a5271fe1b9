"""What a heap snapshot holds, beside what the program and Ruby's ObjectSpace say of the heap."""

import json
import subprocess
from collections import Counter, deque
from typing import NamedTuple

import pytest

from support import chunks, made_heap as kinds
from support.places import BUILD, WORKLOADS
from support.tidemark import Tidemark

HEAP_PIECE, HEAP_END = 14, 15  # types of frame
STEPS = {
    kinds.INTERNAL: "", kinds.ROOT: "(root {})", kinds.GLOBAL: "{}", kinds.CONSTANT: "::{}",
    kinds.VARIABLE: ".{}", kinds.MEMBER: ".{}", kinds.ELEMENT: "[]", kinds.KEY: ".keys[]",
    kinds.LOCAL: "(local {})", kinds.THREAD: "(thread {})", kinds.THREAD_LOCAL: "[:{}]",
    kinds.CLASS: ".class",
}
PATHS = {
    "Payload": "::Audit::RECENT[].@payload",
    "Private": "::Audit::HIDDEN",
    "OfModule": "::Audit.@state",
    "ClassVariable": "::Audit.@@shared",
    "Accented": "::ÉTÉ",
    "Encoded": "::N名.@été",
    "Binary": "::B\ufffd\ufffd",
    "Key": "$cache.keys[]",
    "Value": "$cache[]",
    "OfMain": "main.@top",
    "Generic": "::GENERIC.@note",
    "Wide": "::WIDE.@last",
    "Member": "::PAIR.right",
    "DataMember": "::POINT.x",
    "InSet": "::SEEN[]",
    "AfterShift": "::QUEUE[]",
    "Deep": "::CHAIN" + "[]" * 10_000,
    "Captured": "::CALLBACK(local captured)",
    "Receiver": "::BOUND(local self)",
    "InFinalizer": "(root finalizers)[](local resource)",
    "FiberLocal": "(thread main)[:log][]",
    "KeyInConstant": "(thread main)[:by_constant]",
    "ThreadVariable": "(thread main)[:tenant]",
    "UnderSecret": "(thread main)[:…]",
    "Running": "(thread worker)(local batch)",
    "OfWorker": "(thread worker)[:job]",
    "Suspended": "::PRODUCER(local page)",
}


class Row(NamedTuple):
    class_name: str
    own_name: str
    size: int
    references: list
    is_sampled: bool


class Walked:
    def __init__(self, folder, ruby):
        self.dump = folder / "dump.json"
        command = [ruby, "--disable-gems", WORKLOADS / "held_objects.rb", self.dump]
        self.result = Tidemark(folder).record(command, "--heap")
        listed = subprocess.check_output([BUILD / "tests/list-heap", self.result.session])
        self.rows = [Row(*row) for row in json.loads(listed)]
        self.counts = Counter(row.class_name for row in self.rows)
        self.held = {row.class_name[6:]: number for number, row in enumerate(self.rows)
                     if row.class_name.startswith("Held::")}
        top = next(row for row in self.rows if row.own_name == "Object")
        self.constants = {name: self.rows[target] for kind, name, target in top.references
                          if kind == kinds.CONSTANT}
        self._steps = {0: None}
        self._spread(lambda kind: kind != kinds.ROOT)
        self._spread(lambda kind: True)

    def _spread(self, may_follow):
        queue = deque(self._steps)
        while queue:
            holder = queue.popleft()
            for kind, name, target in self.rows[holder].references:
                if target not in self._steps and may_follow(kind):
                    self._steps[target] = (holder, STEPS[kind].format(name))
                    queue.append(target)

    def path(self, number):
        """The shortest, if possible one that does not begin at a root of Ruby's own."""
        steps = []
        while number:
            number, step = self._steps[number]
            steps.append(step)
        return "".join(reversed(steps)).removeprefix("::Object")

    def holders(self, number):
        return [row for row in self.rows if any(target == number for *_, target in row.references)]

    def bytes_from(self, *names):
        """Of those constants' values, and what they lead to through no class."""
        found = {id(self.constants[name]): self.constants[name] for name in names}
        queue = list(found.values())
        while queue:
            for kind, _, target in queue.pop().references:
                if kind != kinds.CLASS and id(self.rows[target]) not in found:
                    queue.append(found.setdefault(id(self.rows[target]), self.rows[target]))
        return sum(row.size for row in found.values())


@pytest.fixture(scope="module")
def recordings():
    return {}


@pytest.fixture
def walked(recordings, tmp_path, ruby):
    if ruby not in recordings:
        recordings[ruby] = Walked(tmp_path, ruby)
    return recordings[ruby]


def test_each_way_of_holding_has_its_name(walked):
    assert {name: walked.path(walked.held[name]) for name in PATHS} == PATHS
    # A new thread inherits the one, and its block captures the other.
    assert walked.path(walked.held["FiberStorage"]).endswith(")[:trace]")
    assert any([kinds.LOCAL, "top_local", walked.held["TopLocal"]] in row.references
               for row in walked.rows)


def test_a_class_named_in_another_encoding_is_readable(walked):
    assert walked.constants["C名"].own_name == "C名"
    assert walked.constants["SUBCLASSED"].class_name == "(anonymous C名)"


def test_weak_references_and_inline_caches_hold_nothing(walked):
    for name in "Weakly", "Cached":
        assert [row.own_name for row in walked.holders(walked.held[name])] == ["Object"]


def test_a_shared_buffer_counts_once(walked):
    assert walked.bytes_from("TEXT", "COPIES") == pytest.approx(1_000_000, rel=0.01)
    assert walked.bytes_from("COPIES") == pytest.approx(1_000_000, rel=0.01)
    assert walked.bytes_from("LIST", "SLICES") == pytest.approx(800_000, rel=0.01)


def test_sizes_and_references_are_those_of_object_space(walked):
    said = {name: (int(size), int(count))
            for name, size, count in map(str.split, walked.result.stdout.splitlines())}
    found = {name: (row.size, len({target for *_, target in row.references}))
             for name, row in walked.constants.items() if name in said}
    assert found == said and len(said) > 10


def test_it_has_what_dump_all_has_in_a_small_part_of_the_size(walked):
    dumped = [json.loads(line) for line in walked.dump.read_text(errors="replace").splitlines()]
    dumped = [row for row in dumped if row["type"] not in ("ROOT", "SHAPE")]
    objects = sum(row.get("imemo_type") != "fields" for row in dumped)
    assert len(walked.rows) == pytest.approx(objects, rel=0.01)
    assert sum(row.size for row in walked.rows) == pytest.approx(
        sum(row.get("memsize", 0) for row in dumped), rel=0.02)
    assert walked.counts["Kept"] == 3000
    frames = list(chunks.frames(walked.result.session.read_bytes()))
    packed = sum(end - start for kind, start, end in frames if kind == HEAP_PIECE)
    n_snapshots = sum(kind == HEAP_END for kind, *_ in frames)
    assert 0 < packed / n_snapshots < walked.dump.stat().st_size / 20


def test_garbage_and_the_recorder_are_left_out(walked):
    assert walked.counts["Garbage"] < 10  # a stale word of the stack can hold one
    assert not [row for row in walked.rows if row.own_name.startswith("Tidemark")]


def test_sampled_objects_are_marked(walked):
    assert any(row.is_sampled for row in walked.rows if row.class_name == "Kept")
    assert not any(row.is_sampled for row in walked.rows if row.own_name == "Object")


def test_no_contents_enter_the_file(walked):
    assert b"s3cr3t" in walked.dump.read_bytes()
    assert b"s3cr3t" not in walked.result.session.read_bytes()
