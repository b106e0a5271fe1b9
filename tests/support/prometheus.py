"""Reads metrics files, and runs Debian's node_exporter and Prometheus on loopback."""

import contextlib
import json
import re
import shutil
import subprocess
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import pytest

from support.tidemark import wait_until

Labels = dict[str, str]
SERIES = re.compile(r"tidemark_(\w+)\{(.*)\} (\S+)", re.S)
LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')


def _find(program: str) -> str:
    unpacked = shutil.which(program, path=Path.home() / ".cache/tidemark/prometheus/usr/bin")
    return unpacked or shutil.which(program) or pytest.skip(f"{program} needs ./dev prometheus")


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: "\n" if found[1] == "n" else found[1], text)


class Metrics:
    """One reading of a file. Names are without their `tidemark_`."""

    def __init__(self, path: Path) -> None:
        self.text = path.read_bytes()
        self.series: list[tuple[str, Labels, float]] = []
        for line in self.text.decode().split("\n")[:-1]:
            if not line.startswith("#"):
                found = SERIES.fullmatch(line)
                assert found, line
                labels = {name: _unescape(text) for name, text in LABEL.findall(found[2])}
                self.series.append((found[1], labels, float(found[3])))

    def by(self, name: str, *keys: str) -> dict[tuple[str, ...], float]:
        return {tuple(labels[key] for key in keys): value
                for other, labels, value in self.series if other == name}

    def total(self, name: str, **wanted: str) -> float | None:
        values = [value for other, labels, value in self.series
                  if other == name and wanted.items() <= labels.items()]
        return sum(values) if values else None

    def check(self) -> None:
        result = subprocess.run([_find("promtool"), "check", "metrics"], input=self.text,
                                capture_output=True)
        assert (result.returncode, result.stdout + result.stderr) == (0, b"")


@contextlib.contextmanager
def _serve(log: Path, program: str, *flags: str) -> Iterator[str]:
    """Yields its address. The system chooses the port."""
    command = [_find(program), "--web.listen-address=127.0.0.1:0", *flags]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as server:
        try:
            pattern = re.compile(r'msg="Listening on" address=(127\.0\.0\.1:\d+)\s')
            wait_until(lambda: pattern.search(log.read_text()) or server.poll() is not None)
            found = pattern.search(log.read_text())
            assert found, log.read_text()
            yield found[1]
        finally:
            server.kill()


class Prometheus:
    def __init__(self, address: str) -> None:
        self.address = address

    def query(self, expression: str, key: str = "program") -> dict[str, float]:
        """The values by one label; none while the server is starting."""
        url = f"http://{self.address}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
                rows = json.load(answer)["data"]["result"]
        except urllib.error.HTTPError as error:
            if error.code != 503:
                raise
            rows = []
        return {row["metric"].get(key, ""): float(row["value"][1]) for row in rows}


@contextlib.contextmanager
def scrape(textfiles: Path, folder: Path) -> Iterator[Prometheus]:
    with _serve(folder / "exporter.log", "prometheus-node-exporter", "--collector.disable-defaults",
                "--collector.textfile", f"--collector.textfile.directory={textfiles}",
                "--web.disable-exporter-metrics") as exporter:
        job = {"job_name": "node", "scrape_interval": "1s",
               "static_configs": [{"targets": [exporter]}]}
        (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
        with _serve(folder / "prometheus.log", "prometheus",
                    f"--config.file={folder / 'prometheus.yml'}",
                    f"--storage.tsdb.path={folder / 'series'}") as address:
            yield Prometheus(address)
