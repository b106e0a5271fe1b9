"""What recording costs on stdlib.rb, beside plain Ruby, stackprof and ruby-prof.

The commands of a comparison take turns, and a figure is the median of the rounds' ratios. On a heap
this small a few objects more can double the number of GCs, so each round starts all its
commands with another number of them.
"""

import os
import tempfile
from pathlib import Path

from bench import measure
from bench.turns import Command, wall_times
from support.places import CLI, WORKLOADS, rubies

ROUNDS = int(os.environ.get("TIDEMARK_BENCH_ROUNDS", 5))
SCALE = 30
TRACE_SCALE = 10
PROGRAM = WORKLOADS / "stdlib.rb"
ARMED = ["--initial", "off", "--collect", "Stdlib.markup", "--dont-collect", "Stdlib.options"]
NOT_ENTERED = ["--initial", "off", "--collect", "OptionParser#help"]

# The peers are started before the program loads, as Tidemark is, and write their results too.
STACKPROF = """
require "stackprof"
StackProf.start(mode: :wall, interval: 1000, raw: true)
at_exit { StackProf.stop; StackProf.results(File.join(__dir__, "stackprof.dump")) }
"""
RUBY_PROF = """
require "ruby-prof"
RubyProf.start
at_exit { RubyProf.stop }
"""
BALLAST = "$ballast = Array.new(Integer(ENV['BALLAST'])) { Object.new }"


def wall_ratios(commands: dict[str, Command], base: Command) -> dict[str, float]:
    with tempfile.NamedTemporaryFile("w", suffix=".rb") as ballast:
        print(BALLAST, file=ballast, flush=True)
        rounds = [{"RUBYOPT": f"-r{ballast.name}", "BALLAST": str(2000 * number)}
                  for number in range(ROUNDS)]
        walls = wall_times({"": base, **commands}, rounds)
    return {name: measure.median_ratio(walls[name], walls[""]) for name in commands}


def recorded(folder: Path, mode: str, flags: list[str], command: Command) -> Command:
    session = folder / "bench.tidemark"
    return [CLI, "record", "--no-settings", "-o", session, "--mode", mode, *flags, "--", *command]


def against_plain_ruby(folder: Path) -> None:
    for ruby in rubies():
        plain = [ruby, *ruby.yjit_flags, PROGRAM, SCALE]
        commands = {"gc mode, collectors firing": recorded(folder, "gc", ARMED, plain)}
        for mode in ("sample", "trace"):
            commands[f"{mode} mode, nothing entered"] = recorded(folder, mode, NOT_ENTERED, plain)
        for name, ratio in wall_ratios(commands, plain).items():
            label = " ".join([ruby.label, *ruby.yjit_flags])
            measure.at_most(f"{label}: {name} / plain", ratio, 1.05)


def against_peers(folder: Path) -> None:
    ruby = "/usr/bin/ruby"
    (folder / "with_stackprof.rb").write_text(STACKPROF)
    (folder / "with_ruby_prof.rb").write_text(RUBY_PROF)

    plain = [ruby, PROGRAM, SCALE]
    ratios = wall_ratios(
        {"ours": recorded(folder, "sample", [], plain), "plain": plain},
        [ruby, "-r", folder / "with_stackprof.rb", *plain[1:]],
    )
    measure.at_most("sampling / stackprof", ratios["ours"], 1.05)
    measure.report("sampling / plain", ratios["ours"] / ratios["plain"])

    plain = [ruby, PROGRAM, TRACE_SCALE]
    ratios = wall_ratios(
        {"peer": [ruby, "-r", folder / "with_ruby_prof.rb", *plain[1:]], "plain": plain},
        recorded(folder, "trace", [], plain),
    )
    measure.at_least("ruby-prof / tracing", ratios["peer"], 2)
    measure.report("tracing / plain", 1 / ratios["plain"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        against_peers(Path(folder))
        against_plain_ruby(Path(folder))


if __name__ == "__main__":
    main()
