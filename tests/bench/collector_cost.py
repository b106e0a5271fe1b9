"""What collectors cost programs that define many methods, and Redmine, beside plain Ruby."""

import fnmatch
import functools
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

from bench import measure
from support import redmine
from support.places import CASES, CLI, rubies

ROUNDS = 3
REQUESTS = 40
PROGRAMS: list[tuple[str, list[str], str]] = [
    ("ostruct.rb", ["20000"], "Job#name"),
    ("many_classes.rb", ["4000"], "App::*#*"),
    ("many_classes.rb", ["16000"], "App::*#*"),
    ("eval_allocs.rb", [], "App#call"),
]

HOT = """
def hot = nil
def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond)
start = cpu
500_000.times { hot }
p (cpu - start) / 500_000.0
"""

# Rails says for itself which actions it ran.
LOG_ACTIONS = """
Rails.application.config.after_initialize do
  ActiveSupport::Notifications.subscribe("process_action.action_controller") do |*, event|
    $stdout.syswrite("action #{event[:controller]}##{event[:action]}\\n")
  end
end
"""


def recorded(session: Path, name: str) -> list[str | Path]:
    return [CLI, "record", "--no-settings", "-o", session, "--mode", "gc", "--collect", name, "--"]


def defining_methods(session: Path) -> None:
    for ruby in rubies():
        yjit = [("yjit_lost.rb", list[str](), "Job#call")] if ruby.version >= (3, 3) else []
        ratios = {}
        for program, arguments, name in PROGRAMS + yjit:
            plain = [ruby, *ruby.yjit_flags, CASES / "harm" / program, *arguments]
            times = measure.interleave({
                "plain": lambda: measure.run(plain).cpu,
                "ours": lambda: measure.run([*recorded(session, name), *plain]).cpu,
            }, ROUNDS)
            label = f"{ruby.label}: {' '.join([program, *arguments])}, {name} / plain"
            ratios[" ".join(arguments)] = measure.median_ratio(times["ours"], times["plain"])
            measure.report(label, ratios[" ".join(arguments)])
        label = f"{ruby.label}: cost of each of 16000 classes / of 4000"
        measure.at_most(label, ratios["16000"] / ratios["4000"], 1.5)


def hot_calls(session: Path) -> None:
    """A Don't Collect's call is timed too, but is no request."""
    for ruby in rubies():
        plain = [ruby, "--disable-gems", "-e", HOT]
        start = [CLI, "record", "--no-settings", "-o", session, "--mode", "gc"]
        commands = {"plain": plain, **{flag: [*start, flag, "hot", "--", *plain]
                                       for flag in ("--collect", "--dont-collect")}}
        times = measure.interleave({
            name: functools.partial(nanoseconds_per_call, command)
            for name, command in commands.items()}, ROUNDS)
        added = min(times["--collect"]) - min(times["plain"])
        measure.at_most(f"{ruby.label}: ns that a Collect adds to a call", added, 1000)
        measure.report(f"{ruby.label}: a hot Collect / a hot Don't Collect",
                       measure.median_ratio(times["--collect"], times["--dont-collect"]))


def nanoseconds_per_call(command: list[str | Path]) -> float:
    return float(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def boot_cpu(folder: Path, prefix: list[str | Path]) -> float:
    with redmine.serve(folder, prefix) as server:
        clock = (~server.pid << 3) | 2  # its CPU clock, as clock_getcpuclockid() gives it
        return time.clock_gettime(clock)


def booting_redmine(folder: Path, session: Path) -> None:
    names = ["*Controller#show", "IssuesController#index", "call"]
    jobs = {"plain": lambda: boot_cpu(folder, [])}
    for name in names:
        jobs[name] = functools.partial(boot_cpu, folder, recorded(session, name))
    times = measure.interleave(jobs, ROUNDS)
    for name in names:
        ratio = measure.median_ratio(times[name], times["plain"])
        measure.report(f"Redmine's boot, {name} / plain", ratio)


def counting_on_redmine(folder: Path, session: Path) -> None:
    for name in ("*Controller#show", "IssuesController#index"):
        with redmine.serve(folder, recorded(session, name), initializer=LOG_ACTIONS) as server:
            server.load(REQUESTS)
        actions = re.findall(r"^action (\S+)$", (folder / "puma.log").read_text(), re.MULTILINE)
        truth = len(fnmatch.filter(actions, name))
        summary = json.loads(subprocess.check_output([CLI, "summary", "--json", session]))
        calls = summary["collectors"][0]["calls"]
        measure.report(f"Redmine: calls of {name}", calls, f"= {truth}", calls == truth)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        session = folder / "bench.tidemark"
        hot_calls(session)
        defining_methods(session)
        counting_on_redmine(folder, session)
        booting_redmine(folder, session)


if __name__ == "__main__":
    main()
