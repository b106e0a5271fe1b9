import subprocess

from support.places import BUILD
from support.window import TIMEOUT


def test_query(window):
    """The checks are in query-checks.c."""
    result = subprocess.run([BUILD / "tests/query-checks"], env=window.env, capture_output=True,
                            text=True, timeout=TIMEOUT)
    assert result.returncode == 0, result.stdout + result.stderr
