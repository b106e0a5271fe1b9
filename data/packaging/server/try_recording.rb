# frozen_string_literal: true

# Usage: ruby try_recording.rb PREFIX CLI RUBY
# Records a program in each mode, to PREFIX-MODE.tidemark, and holds the figures to the program's
# own. CLI and RUBY are commands, quoted as for a shell.

require "json"
require "open3"
require "shellwords"

PROGRAM = <<~RUBY
  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  def größe = 5000.times { "x" * 100 }
  def nap = sleep(0.3)
  def work
    20.times { größe }
    start = now
    nap
    now - start
  end
  Thread.new { GC.start }.join
  seconds = work
  GC.disable
  puts GC.count, seconds
RUBY

prefix, CLI, RUBY = ARGV[0], *ARGV[1, 2].map(&:shellsplit)
Encoding.default_external = Encoding::UTF_8

def tidemark(*arguments)
  output, errors, status = Open3.capture3(*CLI, *arguments)
  abort "Failed: #{arguments[0]}: #{status}: #{errors}" unless status.success?
  output
end

def check(what, recorded, expected)
  abort "Failed: #{what}: #{recorded.inspect}, not #{expected.inspect}" unless expected === recorded # rubocop:disable Style/CaseEquality
end

File.write(program = "#{prefix}.rb", PROGRAM)
{ "gc" => [], "sample" => ["--heap"], "trace" => [] }.each do |mode, flags|
  session = "#{prefix}-#{mode}.tidemark"
  flags = [] if ENV["TIDEMARK_EMULATED"] # qemu refuses the kind of fork that a snapshot takes
  gc_count, seconds = tidemark("record", "--no-settings", "--mode", mode, *flags, "--collect",
                               "größe", "--initial=on", "-o", session, "--", *RUBY,
                               "--disable-gems", program).split.map(&:to_f)
  summary = JSON.parse(tidemark("summary", session, "--json"))
  process = summary["processes"].first
  check("#{mode}: complete", summary["complete"], true)
  check("#{mode}: warnings", summary["warnings"], [])
  check("#{mode}: GCs", process["earlier_gc_count"] + process["gc_count"], gc_count)
  check("#{mode}: collector's calls", summary["collectors"].first["calls"], 20)
  next if mode == "gc"

  threads = JSON.parse(tidemark("report", session, "--format", "json"))["thread_profiles"]
  methods = threads.flat_map { |thread| thread["methods"] }.to_h { |row| [row["name"], row] }
  check("#{mode}: nap's time", methods.dig("Object#nap", "total_time"),
        (seconds * 0.8)..(seconds * 1.2))
  check("#{mode}: calls", methods.dig("Object#größe", "total_calls"), 20) if mode == "trace"
  next if flags.empty?

  sites = JSON.parse(tidemark("memory", session, "--json"))["retainers"]
  check("#{mode}: a heap snapshot", sites.size, 1..)
end
File.delete(program)
puts "#{File.basename(prefix)}: all three modes agree with the program"
