# Makes an interactive zsh send OSC 133 marks, from which trec learns when a command starts and how it ends.
# zsh reads this file because trec points ZDOTDIR here. It puts ZDOTDIR back, so the user's files are read as usual.

if [[ -n ${TREC_ZDOTDIR+set} ]]; then ZDOTDIR=$TREC_ZDOTDIR; else unset ZDOTDIR; fi
# This stands for "zsh -f", which would have skipped this file too.
[[ -n ${TREC_ZSH_NO_RCS-} ]] && unsetopt rcs
unset TREC_ZDOTDIR TREC_ZSH_NO_RCS

__trec_started() { builtin print -n '\e]133;C;aid=trec\a' >/dev/tty }

__trec_prompt() {
  local code=$? ended=$'%{\e]133;D;%?;aid=trec\a%}'
  builtin emulate -L zsh
  builtin print -n "\e]133;D;$code;aid=trec\a\e]133;A;aid=trec\a" >/dev/tty
  # zsh prints PROMPT_EOL_MARK before it calls any hook, so the command's end is marked there first.
  [[ $PROMPT_EOL_MARK == *$ended* ]] || PROMPT_EOL_MARK=$ended${PROMPT_EOL_MARK-%B%S%#%s%b}
  # What the user's own hooks print is not the command's output, so this hook runs after them.
  preexec_functions=(${preexec_functions:#__trec_started} __trec_started)
}
precmd_functions=(__trec_prompt $precmd_functions)

if [[ -o rcs && -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi
