"""The build's check of includes, on small trees, and the names of the real one."""

import re
import subprocess
import sys
from collections import defaultdict

import pytest

from support.places import SOURCE


def check(root, includes):
    for file, header in includes:
        for path in (root / file, root / header):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        with (root / file).open("a") as text:
            print(f'#include "{header.removeprefix("app/")}"', file=text)
    command = [sys.executable, "-B", SOURCE / "app/check-includes.py", root]
    return subprocess.run(command, capture_output=True, text=True)


def test_includes_may_point_down(tmp_path):
    result = check(tmp_path, [("ui/shell/a.c", "ui/pages/one/a.h"),
                              ("ui/pages/one/a.h", "app/core/a.h"),
                              ("app/core/reader/a.c", "app/core/a.h")])
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("file, header", [
    ("app/core/a.c", "app/settings/a.h"),
    ("app/analysis/profile/a.c", "app/analysis/a.h"),
    ("app/import/a.c", "app/launch/a.h"),
    ("app/recorder/a.c", "app/core/a.h"),
    ("app/recorder/base/a.c", "app/recorder/gc/a.h"),
    ("ui/pages/one/a.c", "ui/pages/two/a.h"),
    ("ui/widgets/a.c", "ui/shell/a.h"),
])
def test_an_include_that_points_up_or_across_is_refused(tmp_path, file, header):
    result = check(tmp_path, [(file, header)])
    assert result.returncode == 1 and f"{file}: error: {header}" in result.stderr


def test_a_circle_of_folders_is_refused(tmp_path):
    result = check(tmp_path, [("app/core/x/a.c", "app/core/y/a.h"),
                              ("app/core/y/a.c", "app/core/z/a.h"),
                              ("app/core/z/a.c", "app/core/x/a.h")])
    assert result.returncode == 1 and "include each other" in result.stderr


def test_no_type_name_is_defined_twice():
    definition = re.compile(r"^\} (Tm\w+);|^typedef [^{;]*?\b(Tm\w+)(?:;|\)?\()|"
                            r"^G_DECLARE_\w+\((Tm\w+)", re.M)
    places = defaultdict(set)
    for path in [*SOURCE.glob("app/**/*.[ch]"), *SOURCE.glob("ui/**/*.[ch]")]:
        for names in definition.findall(path.read_text()):
            places["".join(names)].add(path.with_suffix(""))
    assert "TmSession" in places
    assert {name: files for name, files in places.items() if len(files) > 1} == {}
