"""A private X server, session bus and accessibility bus, so that window tests need no display."""

import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

# Only the accessibility bus may be started on demand: no portals, keyrings or file systems.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <servicedir>{folder}/services</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>"""
A11Y_SERVICE = Path("/usr/share/dbus-1/services/org.a11y.Bus.service")


@contextlib.contextmanager
def server(*command):
    """Runs a server and its children, and gives the first line that it prints."""
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    )
    try:
        line = process.stdout.readline().decode().strip()
        assert line, f"{command[0]} did not start"
        yield line
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextlib.contextmanager
def private_desktop():
    """Points this process at a new desktop, and gives the variables that lead a program to it."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tidemark-")))
        (folder / "services").mkdir()
        (folder / "services" / A11Y_SERVICE.name).write_text(A11Y_SERVICE.read_text())
        (folder / "bus.conf").write_text(BUS_CONFIG.format(folder=folder))
        for name in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "GTK_A11Y", "NO_AT_BRIDGE"):
            os.environ.pop(name, None)

        screen = ("-screen", "0", "2560x1600x24", "-dpi", "96", "-nolisten", "tcp", "-noreset")
        display = stack.enter_context(server("Xvfb", "-displayfd", "1", *screen))
        variables = {"DISPLAY": f":{display}", "XDG_RUNTIME_DIR": str(folder)}
        os.environ.update(variables)
        variables["DBUS_SESSION_BUS_ADDRESS"] = stack.enter_context(
            server("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address")
        )
        os.environ.update(variables)
        yield variables
