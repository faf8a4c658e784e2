# shellcheck shell=bash
# Makes an interactive bash send OSC 133 marks, from which trec learns when a command starts and how it ends.
# bash reads this file in place of ~/.bashrc (--rcfile), or else runs it once from PROMPT_COMMAND. The prompt is left alone.

__trec_mark() {
  local status=$? started='\e]133;C;aid=trec\a'
  printf '\e]133;D;%s;aid=trec\a\e]133;A;aid=trec\a' "$status" >/dev/tty
  # bash prints PS0 after it has read a command and before it runs it.
  [[ ${PS0-} == *"$started"* ]] || PS0+=$started
  return "$status"
}

# The braces and the redirection hide a command from "set -x".
__trec_nothing='{ :; } 2>/dev/null'

if [[ -n ${TREC_BASH_RC-} ]]; then
  __trec_rc=$TREC_BASH_RC
  unset TREC_BASH_RC
  # shellcheck source=/dev/null
  [[ -e $__trec_rc ]] && . "$__trec_rc"
  unset __trec_rc
else
  # shellcheck disable=SC2016
  PROMPT_COMMAND=${PROMPT_COMMAND/'. "$TREC_BASH_MARKS"'/$__trec_nothing}
  export -n PROMPT_COMMAND
  unset TREC_BASH_MARKS
  __trec_mark
fi

# "&& :" keeps "set -e" from acting on the status that it passes on.
__trec_hook='{ __trec_mark && :; } 2>/dev/null'
if [[ -n ${precmd_functions[*]-}${preexec_functions[*]-}${bash_preexec_imported-} ]]; then
  # A library that gives bash these hooks of zsh's rewrites PROMPT_COMMAND, and takes other commands in it for the user's.
  precmd_functions=(__trec_mark ${precmd_functions[@]+"${precmd_functions[@]}"})
elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  # A later assignment to PROMPT_COMMAND replaces only the first element, so the hook is the second.
  PROMPT_COMMAND=("$__trec_nothing" "$__trec_hook" ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"})
else
  # shellcheck disable=SC2128,SC2178
  PROMPT_COMMAND=$__trec_hook$'\n'${PROMPT_COMMAND-}
fi
unset __trec_hook __trec_nothing
