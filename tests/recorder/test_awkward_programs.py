"""Seeded awkward programs behave alike, recorded and unrecorded."""

import os
import subprocess

import pytest

from support import awkward
from support.recorded import MODES, collector_calls, collector_flags

SEEDS = range(int(os.environ.get("TIDEMARK_AWKWARD_SEEDS", 4)))

# Ruby's own caches move both figures a little. One object a round would pass either limit.
MORE_ALLOCATIONS = 50
MORE_SURVIVORS = 30
assert max(MORE_ALLOCATIONS, MORE_SURVIVORS) < awkward.ROUNDS


@pytest.mark.parametrize("seed", SEEDS)
def test_recording_changes_nothing(tidemark, ruby, seed):
    program = tidemark.write(awkward.program(seed * 100 + sum(ruby.version)))
    commands = [[ruby, "--disable-gems", program]]
    if seed // 2 % 2:
        commands.append([ruby, "--disable-gems", *ruby.yjit_flags, program])
    command = commands[-1]
    # YJIT changes both figures by itself, and is off in part of a recorded run.
    plain = [
        awkward.Outcome.read(subprocess.check_output(each, env=tidemark.env, text=True))
        for each in commands
    ]

    choices = list(awkward.COLLECTORS.values())
    for number, mode in enumerate(MODES):
        collectors = choices[(seed + number) % len(choices)]
        flags = ["--mode", mode, "--initial", "off" if seed % 3 else "on"]
        flags += ["--heap"] if seed % 4 == 0 and seed // 4 % 3 == number else []
        result = tidemark.record(command, *flags, *collector_flags(*collectors))
        recorded = awkward.Outcome.read(result.stdout)

        assert recorded.output == plain[-1].output
        assert recorded.allocated <= max(run.allocated for run in plain) + MORE_ALLOCATIONS
        assert recorded.survivors <= max(run.survivors for run in plain) + MORE_SURVIVORS
        # Up to 3.2, a GC can start unannounced inside the program's TracePoint#disable.
        assert ("missed" if ruby.version > (3, 2) else "missed a method") not in result.stderr
        assert list(collector_calls(tidemark, result.session).values()) == [
            sum(recorded.calls[kind] for kind in kinds) for kinds in collectors.values()
        ]
