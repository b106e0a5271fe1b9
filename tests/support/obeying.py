"""A program that stands by, and evaluates each line that it is sent."""

import contextlib
import json
import subprocess

from support.recorded import collections

# hold { } has a thread wait at `gate`, until release.
OBEYING = """
require "json"
require "objspace"
GATE, HELD = Queue.new, []
def gate = GATE.pop
def hold(&) = (HELD << Thread.new(&); Thread.pass until GATE.num_waiting == HELD.size)
def release = HELD.each { GATE << 1 }.each(&:join).clear.size
def probe(label) = (GC.start(full_mark: false); ($probes ||= {})[label] = GC.count)
def instructions(method)
  code = ObjectSpace.dump(RubyVM::InstructionSequence.of(method))[/references":\\["(\\w+)/, 1]
  body = File.binread("/proc/self/mem", 8, code.hex + 16).unpack1("Q")
  _, size, start = File.binread("/proc/self/mem", 16, body).unpack("LLQ")
  File.binread("/proc/self/mem", size * 8, start).unpack("Q*")
end
$stdout.sync = true
$stdin.each_line { puts JSON.generate(eval(_1)) }
"""


class Program:
    def __init__(self, tidemark, pid, cli=None):
        self.tidemark, self.pid, self.cli = tidemark, pid, cli

    def __call__(self, code):
        print(code, file=self.cli.stdin, flush=True)
        return json.loads(self.cli.stdout.readline())

    @contextlib.contextmanager
    def session(self, *names, mode="gc", initial="off"):
        """Yields the file's path. A leading "-" makes a name a Don't Collect."""
        rows = "".join(
            f"[Collector {number}]\nname={name.lstrip('-')}\n"
            f"status={'dont-' * name.startswith('-')}collect\n"
            for number, name in enumerate(names, 1))
        self.tidemark.settings_file.parent.mkdir(parents=True, exist_ok=True)
        self.tidemark.settings_file.write_text(
            f"[Tidemark]\nversion=1\n[Record]\nmode={mode}\n"
            f"[Collectors]\ninitial={initial}\n{rows}")
        path = self.tidemark.folder / f"{len(list(self.tidemark.folder.iterdir()))}.tidemark"
        self.tidemark.run("control", self.pid, "start", "-o", path)
        yield path
        if self.cli is None or self.cli.poll() is None:
            self.tidemark.run("control", self.pid, "stop")

    def probed_states(self, session):
        collected = {row["TIDEMARK_NUMBER"] for row in collections(self.tidemark, session)}
        return {label: number in collected for label, number in self("$probes").items()}


@contextlib.contextmanager
def standing_by(tidemark, ruby, source):
    command = [*ruby, tidemark.write(source + OBEYING)]
    with tidemark.start_recording(command, "--standby", stdin=subprocess.PIPE) as cli:
        program = Program(tidemark, cli.pid, cli)
        assert program("1") == 1
        yield program
    assert cli.returncode == 0
