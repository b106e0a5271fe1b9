# frozen_string_literal: true

# Collects garbage, then saves GC::Profiler's data into a folder in every way that people do.
# Usage: ruby save_gc_data.rb FOLDER SEED. truth.json holds the records as they were in memory.
require "json"
require "pp" # rubocop:disable Lint/RedundantRequireStatement
require "yaml"

def churn(random, rounds)
  kept = []
  target = GC.count + rounds
  while GC.count < target
    kept << Array.new(random.rand(2000..9000)) { |i| "s#{i}" }
    kept.shift if kept.size > 12
    GC.start(full_mark: random.rand(2).zero?, immediate_sweep: false) if random.rand(9).zero?
  end
end

# The records and the report of one moment. Half-done sweeping stays as it is.
def snapshot
  loop do
    records = GC::Profiler.raw_data
    report = GC::Profiler.result
    return [records, report] if GC::Profiler.raw_data == records
  end
end

def csv_line(cells, separator)
  quoted = cells.map(&:to_s).map do |cell|
    cell.include?(separator) || cell.include?('"') ? %("#{cell.gsub('"', '""')}") : cell
  end
  "#{quoted.join(separator)}\n"
end

def csv(rows, separator = ",")
  [rows.first.keys, *rows.map(&:values)].map { |cells| csv_line(cells, separator) }.join
end

def flat(records)
  records.map { |record| record[:GC_FLAGS].merge(record.except(:GC_FLAGS)) }
end

def german(rows)
  rows.map { |row| row.transform_values { |v| v.is_a?(Float) ? v.to_s.tr(".", ",") : v } }
end

def lower(rows)
  rows.map { |row| row.transform_keys(&:downcase) }
end

def envelope(records)
  { gc_time: 0.25, stat: GC.stat, last: GC.latest_gc_info, note: %(a "b" {\n), records:,
    slowest: records.max_by { |record| record[:GC_TIME] } }
end

def plain(value)
  JSON.parse(JSON.generate(value))
end

FORMS = {
  "json" => ->(r) { "#{JSON.generate(r)}\n" },
  "json-pretty" => ->(r) { "#{JSON.pretty_generate(r)}\n" },
  "json-lines" => ->(r) { r.map { |record| "#{JSON.generate(record)}\n" }.join },
  "json-batches" => ->(r) { "#{JSON.generate(r.each_slice(4).to_a)}\n" },
  "json-envelope" => ->(r) { "#{JSON.pretty_generate(envelope(r))}\n" },
  "json-sorted" => ->(r) { "#{JSON.generate(r.map { |record| record.sort.to_h })}\n" },
  "json-lower" => ->(r) { "#{JSON.generate(lower(r))}\n" },
  "json-tagged" => ->(r) { "#{JSON.generate(r.map { |x| { job: {}, **x, tags: ['a'] } })}\n" },
  "p" => ->(r) { "#{r.inspect}\n" },
  "p-strings" => ->(r) { "#{plain(r).inspect}\n" },
  "pp" => ->(r) { PP.pp(r, +"", 79) },
  "pp-narrow" => ->(r) { PP.pp(r, +"", 30) },
  "pp-envelope" => ->(r) { PP.pp(envelope(r), +"", 79) },
  "puts" => ->(r) { r.map { |record| "#{record}\n" }.join },
  "yaml" => ->(r) { YAML.dump(r) },
  "yaml-strings" => ->(r) { YAML.dump(plain(r)) },
  "yaml-envelope" => ->(r) { YAML.dump(envelope(r)) },
  "yaml-documents" => ->(r) { YAML.dump_stream(*r) },
  "yaml-shared-flags" => lambda { |r|
    seen = {}
    YAML.dump(r.map { |x| x.merge(GC_FLAGS: seen[x[:GC_FLAGS]] ||= x[:GC_FLAGS]) })
  },
  "csv" => ->(r) { csv(r) },
  "csv-flat" => ->(r) { csv(flat(r)) },
  "csv-json-flags" => ->(r) { csv(r.map { |x| x.merge(GC_FLAGS: JSON.generate(x[:GC_FLAGS])) }) },
  "csv-german" => ->(r) { "Messung;;\n\n#{csv(german(lower(flat(r))), ';')}" },
  "csv-tabs" => ->(r) { csv(flat(r).map.with_index { |row, i| { n: i, **row } }, "\t") },
  "csv-bars" => ->(r) { csv(flat(r).map { |row| row.to_a.reverse.to_h }, "|") },
  "marshal" => ->(r) { Marshal.dump(r) },
  "marshal-envelope" => lambda { |r|
    Marshal.dump({ at: Time.now, big: 2**70, range: 1..2, pattern: /a/, **envelope(r) })
  }
}.freeze

folder, seed = ARGV
random = Random.new(Integer(seed))
GC::Profiler.enable
churn(random, 5)
early = snapshot
churn(random, 9)
whole = snapshot
GC::Profiler.clear
churn(random, 4)
cleared = snapshot
GC::Profiler.disable

{ "early" => early, "whole" => whole, "cleared" => cleared }.each do |stage, (records, report)|
  Dir.mkdir(path = File.join(folder, stage))
  File.write("#{path}/truth.json", JSON.generate(records))
  File.write("#{path}/report", report)
  FORMS.each { |name, form| File.binwrite("#{path}/#{name}", form.call(records)) }
end
