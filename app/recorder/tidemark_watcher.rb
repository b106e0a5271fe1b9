# frozen_string_literal: true

module TidemarkRecorder
  # Sets the native half to watch for exits, Ractors, frameworks and collectors' methods, as a
  # session begins. The sources undo that themselves.
  module Watcher
    EXITS = [Kernel, Kernel.singleton_class, Process.singleton_class].freeze

    class << self
      def prepare
        Native.learn_hook_layout(probe(nil))
      end

      def install
        define_exits unless Native.replace_exits
        aim(Native.ractor_tracepoint, Ractor.method(:new))
        guard_hooks if RUBY_VERSION < "3.3"
        Native.learn_heap_layout(probe(nil))
        Native.find_frameworks(probe(nil))
        Native.watch if Native.collectors?
      end

      private

      def aim(tracepoint, target)
        tracepoint.enable(target:)
        Native.keep_tracepoint(tracepoint)
      end

      def define_exits
        EXITS.product(%i[exec exit!]) do |holder, name|
          replace(holder, name) { Native.define_exit(holder, name) }
        end
      end

      def guard_hooks
        %i[enable disable].each do |name|
          aim(Native.restoring_tracepoint, TracePoint.instance_method(name))
        end
      end

      # Only a method that is still Ruby's own is replaced, and without a warning.
      def replace(holder, name)
        verbose = $VERBOSE
        return unless holder.method_defined?(name) || holder.private_method_defined?(name)

        $VERBOSE = nil
        yield unless holder.instance_method(name).source_location
      ensure
        $VERBOSE = verbose
      end

      # The block on which code-hooks.c and bodies.c check what they know of Ruby.
      def probe(outer_variable)
        proc { |_first, _second, _third, _fourth, _fifth| outer_variable }
      end
    end
  end
end
