"""Each request of a session, and the least of Rails that the recorder takes for it."""

import json
import subprocess
from pathlib import Path
from typing import Any

from support.places import BUILD

STATES = ["unknown", "running", "gc", "descheduled", "gvl", "blocked", "waiting"]

# web(path, action) { } is a request labelled ShopController#action, job(name) { } is a job of that
# class, and query(sql) { } is a query. A web request runs `before` ahead of its controller.
STAND_INS = """
module Rails
  class Engine
    def call(env) = env[:app].call
  end
end
module ActionController
  class Metal
    def dispatch(name) = yield
  end
end
module ActiveJob
  module Execution
    def perform_now = yield
  end
end
module ActiveRecord
  module ConnectionAdapters
    class AbstractAdapter
      def log(sql) = yield
    end
  end
end
class ShopController < ActionController::Metal
  %i[show list health].each { |name| define_method(name) {} }
end
def web(action, before: nil, around: :then, &body)
  app = proc do
    before&.call
    send(around) { ShopController.new.dispatch(action, &body) }
  end
  Rails::Engine.new.call({ "REQUEST_METHOD" => "GET", "PATH_INFO" => "/", app: app })
end
JOBS = Hash.new do |jobs, name|
  jobs[name] = Object.const_set(name, Class.new { include ActiveJob::Execution }).new
end
def job(name, &body) = JOBS[name].perform_now(&body)
DATABASE = ActiveRecord::ConnectionAdapters::AbstractAdapter.new
def query(sql, &body) = DATABASE.log(sql, &body || proc {})
"""


def listed(session: Path, *arguments: object) -> dict[str, Any]:
    """As tests/recorder/list-requests.c prints them."""
    command = [str(word) for word in (BUILD / "tests/list-requests", session, *arguments)]
    return json.loads(subprocess.check_output(command))


def by_label(listing: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    groups: dict[str, list[dict[str, Any]]] = {}
    for request in listing["requests"]:
        groups.setdefault(request["label"], []).append(request)
    return groups
