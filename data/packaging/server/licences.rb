# frozen_string_literal: true

# Usage: ruby licences.rb TOOLCHAIN TRIPLET
# Gathers the licences of what the packages carry, and a notice of them, in TOOLCHAIN/licences.

require "fileutils"
require "json"

# By conda-forge's name: the library's own, and its source for a version.
SHARED = {
  "libglib" => ["GLib", "https://download.gnome.org/sources/glib/%<series>s/glib-%<version>s.tar.xz"],
  "libiconv" => ["libiconv", "https://ftp.gnu.org/pub/gnu/libiconv/libiconv-%<version>s.tar.gz"],
  "pcre2" => ["PCRE2", "https://github.com/PCRE2Project/pcre2/releases/tag/pcre2-%<version>s"],
  "libffi" => ["libffi", "https://github.com/libffi/libffi/releases/tag/v%<version>s"],
  "libzlib" => ["zlib", "https://github.com/madler/zlib/releases/tag/v%<version>s"]
}.freeze

toolchain, triplet = ARGV
Dir.chdir(toolchain)
conda = Dir["conda/conda-meta/*.json"].map { |path| JSON.load_file(path) }
debian = File.readlines("debian/versions").to_h { |line| line.split.tap { _1[0] = _1[0][/[^:]+/] } }

shared = SHARED.map do |name, (title, source)|
  package = conda.find { |one| one["name"] == name }
  version = package.fetch("version")
  info = File.join(package.fetch("extracted_package_dir"), "info")
  FileUtils.mkdir_p("licences/#{title}")
  FileUtils.cp(Dir["#{info}/licenses/**/*"].select { |path| File.file?(path) }, "licences/#{title}")
  FileUtils.cp_r("#{info}/recipe", "licences/#{title}") if package["license"].include?("GPL")
  <<~TEXT
    #{title} #{version} (#{package['license']})
      source: #{format(source, version:, series: version[/\d+\.\d+/])}
      binary: #{package['url']}
  TEXT
end

FileUtils.mkdir_p("licences/yajl")
FileUtils.cp("debian/usr/share/doc/libyajl-dev/copyright", "licences/yajl")
sysroot = conda.find { |one| one["name"].start_with?("sysroot") }

File.write("licences/NOTICE", <<~TEXT)
  Tidemark is under the MIT licence, in LICENSE. This package also holds the work below. The
  folders here have the licences' texts.

  Shared libraries, in lib/tidemark/libraries. You may replace any with your own build of it, and
  tidemark-cli then uses yours. They are conda-forge's builds, with the installation path in them set
  to /nonexistent. For those under the LGPL, the recipe folders have its patches and build scripts.

  #{shared.join("\n")}
  Linked into tidemark-cli:

  yajl, from Debian's libyajl-dev #{debian.fetch('libyajl-dev')} (ISC)
    source: https://sources.debian.org/src/yajl/

  Macros and inline functions from GLib's headers, in Debian's libglib2.0-dev #{debian.fetch('libglib2.0-dev')}
    source: https://sources.debian.org/src/glib2.0/

  Linked into tidemark-cli and the recorder, under exceptions that set no conditions on the result:

  glibc's start-up files and libc_nonshared.a, #{sysroot['version']} (LGPL-2.1-or-later, with its linking exception)
    source: https://repo.almalinux.org/vault/8.9/BaseOS/Source/Packages/
    binary: #{sysroot['url']}

  GCC's start-up files and libgcc, #{`#{triplet}-gcc -dumpfullversion`.chomp} (GPL-3.0-or-later WITH GCC-exception-3.1)
    source: https://ftp.gnu.org/gnu/gcc/

  glibc itself is not included: Tidemark uses the system's.
TEXT
