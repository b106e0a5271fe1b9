"""Times commands that take short turns, so that a machine whose speed wanders slows all alike."""

import os
import select
import signal
import subprocess
import time
from typing import Mapping, Sequence

SHORTEST_TURN = 0.02  # seconds

Command = Sequence[object]
Environment = Mapping[str, str]


class Runner:
    """A command that, with its children, runs only during its turns."""

    def __init__(self, command: Command, env: Environment) -> None:
        self.words = [str(word) for word in command]
        self.env = {**os.environ, **env}
        self.child: subprocess.Popen[bytes] | None = None
        self.wall = 0.0

    @property
    def done(self) -> bool:
        return self.child is not None and self.child.returncode is not None

    def take_turn(self, seconds: float) -> None:
        start = time.perf_counter()
        if self.child:
            os.killpg(self.child.pid, signal.SIGCONT)
        else:
            self.child = subprocess.Popen(self.words, env=self.env, start_new_session=True,
                                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        exit_notice = os.pidfd_open(self.child.pid)
        ended = select.select([exit_notice], [], [], seconds)[0]
        os.close(exit_notice)
        if not ended:
            os.killpg(self.child.pid, signal.SIGSTOP)
        self.wall += time.perf_counter() - start
        if ended and self.child.wait() != 0:
            raise subprocess.CalledProcessError(self.child.returncode, self.words)

    def kill(self) -> None:
        if self.child and not self.done:
            os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()


def run_once(commands: Mapping[str, Command], env: Environment,
             expected: Mapping[str, float]) -> dict[str, float]:
    """A command's turns are in proportion to its expected time, so that all end together."""
    runners = {name: Runner(command, env) for name, command in commands.items()}
    try:
        while waiting := [name for name, runner in runners.items() if not runner.done]:
            for name in waiting:
                runners[name].take_turn(SHORTEST_TURN * expected[name] / min(expected.values()))
    finally:
        for runner in runners.values():
            runner.kill()
    return {name: runner.wall for name, runner in runners.items()}


def wall_times(commands: Mapping[str, Command],
               rounds: Sequence[Environment]) -> dict[str, list[float]]:
    """Each command's seconds in each round."""
    history = [dict.fromkeys(commands, 1.0)]
    for env in rounds:
        history.append(run_once(commands, env, history[-1]))
    return {name: [walls[name] for walls in history[1:]] for name in commands}
