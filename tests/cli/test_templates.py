"""A template is one method, named by its path, whichever process compiled it."""

import json
import re
import subprocess

import pytest

from support.profiles import methods_by_name
from support.tidemark import Tidemark

RUBY = "/usr/bin/ruby"  # the one that has Debian's gems
VIEWS = {
    "app/views/layouts/base.html.erb": "<%= yield %>",
    "app/views/issues/show.html.erb":
        "<% 2.times do %><%= render 'issues/tree', depth: 1 %><% end %><% sleep 0.01 %>",
    # Other locals make Rails compile it again, so one copy calls the other.
    "app/views/issues/_tree.html.erb":
        "<% sleep 0.02; GC.start %><%= render 'issues/tree', depth: 0, inner: 1 if depth > 0 %>",
    "app/views/issues/V2.xml.builder": "xml.a(sleep(0.001))",
    "plugins/agile/app/views/issues/show.html.erb": "plugin",
    "vendor/bundle/gems/devise-4.9.3/app/views/issues/show.html.erb": "gem",
    "views/admin/index.erb": "<%= 1 %>",
    "views/about.str": "#{1}",
}
PROGRAM = """
require "action_view"
require "tilt"
module Rails; def self.root = Dir.pwd; end if ARGV[0] == "rails"

def view(root)
  lookup = ActionView::LookupContext.new([File.expand_path(root)])
  ActionView::Base.with_empty_template_cache.new(lookup, {}, nil)
end

2.times.map do |worker|
  fork do
    worker.times { Object.new.object_id }
    view("app/views").render(template: "issues/show", layout: "layouts/base")
    Dir["views/**/*.*"].each { |file| Tilt.new(File.expand_path(file)).render }
    Tilt["erb"].new { "inline" }.render
    next if ARGV[1]

    ActionView::Base.with_empty_template_cache.then do |views|
      render = ->(root, **what) do
        ActionView::LookupContext::DetailsKey.clear
        views.new(ActionView::LookupContext.new([File.expand_path(root)]), {}, nil).render(**what)
      end
      render.("app/views", template: "issues/V2", formats: [:xml])
      Dir["{plugins,vendor}/**/views"].each { |root| render.(root, template: "issues/show") }
    end
  end
end.each { |pid| Process.wait(pid) }
"""
CALLS = {
    "layouts/base.html.erb": 2, "issues/show.html.erb": 2, "issues/_tree.html.erb": 8,
    "issues/V2.xml.builder": 2, "issues/show.html.erb (plugins/agile)": 2,
    "issues/show.html.erb (devise)": 2, "admin/index.erb": 2, "about.str": 2, "inline template": 2,
}
COMPILED = re.compile(r"__tilt_\d|_erb__+\d")


def new_app(folder):
    if subprocess.run([RUBY, "-e", "gem 'actionview'; require 'tilt'"]).returncode:
        pytest.skip("ActionView and Tilt are not installed")
    for name, text in VIEWS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    tidemark = Tidemark(folder)
    return tidemark, [RUBY, tidemark.write(PROGRAM)]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """In two folders, as two releases would be. Only one has a Rails.root."""
    sessions = []
    for argument in ("rails", "plain"):
        tidemark, command = new_app(tmp_path_factory.mktemp("app"))
        sessions.append(tidemark.record([*command, argument], "--mode", "trace").session)
    return sessions


def test_one_row_for_all_workers_and_copies(tidemark, runs):
    for session in runs:
        report = tidemark.json("report", session, "-f", "json", "--merge-threads")
        methods = report["thread_profiles"][0]["methods"]
        rows = [(each["name"], each["total_calls"]) for each in methods if each["name"] in CALLS]
        assert sorted(rows) == sorted(CALLS.items())
        assert not COMPILED.search(json.dumps(report))
        totals = {each["name"]: each["total_time"] for each in methods}
        assert 8 * 0.02 <= totals["issues/_tree.html.erb"] <= totals["issues/show.html.erb"] - 0.02


def test_runs_compare_by_template_and_triggers_name_it(tidemark, runs):
    comparison = tidemark.run("compare", "--base", runs[0], "--new", runs[1], "--json").stdout
    assert comparison.count('"issues/_tree.html.erb"') == 1 and not COMPILED.search(comparison)
    statistics = tidemark.run("stats", runs[0]).stdout
    assert "issues/_tree.html.erb" in statistics and not COMPILED.search(statistics)


def test_a_template_can_be_focused_and_hidden(tidemark, runs):
    focused = methods_by_name(tidemark, runs[0], "--focus", "issues/_tree.html.erb")
    assert focused.keys() & CALLS.keys() == {"issues/_tree.html.erb"}
    for flag in ("--hide-file=issues/_tree.html.erb", "--hide-method=_app_views_issues__tree_*"):
        assert CALLS.keys() - methods_by_name(tidemark, runs[0], flag).keys() == {
            "issues/_tree.html.erb"}


def test_the_collector_that_the_window_adds_for_a_template(tidemark):
    tidemark, command = new_app(tidemark.folder)
    session = tidemark.record([*command, "rails", "short"], "--mode", "sample", "--collect",
                              "_app_views_issues__tree_html_erb__*").session
    assert [each["calls"] for each in tidemark.summary(session)["collectors"]] == [8]
    assert methods_by_name(tidemark, session)["issues/_tree.html.erb"]["total_time"] > 0.1


SHOW = "_app_views_issues_show_html_erb___1408506999037089190_40640"
FILE = "/srv/releases/7/app/views/issues/show.html.erb"


@pytest.mark.parametrize("frame, file, name", [
    (SHOW, FILE, "issues/show.html.erb"),
    (f"block (2 levels) in #<Class:0x00007f>#{SHOW}", FILE, "issues/show.html.erb"),
    (f"ActionView::CompiledTemplates#{SHOW}", "app/views/issues/show.html.erb",
     "issues/show.html.erb"),
    ("_app_views_a___bersicht_html_haml__123456_8", "/x/app/views/a/_übersicht.html.haml",
     "a/_übersicht.html.haml"),
    ("_app_views_views_index_html_slim__123456_8", "/x/app/views/views/index.html.slim",
     "views/index.html.slim"),
    ("_app_views_api_v__a_json_jbuilder__123456_8", "/x/app/views/api/v1/a.json.jbuilder",
     "api/v1/a.json.jbuilder"),
    ("_shop_app_views_a_b_erb__123456_8", "/x/shop/app/views/a/b.erb", "a/b.erb (shop)"),
    ("__x_engines_blog_app_views_a_b_erb__123456_8", "/x/engines/blog/app/views/a/b.erb",
     "a/b.erb (engines/blog)"),
    ("__x_gems_devise_app_views_a_b_erb__123456_8", "gem:devise:app/views/a/b.erb",
     "a/b.erb (devise)"),
    ("_x_app_views_a_b_erb__123456_8", "/x/app/views/a/b.erb", "a/b.erb"),
    ("_lib_mails_hello_erb__123456_8", "/x/lib/mails/hello.erb", "lib/mails/hello.erb"),
    ("Tilt::CompiledTemplates#__tilt_1620", "/x/app.rb", "inline template"),
    (SHOW, None, "_app_views_issues_show_html_erb"),
    ("Report#_total__123456_8", "/x/report.rb", "Report#_total__123456_8"),
    ("_a__1_2", None, "_a__1_2"),
])
def test_names_in_imported_profiles(tidemark, frame, file, name):
    path = tidemark.folder / "stackprof.json"
    frames = {"1": {"name": frame, "file": file, "line": 3, "total_samples": 5, "samples": 5}}
    path.write_text(json.dumps({"mode": "cpu", "frames": frames, "raw": [2, 1, 1, 5]}))
    methods = methods_by_name(tidemark, path)
    assert methods.keys() == {"(top)", name} and methods[name]["total_time"] == 5


def test_pairs_keep_nested_copies_apart(tidemark):
    """Their totals overlap, and pairs do not say by how much."""
    nested = [(SHOW, 0), (f"block in {SHOW}", 0), (SHOW + "8", 5)]
    frames = {str(id): {"name": name, "file": FILE, "total_samples": 5, "samples": own}
              for id, (name, own) in enumerate(nested)}
    path = tidemark.folder / "stackprof.json"
    path.write_text(json.dumps({"mode": "cpu", "frames": frames}))
    methods = tidemark.json("report", path, "-f", "json")["thread_profiles"][0]["methods"]
    assert [(each["name"], each["total_time"]) for each in methods[1:]] == [
        ("issues/show.html.erb", 5), ("block in issues/show.html.erb", 5),
        ("issues/show.html.erb", 5)]
