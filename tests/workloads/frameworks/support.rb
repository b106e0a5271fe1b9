# What the programs here share. Each prints one line of JSON, with what it saw itself.
require "json"

SECRET = ENV.fetch("PLANTED_SECRET")

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

# The fewest objects that a call of the block makes. Ruby's caches add to some calls.
def allocations
  Array.new(12) do
    before = GC.stat(:total_allocated_objects)
    yield
    GC.stat(:total_allocated_objects) - before
  end.min
end
