# frozen_string_literal: true

# Forks a worker for each way of taking memory that is named. Each prints, as JSON, what Ruby, glibc
# and Linux tell it about its own memory as it ends.
require "fiddle"
require "json"

MB = 1 << 20
AMOUNT = 24 * MB
KEPT = []

def libc(name, result, *parameters)
  Fiddle::Function.new(Fiddle::Handle::DEFAULT[name], parameters, result)
end

WORD = Fiddle::TYPE_LONG
MALLOC = libc("malloc", WORD, WORD)
FREE = libc("free", Fiddle::TYPE_VOID, WORD)
MEMSET = libc("memset", WORD, WORD, WORD, WORD)
MMAP = libc("mmap", WORD, *[WORD] * 6)
TRIM = libc("malloc_trim", Fiddle::TYPE_INT, WORD)
MALLOC_STATS = libc("malloc_stats", Fiddle::TYPE_VOID)

def touched(address, size) = MEMSET.call(address, 1, size)
def blocks = Array.new(AMOUNT / 32_768) { touched(MALLOC.call(32_768), 32_768) }
def fragment = blocks.each_with_index { |block, i| FREE.call(block) if i % 8 != 7 }
def map_memory = touched(MMAP.call(0, AMOUNT, 3, 0x22, -1, 0), AMOUNT)

def objects(count) = Array.new(count) { |i| i % 4 == 0 ? "x" * 20 : [i, i, i, i, i, i].first(i % 7) }

WAYS = {
  "nothing" => -> {},
  "native" => -> { blocks },
  "fragmented" => -> { fragment },
  "mapped" => -> { map_memory },
  "trimmed and mapped" => -> { Thread.new { fragment }.join && TRIM.call(0) && map_memory },
  "untouched and mapped" => -> { MALLOC.call(10 * AMOUNT) && map_memory },
  "freed objects" => -> { KEPT.concat(objects(150_000).each_slice(10).map(&:last)) && GC.start },
  "no GC" => -> { GC.disable || objects(100_000) }
}.freeze

# Fiddle cannot take mallinfo2's structure, but glibc prints the same sums.
def malloc_figures
  reader, writer = IO.pipe
  saved = $stderr.dup
  $stderr.reopen(writer)
  MALLOC_STATS.call
  $stderr.reopen(saved)
  writer.close
  text = reader.read
  system, used = ["system", "in use"].map { |name| text.scan(/#{name} bytes *= *(\d+)/).flatten.last.to_i }
  { malloc_used: used, malloc_free: system - used }
end

def used_slot_bytes
  return GC.stat(:heap_live_slots) * 40 if RUBY_VERSION < "3.2"
  return nil if RUBY_VERSION < "3.3"

  GC.stat_heap.values.sum { |pool| pool[:slot_size] * (pool[:total_allocated_objects] - pool[:total_freed_objects]) }
end

def tell(way)
  pages = File.read("/proc/self/smaps_rollup").scan(/^(\w+): +(\d+) kB/).to_h { |name, size| [name, size.to_i * 1024] }
  heap = GC.stat(:heap_allocated_pages) * GC::INTERNAL_CONSTANTS[:HEAP_PAGE_SIZE]
  puts JSON.generate(way: way, pid: $$, heap: heap, used_slots: used_slot_bytes, **malloc_figures,
                     live_slots: GC.stat(:heap_live_slots), resident: pages["Anonymous"],
                     proportional: pages["Pss_Anon"], shared: pages["Shared_Dirty"])
  $stdout.flush
end

KEPT << ("x" * (AMOUNT / 2))
GC.start
# They end one by one, so that what each shares holds still between its figures and the recorder's.
workers = ARGV.map do |way|
  reader, writer = IO.pipe
  pid = fork do
    WAYS.fetch(way).call
    sleep 0.25
    reader.read(1)
    tell(way)
    exit!(0)
  end
  [pid, writer]
end
workers.each { |pid, writer| writer.write("x") && Process.wait(pid) }
