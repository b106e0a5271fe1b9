# frozen_string_literal: true

# Loaded through RUBYOPT into every Ruby that a recorded command starts. Any Ruby at all must be
# able to parse this file, and whatever goes wrong here, the program runs on.
module TidemarkRecorder
  SUPPORTED = /\Aruby (3\.[1-4]|4\.0)\./

  class << self
    def load_into_process(folder)
      engine = defined?(RUBY_ENGINE) ? RUBY_ENGINE : "ruby"
      ruby = "#{engine} #{RUBY_VERSION}"
      return decline(folder, ruby) unless ruby =~ SUPPORTED

      require File.expand_path("tidemark_native.so", File.dirname(__FILE__))
      return decline(folder, "#{ruby} (#{RUBY_PLATFORM}, unknown build)") unless known_layout?

      start if Native.open(folder, $PROGRAM_NAME, library_dirs)
    rescue StandardError, ScriptError => e
      decline(folder, "#{ruby} (#{e.message})")
    end

    private

    # The launcher tells the user, so that the program's own output stays as it was.
    def decline(folder, reason)
      File.open(File.join(folder, "unsupported"), "a") { |file| file.puts(reason.tr("\n", " ")) }
    rescue SystemCallError
      nil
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

    def start
      require File.expand_path("tidemark_watcher", File.dirname(__FILE__))
      Watcher.install
      Object.send(:remove_const, :TidemarkRecorder)
      Native.start
    end
  end
end

TidemarkRecorder.load_into_process(ENV["TIDEMARK_RECORDING"]) if ENV["TIDEMARK_RECORDING"]
