"""Rails under Puma on loopback, with two workers of four threads, and wrk to load it."""

import contextlib
import re
import shutil
import subprocess
import time
import urllib.request

from support.places import WORKLOADS

# Each worker leaves a file with its GC.count and the requests that Rails says it served.
CONFIG = """
served = Queue.new
on_worker_boot do
  require "active_support"
  ActiveSupport::Notifications.subscribe("process_action.action_controller") { served << 1 }
end
on_worker_shutdown do
  GC.disable
  File.write("worker-#{Process.pid}", "#{GC.count} #{served.size}")
end
"""


def is_installed():
    return all(shutil.which(tool, path="/usr/bin") for tool in ("puma", "wrk"))


@contextlib.contextmanager
def serve(folder, prefix=(), env=None, rackup=WORKLOADS / "rails.ru", options=()):
    """Yields the URL once both workers are up. `prefix` goes before Puma's command line."""
    (folder / "puma.rb").write_text(CONFIG)
    log = folder / "puma.log"
    command = [
        *prefix, "/usr/bin/ruby", "/usr/bin/puma", "-C", "puma.rb", "-w", "2", "-t", "4:4",
        "-e", "production", "-b", "tcp://127.0.0.1:0", *options, rackup,
    ]
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while log.read_text().count("booted") < 2:
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield re.search(r"http://127\.0\.0\.1:\d+", log.read_text())[0] + "/"
    finally:
        server.terminate()
        server.wait(120)


def master_pid(folder):
    return int(re.search(r"Master PID: (\d+)", (folder / "puma.log").read_text())[1])


def get(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        return answer.read()


def load(url, seconds):
    """Returns how many requests were answered. Any that failed is an error."""
    command = ["/usr/bin/wrk", "-t1", "-c8", f"-d{seconds}s", "--timeout", "60s", url]
    report = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return int(re.search(r"(\d+) requests in", report)[1])


def workers(folder):
    """(GC.count, requests served) by process id."""
    return {
        int(path.name.split("-")[1]): tuple(map(int, path.read_text().split()))
        for path in folder.glob("worker-*")
    }
