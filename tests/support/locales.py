"""Real locales, compiled on demand, since a machine may have none installed."""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache

from support.places import SOURCE

LANGUAGES = (SOURCE / "po/LINGUAS").read_text().split()
LOCALES = {"de": "de_DE", "ja": "ja_JP"}


@cache
def speaking(language):
    """The environment of someone who speaks the language."""
    folder = tempfile.mkdtemp(prefix="tidemark-locale-")
    atexit.register(shutil.rmtree, folder)
    name = f"{LOCALES[language]}.UTF-8"
    command = ["localedef", "-i", LOCALES[language], "-f", "UTF-8", f"{folder}/{name}"]
    subprocess.run(command, check=True)
    return {"LOCPATH": folder, "LC_ALL": name}
