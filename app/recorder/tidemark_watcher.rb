# frozen_string_literal: true

module TidemarkRecorder
  # Sets the native half to watch for exits, Ractors and collectors' methods. None of this runs
  # once the program has begun.
  module Watcher
    EXITS = [Kernel, Kernel.singleton_class, Process.singleton_class].freeze

    class << self
      def install
        EXITS.product(%i[exec exit!]) do |holder, name|
          replace(holder, name) { Native.wrap_exit(holder, name) }
        end
        ractors = Native.ractor_tracepoint
        ractors.enable(target: Ractor.method(:new))
        Native.keep_tracepoint(ractors)
        Native.watch(probe(nil)) if Native.collectors?
      end

      private

      # Only a method that is still Ruby's own is replaced, and without a warning.
      def replace(holder, name)
        verbose = $VERBOSE
        return unless holder.method_defined?(name) || holder.private_method_defined?(name)

        $VERBOSE = nil
        yield unless holder.instance_method(name).source_location
      ensure
        $VERBOSE = verbose
      end

      # The block on which code-hooks.c checks what it knows of Ruby.
      def probe(outer_variable)
        proc { outer_variable }
      end
    end
  end
end
