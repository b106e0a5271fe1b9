"""The files that tell the desktop about Tidemark."""

import shutil
import subprocess

import pytest

from support.places import BUILD, SOURCE

APP_ID = "org.tidemark.Tidemark"


def run(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_desktop_file():
    result = run("desktop-file-validate", BUILD / f"data/{APP_ID}.desktop")
    assert (result.returncode, result.stdout) == (0, "")


def test_metainfo_lacks_only_a_homepage():
    result = run("appstreamcli", "validate", "--no-net", BUILD / f"data/{APP_ID}.metainfo.xml",
                 env={"LC_ALL": "C", "PATH": "/usr/bin:/bin"})
    faults = [line for line in result.stdout.splitlines() if line.startswith(("E:", "W:"))]
    assert "Validation" in result.stdout + result.stderr
    assert [fault for fault in faults if "url-homepage-missing" not in fault] == []


@pytest.mark.parametrize("name, content", [("a.tidemark", b"\1\2"), ("renamed", b"TIDEMARK\1\0")])
def test_sessions_are_known_by_name_or_content(tmp_path, name, content):
    packages = tmp_path / "mime/packages"
    packages.mkdir(parents=True)
    shutil.copy(SOURCE / f"data/{APP_ID}.mime.xml", packages)
    run("update-mime-database", packages.parent, check=True)
    (tmp_path / name).write_bytes(content)
    result = run("gio", "info", "-a", "standard::content-type", tmp_path / name,
                 env={"XDG_DATA_HOME": str(tmp_path), "PATH": "/usr/bin:/bin"})
    assert "application/x-tidemark" in result.stdout
