"""Reads method reports, and finds the outside programs that read exports."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

NODE_MODULES = Path(
    os.environ.get("TIDEMARK_NODE_MODULES", Path.home() / ".cache/tidemark/npm/node_modules")
)
NODE_PREFIX = Path(os.environ.get("TIDEMARK_NODE_PREFIX", Path.home() / ".cache/tidemark/node"))

# Recursion, two callers of one method, a collection, and names that could be taken for markup.
PROGRAM = """
class Shop
  def wait(time) = sleep(time)
  def down(n) = (wait(0.01); down(n - 1) if n > 0)
  def <=>(_other) = wait(0.02)
  def tidy = GC.start
  def fill = Array.new(200_000) { Object.new }
  define_method("<script>") { wait(0.03) }
  def run = (down(2); self <=> 1; send("<script>"); fill; tidy)
end
worker = Thread.new { Thread.current.name = %(=a"<i>); Shop.new.wait(0.05); GC.start }
worker.join
Shop.new.run
"""


def need(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def need_module(name):
    if not (NODE_MODULES / name).is_dir():
        pytest.skip(f"the npm package {name} is not in {NODE_MODULES}")
    return NODE_MODULES / name


def output_of(*command, **options):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True, timeout=300, **options
    ).stdout


def page_in_chromium(url, folder):
    """The document once its scripts have run."""
    flags = """--headless --enable-unsafe-swiftshader --use-angle=swiftshader --disable-quic
        --no-first-run --disable-background-networking --disable-component-update --disable-sync
        --virtual-time-budget=9000 --window-size=1200,2000 --dump-dom""".split()
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    return output_of(need("chromium"), *flags, f"--user-data-dir={folder}/chromium", url)


def methods_by_name(tidemark, file, *flags):
    """The JSON report's methods, with threads merged."""
    report = tidemark.json("report", file, "--format", "json", "--merge-threads", *flags)
    return {method["name"]: method for thread in report["thread_profiles"]
            for method in thread["methods"]}
