# shellcheck shell=bash
# Bash completion for tidemark-cli. Commands, options and choices are read from its --help.

_tidemark_cli_offer() {
  mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# The first word of each entry in the help's list of commands or actions.
_tidemark_cli_verbs() {
  sed -nE '/^Usage:$/,/^$/d; /^  [a-z]/ { s/^  //; s/  .*//; s/, /\n/g; p }' <<<"$help" | cut -d ' ' -f 1
}

# Succeeds if the option takes a value.
_tidemark_cli_has_value() {
  grep -qE -- "^  (-., )?$1=|^  $1, --[a-z-]+=" <<<"$help"
}

_tidemark_cli_value() {
  local value description
  read -r value description < <(sed -nE "s/^  ((-., )?$1|$1, --[a-z-]+)=//p" <<<"$help")
  case $value in
  *\|*) _tidemark_cli_offer "${value//|/ }" ;;
  FILE* | OUT | PATH) _filedir ;;
  SET) _tidemark_cli_sets ;;
  FORMAT) _tidemark_cli_offer "${description//,/}" ;;
  NAME,*)
    description=${description#*:}
    mapfile -t COMPREPLY < <(compgen -P "${cur%"${cur##*,}"}" -W "${description//,/}" -- "${cur##*,}")
    compopt -o nospace
    ;;
  METRIC:VALUE)
    _tidemark_cli_offer 'latency: pause: rss:'
    compopt -o nospace
    ;;
  METRIC*)
    _tidemark_cli_offer "$(sed -n 's/^Metrics: //p' <<<"$help" | sed 's/,/:+/g; s/$/:+/')"
    compopt -o nospace
    ;;
  esac
}

# Offers the names on standard input, quoted for the shell.
_tidemark_cli_names() {
  local name typed=${cur#[\'\"]}
  while IFS= read -r name; do
    [[ $name == "${typed//\\/}"* ]] || continue
    [[ $cur == [\'\"]* ]] || printf -v name %q "$name"
    COMPREPLY+=("$name")
  done
  __ltrim_colon_completions "$cur"
}

# The names of the saved collectors or filters.
_tidemark_cli_rows() {
  _tidemark_cli_names < <(LC_ALL=C "$program" "${words[1]}" list "${settings[@]}" "${set[@]}" 2>/dev/null |
    sed -nE 's/^(enabled|disabled) +[a-z-]+ +//p' | sed 's/  (.*//')
}

_tidemark_cli_sets() {
  _tidemark_cli_names < <(LC_ALL=C "$program" collectors sets "${settings[@]}" 2>/dev/null |
    sed -E 's/^. (.*)  \(.*/\1/')
}

_tidemark_cli_action() {
  case ${#operands[@]}:${operands[0]:-} in
  0:) _tidemark_cli_offer "$(_tidemark_cli_verbs)" ;;
  1:initial) _tidemark_cli_offer 'on off' ;;
  1:libraries) _tidemark_cli_offer 'hide show' ;;
  2:status) _tidemark_cli_offer 'collect dont-collect' ;;
  2:move) _tidemark_cli_offer 'first last up down' ;;
  1:use | 1:duplicate-set | 1:rename-set | 1:delete-set) _tidemark_cli_sets ;;
  1:import | 1:export) _filedir ;;
  1:names) _filedir -d ;;
  1:move | 1:status | 1:rename | *:remove | *:enable | *:disable) _tidemark_cli_rows ;;
  esac
}

# Completes what follows "--" as if it stood alone.
_tidemark_cli_program() {
  local index
  for index in "${!COMP_WORDS[@]}"; do
    if [[ ${COMP_WORDS[index]} == -- ]]; then
      _command_offset $((index + 1))
      return
    fi
  done
}

_tidemark_cli() {
  local cur prev words cword split help program operands=() settings=() set=() index
  _init_completion -s -n : || return
  program=${words[0]/#\~/$HOME}
  if ((cword == 1)); then
    help=$(LC_ALL=C "$program" --help 2>/dev/null)
    _tidemark_cli_offer "$(_tidemark_cli_verbs) --help --version"
    return
  fi
  help=$(LC_ALL=C "$program" "${words[1]}" --help 2>/dev/null) || return

  for ((index = 2; index < cword; index++)); do
    case ${words[index]} in
    --) [[ $help != *'-- COMMAND'* ]] || { _tidemark_cli_program; return; } ;;
    --settings) settings=(--settings "${words[++index]}") ;;
    --settings=*) settings=("${words[index]}") ;;
    --set) set=(--set "${words[++index]}") ;;
    --set=*) set=("${words[index]}") ;;
    -?*) ! _tidemark_cli_has_value "${words[index]}" || ((++index)) ;;
    *) operands+=("${words[index]}") ;;
    esac
  done

  if [[ $prev == -?* ]] && _tidemark_cli_has_value "$prev"; then
    _tidemark_cli_value "$prev"
  elif [[ $split == true ]]; then
    return
  elif [[ $cur == -* ]]; then
    _tidemark_cli_offer "--help $(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help" | grep -v -- --help)"
  elif [[ $help == *'-- COMMAND'* ]]; then
    _tidemark_cli_offer --
  elif [[ $help == *'] PID'* && ${#operands[@]} == 0 ]]; then
    _pids
  elif [[ $help == *'] PID ACTION'* ]]; then
    ((${#operands[@]} > 1)) || _tidemark_cli_offer "$(_tidemark_cli_verbs)"
  elif [[ $help == *'] ACTION'* ]]; then
    _tidemark_cli_action
  elif [[ ${words[1]} != recover ]]; then
    _filedir
  fi
}

complete -F _tidemark_cli tidemark-cli
