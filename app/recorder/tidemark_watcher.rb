# frozen_string_literal: true

module TidemarkRecorder
  # Aims a tracepoint at each method that a collector may mean, as methods come into being. A
  # hook on every call would be simpler, but would slow the whole program for good.
  #
  # A method with a collector's exact name is watched in any class, since a class that inherits it
  # may appear at any time; the native half checks the receiver on each call. Wildcards and C
  # methods are too costly for that, and are looked up in the classes that the collector names.
  class Watcher
    MAX_TARGETS = 20_000
    CODE = RubyVM::InstructionSequence
    DEFINITION_CALLBACKS = %w[method_added singleton_method_added].freeze
    CALLBACKS = {
      Module => %i[method_added const_added included extended prepended],
      Class => %i[inherited],
      BasicObject => %i[singleton_method_added]
    }.freeze
    EXITS = [Kernel, Kernel.singleton_class, Process.singleton_class].freeze
    NO_INTERRUPTS = { Object => :never }.freeze

    # The program's classes may give these names other meanings.
    INSTANCE_METHOD = Module.instance_method(:instance_method)
    DESCENDS = Module.instance_method(:<=)

    class << self
      def install
        EXITS.product(%i[exec exit!]) do |holder, name|
          replace(holder, name) { Native.wrap_exit(holder, name) }
        end
        @ractors = Native.ractor_tracepoint
        @ractors.enable(target: Ractor.method(:new))
        Native.watcher = new if Native.collectors?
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
    end

    def initialize
      @tracepoints = { method: {}, callback: {} }
      @named_holders = {}.compare_by_identity
      CALLBACKS.each { |holder, names| names.each { |name| replace_callback(holder, name) } }
      ObjectSpace.each_object(Module).to_a.each { |mod| scan_existing(mod) }
      @definitions = Native.definition_tracepoint
      @definitions.enable
    end

    # An exception that another thread sends must not be taken for a failure here.
    def handle(event, subject, detail)
      Thread.handle_interrupt(NO_INTERRUPTS) do
        detail ? __send__(event, subject, detail) : __send__(event, subject)
      rescue ArgumentError, NameError, TypeError => e
        Native.report_failure(e.message)
      end
    end

    private

    def replace_callback(holder, name)
      Watcher.replace(holder, name) { Native.replace_callback(holder, name) }
    end

    def script_compiled(tracepoint)
      watch_compiled(tracepoint.instruction_sequence)
    end

    def method_defined(holder, name)
      method = own_method(holder, name)
      consider(holder, method, name, final: true) if method
      heirs = @named_holders.keys.select { |named| DESCENDS.bind_call(named, holder) }
      heirs.each { |heir| scan_method(heir, name, final: false) }
    end

    # A class with a method_added of its own may never pass the news on.
    def callback_defined(holder, name)
      watch(:callback, own_method(holder, name))
    end

    def callback_called(object)
      scan_own_methods(Native.class_of(object))
      scan_own_methods(object) if Module === object
    end

    def module_changed(mod)
      scan(mod, final: false)
    end

    def module_finished(mod)
      scan(mod, final: true)
    end

    def watch_compiled(code)
      code.each_child do |child|
        label = child.label
        if label == child.base_label && !label.match?(/\A<\w|\s/)
          aim(:callback, child) if DEFINITION_CALLBACKS.include?(label)
          aim(:method, child) if Native.wants_label?(label)
        end
        watch_compiled(child)
      end
    end

    def scan_existing(mod)
      module_finished(mod)
      callback_called(mod)
    end

    def scan_own_methods(holder)
      Native.wanted_methods(holder, false).each { |name| method_defined(holder, name) }
    end

    def scan(mod, final:)
      [mod, Native.class_of(mod)].each do |holder|
        next unless Native.names_holder?(holder)

        @named_holders[holder] = true unless Native.anonymous?(holder)
        Native.wanted_methods(holder, true).each { |name| scan_method(holder, name, final:) }
      end
    end

    def scan_method(holder, name, final:)
      [first_method(holder, name), own_method(holder, name)].compact.uniq.each do |method|
        consider(holder, method, name, final:)
      end
    end

    # Until its class is final, an inherited C method may yet be overridden in Ruby.
    def consider(holder, method, name, final:)
      owner = method.owner
      if CODE.of(method)
        wanted = Native.matches?(holder, owner, name) || Native.wants_anywhere?(name)
        watch(:method, method) if wanted || Native.anonymous?(owner)
      elsif (final || holder.equal?(owner)) && !bystander?(holder, method)
        Native.watch_c_calls(owner, name) if Native.matches?(holder, owner, name)
      end
    end

    # RubyGems is in every process, with attributes named request, source and the like. A bare
    # name does not mean those, and should not pay for a hook on them.
    def bystander?(holder, method)
      !@definitions && method.source_location && !Native.names_holder?(holder)
    end

    def first_method(holder, name)
      INSTANCE_METHOD.bind_call(holder, name) if Native.defines?(holder, name)
    end

    # Looks past prepended modules.
    def own_method(holder, name)
      method = first = first_method(holder, name)
      method = method.super_method until method.nil? || holder.equal?(method.owner)
      method || first
    end

    # One block can be the body of many define_methods, each of which needs its own tracepoint.
    def watch(kind, method)
      code = method && CODE.of(method)
      return unless code

      aim(kind, code.label == code.base_label ? code : method)
    end

    def aim(kind, target)
      aimed = @tracepoints[kind]
      return if aimed.key?(target)
      return @limit_reported ||= Native.report_limit(MAX_TARGETS) if aimed.size >= MAX_TARGETS

      aimed[target] = kind == :method ? Native.method_tracepoint : Native.callback_tracepoint
      aimed[target].enable(target:)
    end
  end
end
