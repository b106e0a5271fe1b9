"""The names that completion reads from source, against Ruby's reflection once it has loaded them.

Precision is the share of the names read from loaded files that exist. Recall is the share of the
methods written with `def` in those files that were read. A definition under a condition that was
false counts against precision.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from bench import measure
from support import redmine
from support.places import CLI, WORKLOADS

LIBRARIES = """
    benchmark bundler cgi csv delegate drb erb fileutils find forwardable getoptlong ipaddr irb json
    logger net/http observer open-uri open3 openssl optparse ostruct pathname pp pstore psych
    racc rdoc/rdoc reline resolv rinda/tuplespace ripper rubygems/installer securerandom set
    shellwords singleton socket tempfile time timeout tmpdir tsort uri weakref yaml
"""


def compare(name: str, folder: Path, loading: str, env: dict[str, str]) -> None:
    script = f"{loading}; require ARGV[0]; DefinedMethods.report(ARGV[1])"
    command = [redmine.RUBY, "-W0", "-e", script, WORKLOADS / "defined_methods.rb", folder]
    output = subprocess.check_output(list(map(str, command)), cwd=folder, env={**os.environ, **env})
    truth = json.loads(output.splitlines()[-1])
    listing = [str(CLI), "collectors", "names", str(folder), "--json"]
    methods = json.loads(subprocess.check_output(listing))["methods"]
    loaded = set(truth["files"])
    read = {method["name"] for method in methods if str(folder / method["file"]) in loaded}
    written = set(truth["written"])
    wrong, missed = read - set(truth["all"]), written - {method["name"] for method in methods}
    measure.report(f"{name}: methods written with def", len(written))
    measure.at_least(f"{name}: precision", 1 - len(wrong) / len(read), 0.97)
    measure.at_least(f"{name}: recall", 1 - len(missed) / len(written), 0.97)
    measure.report(f"{name}: reading {len(methods)} names (CPU s)", measure.run(listing).cpu)
    if "--list" in sys.argv:
        print("wrong:", *sorted(wrong), "\nmissed:", *sorted(missed))


def main() -> None:
    library = subprocess.check_output([redmine.RUBY, "-e", "print RbConfig::CONFIG['rubylibdir']"])
    loading = f"%w[{LIBRARIES}].each {{ require _1 }}"
    compare("standard library", Path(library.decode()), loading, {})
    home = redmine.build()
    compare("Redmine", home, "require './config/environment'; Rails.application.eager_load!",
            {"RAILS_ENV": "production", "LANG": "C.UTF-8", "BUNDLE_GEMFILE": str(home / "Gemfile")})


if __name__ == "__main__":
    main()
