"""What tune gains on a program with GC spikes, and claims for one that waits, on each Ruby."""

import json
import subprocess
from typing import Any

from bench.measure import at_most, report
from support.places import CLI, WORKLOADS, rubies


def tune(ruby: str, workload: str) -> Any:
    command = [str(CLI), "tune", "--no-settings", "--json", "--collect", "Server#handle", "--",
               ruby, str(WORKLOADS / workload)]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def main() -> None:
    for ruby in rubies():
        result = tune(ruby, "spikes_gc.rb")
        chosen = result["best"] or "baseline"
        best = next(each for each in result["candidates"] if each["id"] == chosen)
        name = f"{ruby.label} spikes_gc.rb, {chosen} / baseline"
        at_most(f"{name}: p99", 1 + best["p99"]["change"], 0.5)
        report(f"{name}: peak RSS", 1 + best["peak_rss"]["change"])

        candidates = tune(ruby, "spikes_io.rb")["candidates"]
        at_most(f"{ruby.label} spikes_io.rb: latency gains claimed",
                sum(each["latency_gain"] for each in candidates), 0)


if __name__ == "__main__":
    main()
