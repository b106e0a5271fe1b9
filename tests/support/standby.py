"""A program that does as it is told, under `record --standby` or the like, as any user."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support.places import BUILD, CLI
from support.tidemark import Tidemark

# It evaluates each line of its input, and prints the result.
OBEDIENT = """
$stdout.sync = true
def early = 1
def late = 2
def work = (3.times { GC.start }; early; late; GC.count)
GC.disable
puts $$
while line = $stdin.gets
  p eval(line)
end
"""


class User:
    """Runs tidemark-cli in a folder that is also the user's home."""

    def __init__(self, cli: Path, folder: Path, env: dict[str, str], uid: int | None = None):
        self.cli, self.folder = cli, folder
        self.options: dict[str, Any] = {"cwd": folder, "env": env, "text": True}
        if uid is not None:
            self.options |= {"user": uid, "group": uid, "extra_groups": []}

    @classmethod
    def of(cls, tidemark: Tidemark) -> "User":
        return cls(CLI, tidemark.folder, tidemark.env)

    def run(self, *arguments: object, status: int = 0) -> str:
        """Returns what it said on standard error."""
        result = subprocess.run([str(self.cli), *map(str, arguments)], capture_output=True,
                                timeout=120, **self.options)
        assert result.returncode == status, result.stderr
        return str(result.stderr)

    @contextlib.contextmanager
    def serve(self, *flags: object, ruby: object = "/usr/bin/ruby", wrapper: tuple[str, ...] = (),
              code: str = OBEDIENT) -> Iterator["Served"]:
        command = [self.cli, "record", *flags, "--", *wrapper, ruby, "--disable-gems", "-e", code]
        with subprocess.Popen([os.fspath(w) if isinstance(w, os.PathLike) else str(w)
                               for w in command],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              start_new_session=True, **self.options) as launcher:
            try:
                yield Served(launcher)
            finally:
                if launcher.poll() is None:
                    os.killpg(launcher.pid, signal.SIGKILL)


class Served:
    def __init__(self, launcher: "subprocess.Popen[str]"):
        assert launcher.stdin and launcher.stdout
        self.launcher, self.input, self.output = launcher, launcher.stdin, launcher.stdout
        self.pid = int(self.output.readline())

    def ask(self, code: str) -> str:
        print(code, file=self.input, flush=True)
        return self.output.readline().strip()

    def end(self, status: int = 0) -> str:
        """Has the program exit, and returns what the launcher said in all."""
        _, said = self.launcher.communicate(f"exit {status}\n", timeout=120)
        assert self.launcher.returncode == status, said
        return said


@contextlib.contextmanager
def other_users(tidemark: Tidemark, *uids: int) -> Iterator[list[User]]:
    """For root: users with homes of their own, and a copy of the build that all can run."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        recorder = BUILD / "app/recorder"
        for file in [CLI, *recorder.glob("tidemark_*.rb"), *recorder.glob("tidemark_*.so")]:
            (root / file.relative_to(BUILD)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, root / file.relative_to(BUILD))
        (root / "build.ninja").touch()
        suppressions = shutil.copy(Path(__file__).with_name("leaks.supp"), root)
        subprocess.run(["chmod", "-R", "a+rX", root], check=True)
        users = []
        for uid in uids:
            home = root / str(uid)
            home.mkdir(mode=0o700)
            os.chown(home, uid, uid)
            env = {**tidemark.env, "HOME": str(home),
                   "LSAN_OPTIONS": f"print_suppressions=0:suppressions={suppressions}"}
            users.append(User(root / CLI.relative_to(BUILD), home, env, uid))
        yield users
