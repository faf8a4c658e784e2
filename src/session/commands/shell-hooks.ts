/** Starts an interactive bash, zsh or fish so that it loads the hooks in shell/, which send OSC 133 marks. */

import { basename, join } from "node:path";
import { packagePath } from "../../package.ts";

interface ShellLaunch {
  command: readonly string[];
  /** Changes to the environment. */
  env: Record<string, string | null>;
}

/** Gives the shell's new arguments and variables, or undefined if `args` may name a script or a command to run. */
type AddHooks = (
  args: string[],
  variable: (name: string) => string | undefined,
) => { args: string[]; env?: ShellLaunch["env"] } | undefined;

/** Whether `args` holds only `flags`, and `valued` options that are each followed by a value. */
const hasOnly = (args: string[], flags: RegExp, valued: RegExp) =>
  args.every((word, at) => flags.test(word) || valued.test(word) || valued.test(args[at - 1] ?? ""));

const bash: AddHooks = (args, variable) => {
  if (
    !hasOnly(
      args,
      /^(--(norc|noprofile|login|noediting)|[-+][abefhiklmnuvxBCEHPT]+)$/,
      /^(--rcfile|--init-file|[-+][oO])$/,
    )
  )
    return undefined;
  const hooks = packagePath("shell", "marks.bash");
  const readsNoRcFile = args.some((word) => /^(--norc|--login|-[a-zA-Z]*l[a-zA-Z]*)$/.test(word));
  if (readsNoRcFile) {
    const commands = ['. "$TREC_BASH_MARKS"', variable("PROMPT_COMMAND")].filter(Boolean);
    return { args, env: { TREC_BASH_MARKS: hooks, PROMPT_COMMAND: commands.join("\n") } };
  }
  const at = args.findIndex((word) => word === "--rcfile" || word === "--init-file");
  const rcFile = at < 0 ? join(variable("HOME") ?? "/", ".bashrc") : (args[at + 1] ?? "");
  // Without a slash, the hooks' "." would search PATH for the file.
  const env = { TREC_BASH_RC: rcFile.includes("/") ? rcFile : `./${rcFile}` };
  return { args: ["--rcfile", hooks, ...args.filter((_, index) => at < 0 || index < at || index > at + 1)], env };
};

const zsh: AddHooks = (args, variable) => {
  if (!hasOnly(args, /^(--(login|interactive|no-?rcs|no-?globalrcs)|-[dfil]+)$/, /^[-+]o$/)) return undefined;
  const rest = args.map((word) => word.replace(/^--no-?rcs$/, "-").replace(/(?<=^-[dfil]*)f/g, ""));
  const env = {
    ZDOTDIR: packagePath("shell", "zsh"),
    TREC_ZDOTDIR: variable("ZDOTDIR") ?? null,
    TREC_ZSH_NO_RCS: rest.some((word, at) => word !== args[at]) ? "1" : null,
  };
  return { args: rest.filter((word) => word !== "-"), env };
};

const fish: AddHooks = (args) => {
  const flags = /^(--(login|interactive|no-config|private|init-command=.*|features=.*)|-[ilNP]+)$/s;
  if (!hasOnly(args, flags, /^(-C|--init-command|-f|--features)$/)) return undefined;
  const quoted = packagePath("shell", "marks.fish").replace(/['\\]/g, "\\$&");
  return { args: [...args, "--init-command", `source '${quoted}'`] };
};

const SHELLS = new Map(Object.entries({ bash, zsh, fish }));

/** Any other program, and a shell that is given something to run, is started as it is. */
export function withShellHooks({ command, env }: ShellLaunch): ShellLaunch {
  const [program = "", ...args] = command;
  const variable = (name: string) => (name in env ? env[name] : process.env[name]) ?? undefined;
  const hooked = SHELLS.get(basename(program))?.(args, variable);
  return hooked ? { command: [program, ...hooked.args], env: { ...env, ...hooked.env } } : { command, env };
}
