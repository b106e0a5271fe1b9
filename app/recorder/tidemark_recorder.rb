# frozen_string_literal: true

# Loaded through RUBYOPT into every Ruby that a recorded command starts, or evaluated by a thread
# that `attach` has made. Any Ruby at all must be able to parse this file, and whatever goes wrong
# here, the program runs on.
module TidemarkRecorder
  SUPPORTED = /\Aruby (3\.[1-4]|4\.0)\./
  MACHINES = { 62 => "x86_64", 183 => "aarch64" }.freeze # by the number in an ELF header

  class << self
    # Returns the recorder, which a later `attach` finds in a variable of RubyVM's.
    def load_into_process
      return self if Thread.current[:tidemark]

      folder, standby, pass = %w[RECORDING STANDBY PASS].map { |name| ENV["TIDEMARK_#{name}"] }
      if folder
        Native.record(folder, pass, false) if ready?(folder)
      elsif standby
        Native.stand_by(standby, pass) if ready?(File.dirname(standby))
      end
      self
    end

    def attach(folder, pass)
      Native.record(folder, pass, true) if ready?(folder)
    end

    private

    # The native half calls this as each session begins.
    def install
      Watcher.install
      nil
    rescue StandardError, ScriptError => e
      e.message
    end

    def ready?(folder)
      # Another thread may be loading it, or have loaded another copy.
      @refusal = load_once unless defined?(@refusal) || (claimed? && !abandoned?)
      return false unless defined?(@refusal)

      decline(folder, @refusal) if @refusal
      !@refusal
    end

    def claimed?
      defined?(RubyVM) && RubyVM.instance_variable_defined?(:@tidemark)
    end

    # The thread that was loading it has been killed, or was left behind by a fork.
    def abandoned?
      defined?(@loader) && !@loader.alive?
    end

    def claim
      @loader = Thread.current
      RubyVM.instance_variable_set(:@tidemark, self)
      Object.const_set(:TidemarkRecorder, self) unless Object.const_defined?(:TidemarkRecorder)
    end

    # The next `attach` may bring other files.
    def give_up(reason)
      RubyVM.send(:remove_instance_variable, :@tidemark)
      reason
    end

    # Returns why this Ruby cannot be recorded, if it cannot. Any step may be done again.
    def load_once
      ruby = "#{defined?(RUBY_ENGINE) ? RUBY_ENGINE : 'ruby'} #{RUBY_VERSION}"
      return ruby unless ruby =~ SUPPORTED

      claim
      unfit = misfit
      return give_up("#{ruby} #{unfit}") if unfit

      load_native_half
      return "#{ruby} (#{RUBY_PLATFORM}, unknown build)" unless ever_known_layout?

      "#{ruby} (out of resources)" unless prepare
    rescue LoadError, SystemCallError => e
      give_up("#{ruby} (#{e.message})")
    rescue StandardError, ScriptError => e
      "#{ruby} (#{e.message})"
    ensure
      Object.send(:remove_const, :TidemarkRecorder) if Object.const_defined?(:TidemarkRecorder)
    end

    # What rules out a Ruby of a supported version, or nil.
    def misfit
      modular_gc = RUBY_DESCRIPTION[/\+GC\[.*?\]/]
      return modular_gc if modular_gc

      machine = MACHINES[File.binread(beside("tidemark_native.so"), 1, 18).ord]
      "[#{RUBY_PLATFORM}]" if RUBY_PLATFORM !~ /\A#{machine}/ || RUBY_PLATFORM.include?("musl")
    end

    # Libraries replace `require` and `load`, but not this way to them.
    def load_native_half
      native = const_get(:Native) if const_defined?(:Native, false)
      unless native.respond_to?(:stand_by) # the last that it defines
        remove_const(:Native) if native
        Kernel.require_relative(beside("tidemark_native.so"))
      end
      return unless Thread.current[:tidemark]

      $LOADED_FEATURES.reject! { |feature| feature.end_with?("/tidemark_native.so") }
    end

    def beside(name)
      File.expand_path(name, File.dirname(__FILE__))
    end

    def prepare
      watcher = RubyVM::InstructionSequence.compile_file(beside("tidemark_watcher.rb"))
      Native.prepare(self, $PROGRAM_NAME, library_dirs) do
        watcher.eval
        Watcher.prepare
      end
    end

    # The launcher tells the user, so that the program's own output stays as it was.
    def decline(folder, reason)
      File.open(File.join(folder, "unsupported"), "a") { |file| file.puts(reason.tr("\n", " ")) }
    rescue Errno::EACCES # another user has no way to tell the launcher
      warn "Tidemark cannot record #{reason}." unless Thread.current[:tidemark]
    rescue SystemCallError
      nil
    end

    # From 3.3, a thread that is starting passes for the running one until the GVL changes hands.
    def ever_known_layout?
      20.times do
        return true if known_layout?

        Kernel.sleep(0.001)
      end
      false
    end

    def known_layout?
      in_block { Native.check_layout(self, :known_layout?) }
    end

    def in_block
      yield
    end

    # Ruby marks the entries of its own that the load path starts with.
    def library_dirs
      $LOAD_PATH.select { |dir| dir.instance_variable_defined?(:@gem_prelude_index) }
    end
  end
end

TidemarkRecorder.load_into_process
