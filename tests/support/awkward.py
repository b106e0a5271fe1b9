"""Writes programs that do what profilers find awkward, and that count their own calls."""

import random
from collections import Counter
from dataclasses import dataclass

ROUNDS = 60

# Every counted method is passed the slot that it counts itself in.
KINDS = ["job_run", "job_step", "other_run"]

# Collectors, each with the kinds of call that it means. A leading "-" makes a Don't Collect.
COLLECTORS = {
    "exact": {"App::Job#run": ["job_run"]},
    "wildcard": {"App::*#*": ["job_run", "job_step"]},
    "bare": {"run": ["job_run", "other_run"]},
    "dont-collect": {"App::Job#run": ["job_run"], "-App::Job#step": ["job_step"]},
}

PRELUDE = """
$stdout.sync = true
$VERBOSE = nil
JOB_RUN, JOB_STEP, OTHER_RUN = 0, 1, 2
CALLS = [0, 0, 0]
SEEN = Hash.new(0)
module App; end
class Payload; end
class Root; end
def reload
  App.send(:remove_const, :Job) if App.const_defined?(:Job, false)
  yield
  work
end
def work
  job = App::Job.new
  3.times { job.run(JOB_RUN) }
  job.step(JOB_STEP)
end
# For what allocates differently from one plain run to the next.
def uncounted
  before = GC.stat(:total_allocated_objects)
  yield
  $before += GC.stat(:total_allocated_objects) - before
end
def report_calls = puts("calls #{CALLS.join(" ")}")
def note(point)
  SEEN["#{point.event} #{point.method_id} #{File.basename(point.path.to_s)}"] += 1
end
"""

ENDING = """
App.send(:remove_const, :Job)
allocated = GC.stat(:total_allocated_objects) - $before
# Up to 3.2, Ruby's cache of calls from C keeps the classes in it alive.
8000.times { Class.new.new }
4.times { GC.start }
SEEN.sort.each { |key, count| puts "#{key}: #{count}" }
report_calls
classes = ObjectSpace.each_object(Class).count { |klass| Root > klass }
puts "figures #{allocated} #{ObjectSpace.each_object(Payload).count + classes}"
"""

# Ways to make a class App::Job with the methods RUN and STEP. A PAYLOAD lives as long as its owner.
DEFINITIONS = [
    "class App::Job < Root; KEPT = PAYLOAD; RUN; STEP; end",
    "App.const_set(:Job, Class.new(Root) { @kept = PAYLOAD; RUN; STEP })",
    "base = Class.new(Root) { RUN }; class App::Job < base; STEP; end",
    "base = Class.new(Root); class App::Job < base; STEP; end; base.class_eval { RUN }",
    "class App::Job < Root; STEP; end; App::Job.include(Module.new { RUN })",
    "class App::Job < Root; STEP; end; App::Job.prepend(Module.new { RUN })",
    """base = Class.new(Root); class App::Job < base; STEP; end
       base.include(Module.new { def self.included(_) = nil; RUN })""",
    """class App::Job < Root; STEP; include($mixin = Module.new); end
       $mixin.include(Module.new { RUN }); $mixin = nil""",
    "class App::Job < Root; def self.method_added(*) = nil; end; App::Job.class_eval { RUN; STEP }",
    """base = Class.new(Root) { def self.inherited(_) = nil; RUN }
       class App::Job < base; STEP; end""",
    "App.const_set(:Job, Class.new(Root) { RUN; STEP }.dup)",
    "class App::Job < Root; RUN; STEP; end; App::Job.freeze",
]

BODIES = [
    "def NAME(slot) = (CALLS[slot] += 1; itself)",
    "def NAME(slot, extra = [slot]) = (CALLS[slot] += 1; extra.each { return self })",
    "def NAME(slot); CALLS[slot] += 1; raise 'x'; rescue RuntimeError; self.class; end",
    "define_method(:NAME) { |slot| CALLS[slot] += 1; itself }",
    "kept_NAME = PAYLOAD; define_method(:NAME) { |slot| CALLS[slot] += 1; [kept_NAME] }",
    "class_eval('def NAME(slot) = (CALLS[slot] += 1; self.class)')",
]

SCENES = [
    "object = PAYLOAD; object.define_singleton_method(:run) { |slot| CALLS[slot] += 1 }\n"
    "object.run(OTHER_RUN)",
    "object = PAYLOAD; eval('def object.run(slot) = (CALLS[slot] += 1; itself)')\n"
    "object.run(OTHER_RUN)",
    "PAYLOAD.extend(Module.new { RUN }).run(OTHER_RUN)",
    "Class.new(Root) { RUN }.new.run(OTHER_RUN)",
    "eval('[1, 2].each { |x| [3].each { |y| SEEN[\"eval\"] += x * y } }')",
    "App::Job.new.instance_eval('run(JOB_RUN)')",
    "Class.new(App::Job).new.run(JOB_RUN)",
    "(uncounted { GC.compact }; work) if round % 20 == 7",
    "GC.start(full_mark: false, immediate_sweep: false) if round % 5 == 0",
    "TracePoint.new(:call, :return) { note(_1) }\n"
    "  .enable(target: App::Job.instance_method(:run)) { work }\n"
    "work",
    "trace = TracePoint.new(:call, :line, :c_call, :class, :end, :raise) { note(_1) }\n"
    "trace.enable { reload { DEFINITION } } if round % 10 == 3",
    "ObjectSpace.each_object(TracePoint, &:disable) if round % 30 == 1",
    "if round % 30 == 2\n"
    "  App.send(:remove_const, :Job)\n"
    "  class App::Job < Root; def run(depth) = ($depth = depth; run(depth + 1)); end\n"
    "  uncounted do App::Job.new.run(1); rescue SystemStackError; end\n"
    "  CALLS[JOB_RUN] += $depth\n"
    "  reload { DEFINITION }\n"
    "end",
    "if round % 30 == 4\n"
    "  Process.wait(fork { CALLS.fill(0); reload { DEFINITION }; report_calls; EXIT })\n"
    "  SEEN[\"child #{$?.exitstatus}\"] += 1\n"
    "end",
    "Thread.new { work }.join if round % 4 == 0",
    "Fiber.new { work }.resume if round % 4 == 1",
]


def _fill(text: str, chance: random.Random) -> str:
    """Replaces the placeholders, which are the words in capitals."""
    if "DEFINITION" in text:
        definition = _fill(chance.choice(DEFINITIONS), chance)
        quoted = f"eval(<<~'CODE')\n{definition}\nCODE\n"
        text = text.replace("DEFINITION", f"\n{quoted}")
    for name in ("run", "step"):
        body = chance.choice(BODIES).replace("NAME", name)
        for before in " ;":
            text = text.replace(before + name.upper(), before + body)
    return text.replace("PAYLOAD", "Payload.new").replace("EXIT", chance.choice(["exit", "exit!"]))


def program(seed: int) -> str:
    chance = random.Random(seed)
    steps = ["reload { DEFINITION }"] * 2 + chance.sample(SCENES, 8)
    chance.shuffle(steps)
    body = "\n".join(_fill(step, chance) for step in steps)
    first = _fill("reload { DEFINITION }", chance)
    return (
        f"{PRELUDE}{first}\n$before = GC.stat(:total_allocated_objects)\n"
        f"Thread.new do\n{ROUNDS}.times do |round|\n{body}\nend\nend.join\n{ENDING}"
    )


@dataclass
class Outcome:
    """What a program printed. Calls are apart, since how deep a stack gets depends on the JIT."""

    output: list[str]
    calls: Counter[str]
    allocated: int
    survivors: int

    @classmethod
    def read(cls, text: str) -> "Outcome":
        *lines, figures = text.splitlines()
        calls: Counter[str] = Counter()
        for line in lines:
            if line.startswith("calls "):
                calls.update(dict(zip(KINDS, map(int, line.split()[1:]))))
        _, allocated, survivors = figures.split()
        output = [line for line in lines if not line.startswith("calls ")]
        return cls(output, calls, int(allocated), int(survivors))
