# shellcheck shell=bash
# Bash completion for tidemark.

_tidemark() {
  # shellcheck disable=SC2034 # _init_completion sets them all
  local cur prev words cword
  _init_completion || return
  if [[ $cur == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '--help --version' -- "$cur")
  else
    _filedir
  fi
}

complete -F _tidemark tidemark
