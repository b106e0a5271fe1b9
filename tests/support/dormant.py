"""Opens sessions as a launcher does (app/format/standby.h), but in milliseconds, and reads nothing
of them except whether they began and ended."""

import ctypes
import itertools
import mmap
import platform
import shutil
import struct
import sys
import time
from pathlib import Path
from typing import Callable

from support.places import BUILD
from support.tidemark import Tidemark

RECORDER = BUILD / "app/recorder/tidemark_recorder.rb"

_FUTEX_CALL = {"x86_64": 202, "aarch64": 98}[platform.machine()]
_FUTEX_WAKE = 1
_TURN, _FOLDER, _SIZE = 4, 8, 8 + 4096 + 64  # in the standby file
_ORIGIN, _STOPPED = 24, 33  # in the control file


def attach_snippet(folder: Path) -> str:
    """What `attach` has a program evaluate."""
    return (
        f"::Thread.start('{RECORDER}','{folder}','')"
        "{|r,f,k|begin;::Thread.current[:tidemark]=true;(::RubyVM.instance_variable_get(:@tidemark)"
        "||::RubyVM::InstructionSequence.compile_file(r).eval).attach(f,k);rescue ::Exception;end}"
    )


def control_file(tidemark: Tidemark, *flags: str) -> bytes:
    """The one that `record` makes of these flags."""
    tidemark.record(["sh", "-c", 'cp "$TIDEMARK_RECORDING/control" .'], *flags, status=None)
    return (tidemark.folder / "control").read_bytes()


def soon(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.002)


class Session:
    def __init__(self, folder: Path, control: bytes) -> None:
        self.folder = folder
        folder.mkdir()
        origin = struct.pack("Q", time.monotonic_ns())
        (folder / "control").write_bytes(control[:_ORIGIN] + origin + control[_ORIGIN + 8:])

    def spools(self) -> list[tuple[int, bool]]:
        """Where each one's records end, and whether it is closed."""
        headers = []
        for path in self.folder.glob("*.spool"):
            with path.open("rb") as spool:
                headers.append(struct.unpack("Q?", spool.read(9).ljust(9, b"\0")))
        return headers

    def wait_for(self, n_processes: int = 1) -> None:
        soon(lambda: sum(end > 0 for end, _ in self.spools()) >= n_processes)

    def ask_to_stop(self) -> None:
        with (self.folder / "control").open("r+b") as control:
            control.seek(_STOPPED)
            control.write(b"\1")

    def stop(self) -> None:
        self.ask_to_stop()
        soon(lambda: all(closed for _, closed in self.spools()))
        assert not (self.folder / "unsupported").exists()
        shutil.rmtree(self.folder)


class Launcher:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "standby"
        self.path.write_bytes((1).to_bytes(4, sys.byteorder).ljust(_SIZE, b"\0"))
        with self.path.open("r+b") as file:
            self._file = mmap.mmap(file.fileno(), _SIZE)
        self._turn = ctypes.c_uint32.from_buffer(self._file, _TURN)
        self._numbers = itertools.count()
        self.env = {"TIDEMARK_STANDBY": str(self.path), "RUBYOPT": f"-r{RECORDER}"}

    def make_session(self, control: bytes) -> Session:
        return Session(self.path.with_name(f"session{next(self._numbers)}"), control)

    def open_session(self, control: bytes, n_processes: int = 1) -> Session:
        session = self.make_session(control)
        self._turn.value += self._turn.value % 2
        name = bytes(session.folder) + b"\0"
        self._file[_FOLDER:_FOLDER + len(name)] = name
        self._turn.value += 1
        ctypes.CDLL(None).syscall(_FUTEX_CALL, ctypes.byref(self._turn), _FUTEX_WAKE, 1 << 30)
        session.wait_for(n_processes)
        return session
