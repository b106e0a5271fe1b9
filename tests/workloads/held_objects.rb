# frozen_string_literal: true

# Holds one object in each way that a heap snapshot can name, each of a class of its own, and ends
# with a thread and a fiber in the middle of their methods. It prints what Ruby says of its
# constants' values, and dumps its heap into the file ARGV[0].
require "objspace"
require "set"
require "weakref"

module Held
  def self.[](name) = const_set(name, Class.new).new
end

def secret(use) = "#{'t3rc3s'.reverse}_#{use}"

module Audit
  Entry = Class.new { def initialize(payload) = @payload = payload }
  RECENT = [Entry.new(Held[:Payload])].freeze
  HIDDEN = Held[:Private]
  private_constant :HIDDEN
  autoload :Lazy, "never_loaded"
  @state = Held[:OfModule]
  class_variable_set(:@@shared, Held[:ClassVariable])
end

$cache = { Held[:Key] => Held[:Value] }
@top = Held[:OfMain]
GENERIC = (+"text").tap { |text| text.instance_variable_set(:@note, Held[:Generic]) }
WIDE = Object.new.tap { |wide| 300.times { |i| wide.instance_variable_set("@v#{i}", i) } }
WIDE.instance_variable_set(:@last, Held[:Wide])
PAIR = Class.new(Struct.new(:left, :right)).new(1, Held[:Member])
POINT = (defined?(Data.define) ? Data.define(:x) : Struct.new(:x)).new(Held[:DataMember])
SEEN = Set[Held[:InSet]]
QUEUE = Array.new(100) { |i| i == 50 ? Held[:AfterShift] : i }.tap(&:shift)
Object.const_set("ÉTÉ", Held[:Accented])
Object.const_set("N名".encode("EUC-JP"), Object.new).instance_variable_set(
  "@été".encode("ISO-8859-1"), Held[:Encoded])
SUBCLASSED = Class.new(Object.const_set("C名".encode("Windows-31J"), Class.new)).new
Object.const_set("B\xFF\xFE".b, Held[:Binary])

def closure
  captured = Held[:Captured]
  [1].map { -> { captured } }.first
end
CALLBACK = closure
BOUND = Held[:Receiver].instance_eval { proc {} }

def finalizer(resource) = proc { resource }
ObjectSpace.define_finalizer(BOUND, finalizer(Held[:InFinalizer]))

LOG_KEY = :by_constant
def remember
  Thread.current[:log] = [Held[:FiberLocal]]
  Thread.current[LOG_KEY] = Held[:KeyInConstant]
  Thread.current.thread_variable_set(:tenant, Held[:ThreadVariable])
  (Fiber.respond_to?(:[]=) ? Fiber : Thread.current)[:trace] = Held[:FiberStorage]
end
remember

def work(ready)
  batch = Held[:Running]
  Thread.current[:job] = Held[:OfWorker]
  ready << true
  sleep
  batch
end
ready = Queue.new
Thread.new { work(ready) }.name = "worker"
ready.pop

def produce
  page = Held[:Suspended]
  Fiber.yield
  page
end
PRODUCER = Fiber.new { produce }.tap(&:resume)

# Each of these is held strongly too, so that it is certainly in the snapshot.
STRONG = Held[:Weakly]
WEAK = [WeakRef.new(STRONG), ObjectSpace::WeakMap.new.tap { |map| map[STRONG] = STRONG }].freeze
WEAK_KEYS = (ObjectSpace::WeakKeyMap.new.tap { |map| map[STRONG] = 1 } if RUBY_VERSION >= "3.3")
CACHED = Held[:Cached]
def read_cached = CACHED
2.times { read_cached }

TEXT = "x" * 1_000_000
COPIES = Array.new(10) { TEXT.dup }.freeze
LIST = Array.new(100_000, 0).freeze
SLICES = Array.new(10) { |i| LIST[i..] }.freeze
CHAIN = (1..10_000).reduce(Held[:Deep]) { |inner, _| [inner] }

ENV["PLANTED"] = secret("env")
Thread.current[secret("thread_key")] = Held[:UnderSecret]
Thread.current[secret("thread_symbol").to_sym] = []
Thread.current.thread_variable_set(secret("thread_variable"), [])
SECRETS = [secret("string"), { secret("key") => [], secret("symbol_key").to_sym => [] },
           secret("symbol").to_sym, RuntimeError.new(secret("message")), /#{secret('pattern')}/,
           Struct.new(secret("member").to_sym).new([]), ENV.to_h,
           Object.new.tap { |it| it.instance_variable_set(:"@#{secret('variable')}", []) },
           Object.new.tap { |it| it.define_singleton_method(secret("method")) { nil } }].freeze

Kept = Class.new
KEPT = Array.new(3000) { Kept.new }.freeze
Garbage = Class.new
top_local = Held[:TopLocal]

%i[TEXT LIST COPIES SLICES WIDE PAIR POINT QUEUE CALLBACK SECRETS KEPT].each do |name|
  value = Object.const_get(name)
  puts "#{name} #{ObjectSpace.memsize_of(value)} #{ObjectSpace.reachable_objects_from(value).size}"
end
GC.start
File.open(ARGV[0], "w") { |file| ObjectSpace.dump_all(output: file) }

# The snapshot comes with these still unswept.
20_000.times { Garbage.new }
GC.start(immediate_sweep: false)
top_local.frozen?
