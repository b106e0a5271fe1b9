AllCops:
  TargetRubyVersion: 3.1
  NewCops: disable
  SuggestExtensions: false
  Exclude: ["build*/**/*"]

Layout/LineLength:
  Max: 100

Style/StringLiterals:
  EnforcedStyle: double_quotes

# The watcher asks about objects that may lack is_a?, or redefine it.
Style/CaseEquality:
  AllowOnConstant: true

Metrics:
  Enabled: false

# Programs to be profiled are written for what they do to Ruby, and a change of style (freezing
# their strings, say) would change that.
Style:
  Exclude: ["tests/workloads/**/*", "tests/fixtures/**/*", "data/examples/*"]
Layout:
  Exclude: ["tests/workloads/**/*", "tests/fixtures/**/*", "data/examples/*"]
Naming:
  Exclude: ["tests/workloads/**/*", "tests/fixtures/**/*", "data/examples/*"]
Style/Documentation:
  Exclude: ["tests/**/*", "data/examples/*"]
Style/NumericPredicate:
  Exclude: ["tests/workloads/**/*", "tests/fixtures/**/*"]

# These programs keep objects alive, swallow errors and compile code on purpose.
Lint/UselessAssignment:
  Exclude: ["tests/fixtures/cases/**/*"]
Lint/SuppressedException:
  Exclude: ["tests/fixtures/cases/**/*"]
Security/Eval:
  Exclude: ["tests/fixtures/cases/**/*"]
