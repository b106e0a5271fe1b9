"""Runs tidemark-cli as a user would, in a private home folder."""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import time

from support.places import CLI


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


class Tidemark:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir(exist_ok=True)
        self.settings_file = self.home / ".config/tidemark/settings.ini"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("XDG_", "RUBY", "LANGUAGE"))
        }
        self.env = {**inherited, "HOME": str(self.home), "LC_ALL": "C.UTF-8"}
        self._numbers = itertools.count(1)

    def run(self, *arguments, status=0, env=None, text=True, timeout=300, **options):
        """Checks the exit status, unless `status` is None."""
        result = subprocess.run(
            [CLI, *map(str, arguments)],
            capture_output=True,
            cwd=self.folder,
            env={**self.env, **(env or {})},
            text=text,
            timeout=timeout,
            **options,
        )
        assert status in (None, result.returncode), f"exit {result.returncode}: {result.stderr}"
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, **options).stdout)

    def summary(self, file, *flags, **options):
        return self.json("summary", file, "--json", *flags, **options)

    def write(self, source):
        """Saves Ruby source as a program, and returns its path."""
        path = self.folder / f"program{next(self._numbers)}.rb"
        path.write_text(source)
        return path

    def record(self, command, *flags, **options):
        """Returns the finished process, with the session's path as `.session`."""
        session = self._new_session()
        result = self.run("record", "-o", session, *flags, "--", *command, **options)
        result.session = session
        return result

    @contextlib.contextmanager
    def start_recording(self, command, *flags, **options):
        """Yields the running tidemark-cli, with the session's path as `.session`."""
        session = self._new_session()
        with subprocess.Popen(
            [CLI, "record", "-o", session, *flags, "--", *command],
            cwd=self.folder,
            env=self.env,
            start_new_session=True,
            stdout=subprocess.PIPE,
            text=True,
            **options,
        ) as cli:
            cli.session = session
            try:
                yield cli
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(cli.pid, signal.SIGKILL)
                raise

    def _new_session(self):
        return self.folder / f"run{next(self._numbers)}.tidemark"
