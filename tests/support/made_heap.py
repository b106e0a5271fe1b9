"""Packs a heap graph of chosen objects, as the recorder's walk would have.

    heap = MadeHeap()
    audit = heap.module("Audit")
    recent = heap.add("Array", 4000, audit, CONSTANT, "RECENT")
    entry = heap.add("Audit::Entry", 40, recent, ELEMENT)
    heap.add("String", 4137, entry, VARIABLE, "@payload", sample=7)
    heap.link(ROOT_OBJECT, entry, GLOBAL, "$last")
    packed = heap.pack()

app/format/packed-heap.h gives the layout.
"""

from typing import Iterable, Optional

(INTERNAL, ROOT, GLOBAL, CONSTANT, VARIABLE, MEMBER, ELEMENT, KEY, LOCAL, THREAD, THREAD_LOCAL,
 CLASS) = range(12)
ROOT_OBJECT = 0

_END, _CLASS, _LINK, _ROOT, _SAMPLED = range(5)
_OBJECT = 8


def _fields(numbers: Iterable[int], *texts: str) -> bytes:
    packed = bytearray()
    for number in numbers:
        while number >= 128:
            packed.append(number & 127 | 128)
            number >>= 7
        packed.append(number)
    return bytes(packed) + b"".join(_fields([len(text.encode())]) + text.encode() for text in texts)


class MadeHeap:
    """Objects count from 1. A class whose name is in brackets is internal."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self._class_of: list[int] = []
        self._references: list[list[tuple[int, int]]] = [[]]
        self._classes: dict[tuple[str, str], int] = {}
        self._links = {(INTERNAL, ""): 0}
        self._sampled: list[tuple[int, int]] = []
        self._top: Optional[int] = None

    def add(self, class_name: str, size: int = 40, holder: Optional[int] = None,
            kind: int = INTERNAL, name: str = "", sample: int = 0, own_name: str = "") -> int:
        """`sample` is the id of the sampled object that it is."""
        self.sizes.append(size)
        self._class_of.append(self._classes.setdefault((class_name, own_name), len(self._classes)))
        self._references.append([])
        made = len(self.sizes)
        if holder is not None:
            self.link(holder, made, kind, name)
        if sample:
            self._sampled.append((made, sample))
        return made

    def module(self, name: str, size: int = 400) -> int:
        """One that is a constant of Object."""
        if self._top is None:
            self._top = self.add("Class", 400, ROOT_OBJECT, CONSTANT, "Object", own_name="Object")
        return self.add("Module", size, self._top, CONSTANT, name, own_name=name)

    def link(self, holder: int, target: int, kind: int = INTERNAL, name: str = "") -> None:
        link = self._links.setdefault((kind, name), len(self._links))
        self._references[holder].append((2 + 2 * link, target))

    def pack(self) -> bytes:
        parts = [b"TMHG\1"]
        parts += [_fields([_CLASS, name.startswith("(")], name, own) for name, own in self._classes]
        parts += [_fields([_LINK, kind], name) for kind, name in list(self._links)[1:]]
        parts += [_fields([_ROOT, *reference]) for reference in self._references[ROOT_OBJECT]]
        for row, size, references in zip(self._class_of, self.sizes, self._references[1:]):
            parts += [_fields([_OBJECT + 4 * row, size]), *map(_fields, references), b"\0"]
        parts += [_fields([_SAMPLED, *sampled]) for sampled in self._sampled]
        return b"".join(parts) + _fields([_END, len(self.sizes)])
