#!/usr/bin/env python3
"""Fails the build if an include points to a higher layer, or if folders include each other."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# From the bottom up, each layer with those directly beneath it. It may also use what they may.
# Each folder that a star matches is a layer of its own, so pages cannot include each other.
LAYERS: dict[str, tuple[str, ...]] = {
    "app/format": (),
    "app/recorder/base": ("app/format",),
    "app/recorder": ("app/recorder/base",),
    "app/core": ("app/format",),
    "app/settings": ("app/core",),
    "app/analysis/profile": ("app/core",),
    "app/analysis": ("app/analysis/profile", "app/settings"),
    "app/import": ("app/core",),
    "app/chart": ("app/analysis",),
    "app/export": ("app/chart",),
    "app/launch": ("app/analysis",),
    "app/cli": ("app/export", "app/import", "app/launch"),
    "ui/widgets": ("app/export", "app/import", "app/launch"),
    "ui/pages/*": ("ui/widgets",),
    "ui/shell": ("ui/pages/*",),
}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def layer_of(file: PurePosixPath) -> tuple[str, PurePosixPath] | None:
    """The innermost layer that holds the file, and that layer's folder."""
    for folder in file.parents:
        for layer in (str(folder), str(folder.parent / "*")):
            if layer in LAYERS:
                return layer, folder
    return None


def is_beneath(lower: str, upper: str) -> bool:
    return any(lower == layer or is_beneath(lower, layer) for layer in LAYERS[upper])


def may_include(file: PurePosixPath, header: PurePosixPath) -> bool:
    own, other = layer_of(file), layer_of(header)
    return own is not None and other is not None and (own == other or is_beneath(other[0], own[0]))


def includes(root: Path) -> Iterator[tuple[PurePosixPath, PurePosixPath]]:
    """Each source file with each of the project's files that it includes."""
    for path in sorted([*root.glob("app/**/*.[ch]"), *root.glob("ui/**/*.[ch]")]):
        for name in INCLUDE.findall(path.read_text(encoding="utf-8")):
            places = (folder / name for folder in (path.parent, root / "app", root))
            header = next((place.resolve() for place in places if place.is_file()), None)
            if header and header.is_relative_to(root):
                yield PurePosixPath(path.relative_to(root)), PurePosixPath(header.relative_to(root))


def faults(root: Path) -> Iterator[str]:
    folders: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for file, header in includes(root):
        if not may_include(file, header):
            yield f"{file}: error: {header} is not in a layer beneath this file's"
        elif file.parent != header.parent:
            folders.add(str(file.parent), str(header.parent))
    try:
        folders.prepare()
    except graphlib.CycleError as circle:
        yield "error: these folders include each other: " + ", ".join(circle.args[1][1:])


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve())) or None)
