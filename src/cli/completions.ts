/** Writes shell completion scripts from the commands' declarations. */

import { shellWord } from "../base/shell-word.ts";
import type { Catalog } from "./catalog.ts";
import { type Declaration, type Flag, flagsByName } from "./command.ts";

const LIST_SESSIONS = "trec list --names 2>/dev/null";

const spellings = (long: string, flag: Flag) => [`--${long}`, ...(flag.short ? [`-${flag.short}`] : [])];

/** What the first argument may be: fixed words, a session's name, or else a path. */
function firstArgument({ args = {} }: Declaration): readonly string[] | "session" | "path" {
  const [key, argument] = Object.entries(args)[0] ?? [];
  return argument?.choices ?? (key === "name" ? "session" : "path");
}

function bash(catalog: Catalog): string {
  const cases = Object.entries(catalog).flatMap(([name, command]) => {
    const flags = [...flagsByName(command)];
    const first = firstArgument(command);
    const firstWords = first === "path" ? "" : first === "session" ? `$(${LIST_SESSIONS})` : first.join(" ");
    const valued = flags.filter(([, flag]) => flag.type !== "boolean");
    return [
      ...valued.map(([long, flag]) => {
        const patterns = spellings(long, flag).map((word) => `${name},${word},*`);
        return `    ${patterns.join("|")}) words=${shellWord(flag.type === "choice" ? flag.choices.join(" ") : "")} ;;`;
      }),
      `    ${name},*,-*) words=${shellWord(flags.map(([long]) => `--${long}`).join(" "))} ;;`,
      `    ${name},${name},*) words="${firstWords}" ;;`,
    ];
  });
  return `_trec() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD-1]} command='' words=''
  ((COMP_CWORD > 1)) && command=\${COMP_WORDS[1]}
  case "$command,$before,$word" in
    ,*) words=${shellWord(Object.keys(catalog).join(" "))} ;;
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _trec trec`;
}

function zsh(catalog: Catalog): string {
  const cases = Object.entries(catalog).map(([name, command]) => {
    const options = [...flagsByName(command)].flatMap(([long, flag]) => {
      const action = flag.type === "choice" ? `(${flag.choices.join(" ")})` : flag.path ? "_files" : " ";
      const help = flag.help.replace(/[[\]:\\]/g, "\\$&");
      const value = flag.type === "boolean" ? "" : `:${long}:${action}`;
      return spellings(long, flag).map((word) =>
        shellWord(`${flag.type === "list" ? "*" : ""}${word}[${help}]${value}`),
      );
    });
    const first = firstArgument(command);
    const action = first === "path" ? "_files" : first === "session" ? "_trec_sessions" : `(${first.join(" ")})`;
    return `    ${name}) _arguments -S ${options.join(" ")} ${shellWord(`1: :${action}`)} '*: :_files' ;;`;
  });
  const commands = Object.entries(catalog).map(([name, { summary }]) => shellWord(`${name}:${summary}`));
  return `#compdef trec
_trec_sessions() { compadd -- $(${LIST_SESSIONS}) }
_trec() {
  local -a commands=(${commands.join(" ")})
  if ((CURRENT == 2)); then _describe command commands; return; fi
  shift words; ((CURRENT--))
  case $words[1] in
${cases.join("\n")}
  esac
}
compdef _trec trec`;
}

function fish(catalog: Catalog): string {
  const text = (value: string) => `'${value.replace(/['\\]/g, "\\$&")}'`;
  return Object.entries(catalog)
    .flatMap(([name, command]) => {
      const within = `complete -c trec -n '__fish_seen_subcommand_from ${name}'`;
      const first = firstArgument(command);
      return [
        `complete -c trec -f -n __fish_use_subcommand -a ${name} -d ${text(command.summary)}`,
        ...(first === "path"
          ? []
          : [`${within} -f -a '${first === "session" ? `(${LIST_SESSIONS})` : first.join(" ")}'`]),
        ...[...flagsByName(command)].map(([long, flag]) => {
          const choices = flag.type === "choice" ? ` -a '${flag.choices.join(" ")}'` : "";
          const value = flag.type === "boolean" ? "" : flag.path ? " -r" : ` -x${choices}`;
          return `${within} -l ${long}${flag.short ? ` -s ${flag.short}` : ""}${value} -d ${text(flag.help)}`;
        }),
      ];
    })
    .join("\n");
}

export const COMPLETIONS = { bash, zsh, fish };
