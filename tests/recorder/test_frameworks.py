"""Requests and queries are found in real frameworks, with no collector."""

import json
import subprocess
from collections import Counter

import pytest

from support import frameworks
from support.frameworks import PROGRAMS, RUBY
from support.tidemark import Tidemark

SECRET = "zqplantedsecret"
KEY = "7f3a9c1e5b8d2046zq"  # one that the application itself holds

needs_frameworks = pytest.mark.skipif(
    not frameworks.are_installed(), reason="needs Debian's Rails, Sinatra, Sidekiq and Redis")


class Run:
    """A recording, in which no planted secret may occur."""

    def __init__(self, tidemark, command, *flags, env=None):
        self.tidemark, self.command = tidemark, command
        self.env = {"PLANTED_SECRET": SECRET, "PLANTED_KEY": KEY, **(env or {})}
        result = tidemark.record(command, *flags, env=self.env)
        self.session, self.output = result.session, result.stdout
        data = self.session.read_bytes()
        assert SECRET.encode() not in data and KEY.encode() not in data
        answer = tidemark.json("requests", self.session, "--json")
        self.warnings = answer["warnings"]
        self.groups = {group["label"]: group for group in answer["groups"]}
        self.counts = {label: group["count"] for label, group in self.groups.items()}
        self.assert_stores(*self.groups)  # so a secret would show

    @property
    def truth(self):
        return json.loads(self.output)

    def truth_without_tidemark(self):
        return json.loads(subprocess.check_output(
            self.command, cwd=self.tidemark.folder, env={**self.tidemark.env, **self.env}))

    def assert_stores(self, *texts):
        assert [text for text in texts if text.encode() not in self.session.read_bytes()] == []

    def assert_times_cover_own_clocks(self):
        spent = self.truth["spent"]
        for label, seconds in spent.items():
            assert self.groups[label]["latency_ms"]["total"] >= 999 * sum(seconds)


@pytest.fixture(scope="module")
def rails(tmp_path_factory):
    return Run(Tidemark(tmp_path_factory.mktemp("rails")), [RUBY, PROGRAMS / "rails_app.rb"],
               env={"RAILS_ENV": "production"})


@needs_frameworks
def test_rails_requests_have_their_first_action(rails):
    assert rails.counts == {
        "UsersController#show": 1, "UsersController#cached": 1, "UsersController#broken": 1,
        "UsersController#nested": 1, "UsersController#about": 1, "UsersController#count": 1,
        "UsersController#welcome": 13, "WelcomeJob": 13, "UsersController#*": 1,
        "OpenController#*": 1, "GET /*/ping/:name": 1, "GET (no action)": 1,
    }
    assert [label for label, group in rails.groups.items() if group["kind"] != "web"] == [
        "WelcomeJob"]
    assert rails.groups["WelcomeJob"]["kind"] == "job" and not rails.warnings


@needs_frameworks
def test_queries_are_those_that_active_record_ran(rails):
    counted = rails.truth["queries"]
    for path in ("/users/show/SECRET", "/users/cached", "/users/broken", "/users/nested"):
        assert rails.groups["UsersController#" + path.split("/")[2]]["queries"] == counted[path]
    assert counted["/users/cached"] == 1
    assert rails.groups["UsersController#about"]["queries"] == 0
    assert rails.groups["UsersController#welcome"]["queries"] == 1
    rails.assert_stores('SELECT COUNT(*) FROM "users" WHERE (token = ? )',
                        'SELECT COUNT(*) FROM "users" WHERE (token IN (?))')


@needs_frameworks
def test_rails_answers_and_allocates_as_without_tidemark(rails):
    assert rails.truth == rails.truth_without_tidemark()
    assert set(rails.truth["statuses"].values()) == {200, 404, 500}


RACK_REQUESTS = [
    ("GET", "/fast", "GET /fast"),
    ("GET", "/fast?token=SECRET", "GET /fast"),
    ("GET", "/slow", "GET /slow"),
    ("POST", "/", "POST /"),
    ("GET", "/SECRET/x", "GET /*"),
    (SECRET.upper(), "/fast", "OTHER /fast"),
    ("PUT", "/accounts/reset/SECRET", "PUT /accounts/reset/*"),
    ("GET", "/accounts/12/orders", "GET /accounts/*/orders"),
    ("GET", "/accounts/broken", "GET /accounts/broken"),
    ("POST", "/hook/KEY", "POST /hook/*"),
    ("GET", "/blog/posts/SECRET", "GET /blog/posts/:id"),
    ("GET", "/blog/posts/next", "GET /blog/posts/*"),
    ("GET", "/blog/alias", "GET /blog/alias"),
    ("GET", "/blog/SECRET", "GET (no route)"),
]


@needs_frameworks
def test_rack_server(tidemark, ruby):
    (tidemark.folder / "requests.json").write_text(json.dumps(RACK_REQUESTS))
    libraries = frameworks.link_portable_gems(tidemark.folder / "gems")
    run = Run(tidemark, [ruby, *ruby.yjit_flags, *libraries, PROGRAMS / "rack_server.rb",
                         "requests.json"])
    expected = Counter(label for *_, label in RACK_REQUESTS)
    assert {label: len(times) for label, times in run.truth["spent"].items()} == expected
    assert run.counts == expected + Counter({"GET /blog/posts/:id": 12}) and not run.warnings
    run.assert_times_cover_own_clocks()
    # A hooked method stays in the interpreter, which on Ruby 3.3 saves an object over YJIT.
    assert run.truth["allocations"] <= run.truth_without_tidemark()["allocations"]


@needs_frameworks
def test_fiber_server_keeps_requests_apart(tidemark):
    run = Run(tidemark, [RUBY, PROGRAMS / "fiber_server.rb"])
    assert run.counts == {"GET /one": 5, "GET /three": 5, "GET /open": 1}
    assert {label: group["queries"] for label, group in run.groups.items()} == {
        "GET /one": 1, "GET /three": 3, "GET /open": 0}
    run.assert_times_cover_own_clocks()


@needs_frameworks
def test_a_batch_of_sqlite3_is_one_query(tidemark):
    run = Run(tidemark, [RUBY, tidemark.write("""
        require "sqlite3"
        DB = SQLite3::Database.new(":memory:")
        class App
          def call(env)
            DB.execute_batch("CREATE TABLE t(a); INSERT INTO t VALUES ('#{ENV["PLANTED_SECRET"]}')")
            DB.execute_batch2("SELECT 1; SELECT '#{ENV["PLANTED_SECRET"]}'")
            DB.execute2("SELECT a FROM t") if env["PATH_INFO"] == "/batch"
          end
        end
        App.new.call({ "REQUEST_METHOD" => "GET", "PATH_INFO" => "/batch" })""")])
    assert run.groups["GET /batch"]["queries"] == 3


@needs_frameworks
def test_sidekiq_with_redis(tidemark, tmp_path_factory):
    with frameworks.redis(tmp_path_factory.mktemp("redis")) as url:
        command = [RUBY, frameworks.SIDEKIQ, "-c", "2", "-r", PROGRAMS / "sidekiq_jobs.rb"]
        run = Run(tidemark, command, env={"REDIS_URL": url})
    assert run.counts == {"PlainWorker": 4, "OuterJob": 3, "InnerJob": 3, "FailingWorker": 1}
    assert {group["kind"] for group in run.groups.values()} == {"job"} and not run.warnings
    assert run.groups["PlainWorker"]["queries"] == 4
    run.assert_stores("SELECT * FROM `users`", "FROM `users` WHERE (`token` = ?) LIMIT ?")


APP = """
APP = <<~RUBY
  class App
    def call(env) = env["PATH_INFO"] == "/deep" ? call(env) : [200, {}, []]
  end
RUBY
def get(path) = App.new.call({ "REQUEST_METHOD" => "GET", "PATH_INFO" => path })
eval APP
"""


def test_requests_follow_reloading_compaction_forks_and_overflows(tidemark, ruby):
    run = Run(tidemark, [ruby, *ruby.yjit_flags, tidemark.write(APP + """
        begin
          get "/deep"
        rescue SystemStackError
        end
        100.times do |round|
          Object.send(:remove_const, :App)
          eval APP
          GC.compact if round % 25 == 0
          3.times { get "/" }
        end
        Process.wait(fork { get "/other" })
    """)])
    run.counts.pop("GET /deep", None)
    assert run.counts == {"GET /": 300, "GET /*": 1}


def test_application_is_found_by_its_paths(tidemark, any_ruby):
    program = tidemark.write("""
        module Pages
          ROUTES = { "/about" => 200 }
          def self.call(env) = ROUTES[env.values.last]
        end
        Pages.call({ "REQUEST_METHOD" => "GET", "PATH_INFO" => "/about" })
    """)
    assert Run(tidemark, [any_ruby, program]).counts == {"GET /about": 1}


def test_switch_turns_it_off(tidemark, any_ruby):
    command = [any_ruby, tidemark.write(APP + 'get "/"')]
    assert Run(tidemark, command).counts == {"GET /": 1}
    assert Run(tidemark, command, "--no-requests").counts == {}


def test_label_collector_counts_only_final_labels(tidemark, any_ruby):
    program = tidemark.write("""
        module Rails
          class Engine
            def call(env) = ItemsController.new.dispatch("show", nil, nil)
          end
        end
        module ActionController
          class Metal
            def dispatch(name, request, response) = send(name)
          end
        end
        class ItemsController < ActionController::Metal
          def show = nil
        end
        class Outer
          def call(env) = env["PATH_INFO"] && Rails::Engine.new.call(env)
        end
        Outer.new.call({ "REQUEST_METHOD" => "GET", "PATH_INFO" => "/" })
    """)
    run = Run(tidemark, [any_ruby, program], "--collect", "request:GET*", "--collect",
              "request:Items*")
    assert [row["calls"] for row in tidemark.summary(run.session)["collectors"]] == [0, 1]


def test_other_calls_with_an_env_are_no_requests(tidemark, ruby):
    run = Run(tidemark, [ruby, tidemark.write(APP + """
        class Node
          def call(env) = env
        end
        Node.new.call({ "REQUEST_METHOD" => "GET" })
        [{}, { 1 => 2, "" => 3, "REQUEST_METHOD" => :get }, "text", Object.new].each do |env|
          App.new.call(env)
        rescue NameError
        end
    """)])
    assert run.counts == {} and not run.warnings


def test_framework_without_its_hooks_gets_a_note(tidemark, ruby):
    run = Run(tidemark, [ruby, tidemark.write("""
        module Sidekiq
          VERSION = "99.1"
          class Processor
            def perform_differently = puts("ran")
          end
        end
        module ActiveRecord
          module VERSION
            STRING = "98.2"
          end
          module ConnectionAdapters
            class AbstractAdapter
              def log(something_else) = yield
            end
          end
        end
        module Sequel
          class Database; end
          class Database
            def log_connection_yield(sql) = yield
          end
        end
        ActiveRecord::ConnectionAdapters::AbstractAdapter.new.log(1) do
          Sidekiq::Processor.new.perform_differently
        end
    """)])
    [warning] = run.warnings
    assert run.output == "ran\n" and "Sequel" not in warning
    assert "Sidekiq 99.1 (Sidekiq::Processor#dispatch)" in warning
    assert "ActiveRecord 98.2" in warning
