"""Memory over ten minutes of recording a threaded program, beside the program unrecorded."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from bench import measure
from support.places import CLI, rubies

SECONDS = int(os.environ.get("TIDEMARK_BENCH_SECONDS", 600))
MODES = ["gc", "sample", "trace"]

# Light enough for four copies to run at once. Classes and fibers come and go.
PROGRAM = """
class Server
  def handle(rows) = Class.new { def call(n) = Enumerator.new { |y| y << n }.next }.new.call(rows)

  def serve(stop)
    until Time.now > stop
      handle(Array.new(100) { |i| "item #{i}" })
      sleep 0.005
    end
  end
end
$stdout.sync = true
puts Process.pid
stop = Time.now + Integer(ARGV[0])
Array.new(3) { Thread.new { Server.new.serve(stop) } }.each(&:join)
"""


def resident_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain = [str(rubies()[-1]), "-e", PROGRAM, str(SECONDS + 5)]
        commands = {"plain": plain}
        for mode in MODES:
            flags = ["--mode", mode, "--allocations", "--collect", "Server#handle"]
            commands[mode] = [str(CLI), "record", "--no-settings", "-o", mode, *flags, "--", *plain]
        runs, pids = [], {}
        for name, command in commands.items():
            runs.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE))
            assert runs[-1].stdout
            pids[name] = int(runs[-1].stdout.readline())
            if name in MODES:
                pids[f"{name}, tidemark-cli"] = runs[-1].pid

        time.sleep(SECONDS * 0.2)
        early = {name: resident_mb(pid) for name, pid in pids.items()}
        time.sleep(SECONDS * 0.8)
        growth = {name: resident_mb(pid) - early[name] for name, pid in pids.items()}
        for run in runs:
            run.communicate()

        plain_growth = growth.pop("plain")
        measure.report("plain: MB gained after the first fifth of the run", plain_growth)
        for name, gained in growth.items():
            extra = gained - (plain_growth if name in MODES else 0)
            measure.at_most(f"{name}: MB gained beyond that", extra, 2)
        for mode in MODES:
            measure.report(f"{mode}: MB of session", (Path(folder) / mode).stat().st_size / 1e6)


if __name__ == "__main__":
    main()
