"""Collectors, requests and traces in sessions that begin and end while the program runs."""

import pytest

from support import frameworks, puma
from support.listed_requests import STAND_INS
from support.obeying import Program, standing_by
from support.places import CLI
from support.recorded import methods
from support.tidemark import wait_until

SHOP = """
class Module
  alias plain_append_features append_features
  private def append_features(base) = plain_append_features(base)
end
module Kernel
  alias plain_exit! exit!
  def exit!(status) = plain_exit!(status)
end
class Base
  def self.inherited(*) = nil
  def self.method_added(name) = ($added ||= []) << name
  def inherited_one = 1
end
module Taxed; def tax = 1; end
module Later; def later = 1; end
class Cart < Base
  include Taxed
  attr_reader :items
  def self.find = 1
  define_method(:made) { 1 }
  def total = 1 + tax
  def to_a = []
  def to_h = {}
  def checkout = (gate; probe(:in_collect); total)
  def quiet = (gate; probe(:in_dont_collect))
  def paused = (Fiber.yield; probe(:in_fiber))
  def nap = sleep(0.05)
  def operators = [1 != 2, "ab" =~ /b/, !nil, 2.succ, [3].size, 3.zero?, Float("2")]
end
CART = Cart.new
def shop(times) = times.times do
  CART.total; CART.made; CART.items; CART.inherited_one; CART.to_a; CART.to_h; Cart.find
end
Module.freeze
shop(3000)
"""


def calls(summary):
    return [row["calls"] for row in summary["collectors"]]


def groups(tidemark, session):
    return {row["label"]: row for row in tidemark.json("requests", session, "--json")["groups"]}


def counts(tidemark, session):
    return {label: row["count"] for label, row in groups(tidemark, session).items()}


def test_each_session_has_its_own_collectors(tidemark, ruby):
    with standing_by(tidemark, [ruby, *ruby.yjit_flags], SHOP) as program:
        state = "%i[total made to_a checkout].map { instructions(CART.method(_1)) }"
        before = program(state)
        program("hold { CART.checkout; probe(:after_collect) }; hold { CART.quiet }")
        program("($fiber = Fiber.new { CART.paused; probe(:after_fiber) }).resume")
        with program.session(
            "Cart#total", "Cart#tax", "Cart.find", "Cart#made", "Cart#inherited_one", "Cart#to_*",
            "Cart#checkout", "-Cart#quiet", "Cart#paused", "Cart#later", "Heir#own", "Cart#totl",
        ) as session:
            assert program(state) != before
            program("shop(100); release; $fiber.resume")
            program("Cart.include(Later); CART.later; class Heir < Base; end; 1")
            program("Heir.class_eval { def own = 1 }; Heir.new.own")
        summary = tidemark.summary(session)
        assert summary["complete"] and len(summary["warnings"]) == 1
        assert calls(summary) == [101, 101, 100, 100, 100, 200, 0, 0, 0, 1, 1, 0]
        assert summary["collectors"][6]["matched"]
        assert "Cart#checkout" not in counts(tidemark, session)
        assert summary["collectors"][-1]["nearest"] == "Cart#total"
        assert program.probed_states(session) == {
            "in_collect": True, "after_collect": False, "in_dont_collect": False,
            "in_fiber": True, "after_fiber": False,
        }
        wait_until(lambda: program(state) == before, 20)

        program("$probes.clear; hold { CART.quiet; probe(:after) }")
        with program.session("items", "to_a", "-Cart#quiet", initial="on") as session:
            program("shop(7); release")
        assert calls(tidemark.summary(session))[0] == 7
        assert counts(tidemark, session)["Cart#to_a"] == 7
        assert "Cart#total" not in counts(tidemark, session)
        assert program.probed_states(session) == {"in_dont_collect": False, "after": True}

        # What a hook on all calls has rewritten is put back, except for the program's own.
        wait_until(lambda: program(state) == before, 20)
        program("$seen = 0; $own = TracePoint.new(:call) { $seen += 1 if _1.method_id == :tax }")
        with program.session("Cart#total", mode="trace", initial="on"):
            program("$own.enable(target: CART.method(:tax)); shop(1)")
        wait_until(lambda: program(state) == before, 20)
        assert program("CART.operators") == [True, 1, True, 3, 1, False, 2]
        assert program("shop(1); $own.disable; shop(1); $own.enable { shop(1) }; $seen") == 3

        program("hold { CART.checkout; CART.nap }")
        with program.session(mode="trace", initial="on") as session:
            program("shop(5); release")
            print("exit!(true)", file=program.cli.stdin, flush=True)
            program.cli.wait(60)
    assert tidemark.summary(session)["complete"]
    traced = methods(tidemark, session)
    assert [traced[f"Cart#{name}"].calls for name in ("total", "checkout", "nap")] == [6, 0, 1]
    assert traced["Cart#checkout"].total >= traced["Object#probe"].total > 0
    assert traced["Cart#nap"].total >= 0.05


def test_requests_in_flight_do_not_count(tidemark, any_ruby):
    with standing_by(tidemark, [any_ruby], STAND_INS) as program:
        program("hold { web(:show, before: proc { gate }) { query('SELECT 1') } }")
        program("hold { web(:list) { query('SELECT 2') { gate }; probe(:labelled) } }")
        program("hold { job(:Import) { gate; probe(:job) }; probe(:after) }")
        with program.session("request:*#list", "request:Import") as session:
            program("release; 3.times { web(:show) { query('SELECT 3') } }")
            program("hold { web(:health) { gate } }")
        found = groups(tidemark, session)
        assert program.probed_states(session) == {"labelled": True, "job": True, "after": False}
        with program.session(initial="on") as second:
            program("release; job(:Import) {}; web(:show) { query('SELECT 4') }")
    every = tidemark.json("requests", session, "--json", "--all")["groups"]
    assert not found and [(row["label"], row["count"], row["queries"]) for row in every] == [
        ("ShopController#show", 3, 1)]
    assert counts(tidemark, second) == {"Import": 1, "ShopController#show": 1}


def test_ractors_before_and_after(tidemark, ruby):
    source = """
    Warning[:experimental] = false
    def work = Array.new(100) { "x" * 50 }.size
    def value(ractor) = ractor.respond_to?(:take) ? ractor.take : ractor.value
    """
    with standing_by(tidemark, [ruby], source) as program:
        for has_had_ractors in False, True:
            with program.session("Object#work", mode="sample") as session:
                program("5.times { work }")
            summary = tidemark.summary(session)
            assert calls(summary) == [5]
            assert any("Ractor" in text for text in summary["warnings"]) == has_had_ractors
            with program.session(mode="trace", initial="on") as session:
                program("work")
            warnings = tidemark.summary(session)["warnings"]
            assert any("stays slower" in text for text in warnings) == has_had_ractors
            assert program("3.times.sum { value(Ractor.new { 200.times.sum { work } }) }") == 60000


RACK_APPS = """
require "sinatra/base"
class Stopwatch
  def initialize(app) = @app = app
  def call(env) = (sleep 0.02; @app.call(env))
end
class Accounts
  ROUTES = { "/reset" => "sent" }.freeze
  SEEN = {}
  def call(env) = [200, {}, [SEEN[env["PATH_INFO"]] = ROUTES.fetch(env["PATH_INFO"], "none")]]
end
class Blog < Sinatra::Base
  get("/posts/:id") { "post" }
end
require "rails"
require "action_controller/railtie"
class Shop < Rails::Application
  config.eager_load = false
  config.secret_key_base = "x" * 32
  config.logger = Logger.new(nil)
  config.hosts.clear
  routes.append { get "/" => "items#index" }
end
class ItemsController < ActionController::Base
  def index = render(plain: "items")
end
Shop.initialize!
use Stopwatch
map("/accounts") { run Accounts.new }
map("/blog") { run Blog }
map("/shop") { run Shop }
run ->(env) { [200, {}, [env["PATH_INFO"] == "/fast" ? "fast" : "other"]] }
"""

LABELS = {
    "accounts/reset": "GET /accounts/reset", "accounts/alice": "GET /accounts/*",
    "blog/posts/7": "GET /blog/posts/:id", "shop": "ItemsController#index", "fast": "GET /fast",
}


@pytest.mark.skipif(not (puma.is_installed() and frameworks.are_installed()),
                    reason="needs Debian's puma, Rails and Sinatra")
def test_applications_that_puma_has_long_had(tidemark):
    rackup = tidemark.folder / "config.ru"
    rackup.write_text(RACK_APPS)
    prefix = [CLI, "record", "--standby", "--"]
    with puma.serve(tidemark.folder, prefix, tidemark.env, rackup, ["--preload"]) as url:
        def ask(times):
            for path in [*LABELS] * times:
                puma.get(url + path)

        ask(2)
        program = Program(tidemark, puma.master_pid(tidemark.folder))
        for times in 3, 1:
            with program.session(mode="sample", initial="on") as session:
                ask(times)
            found = groups(tidemark, session)
            assert {label: row["count"] for label, row in found.items()} == dict.fromkeys(
                LABELS.values(), times)
            assert all(row["latency_ms"]["total"] >= 20 * times for row in found.values())
            assert not tidemark.summary(session)["warnings"]
