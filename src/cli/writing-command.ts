/** Declares a command that writes files. Before it runs, outputs/rule.ts checks the paths that it was given. */

import { programFiles } from "../outputs/program-files.ts";
import { type Output, withOutputs } from "../outputs/rule.ts";
import type { Arguments, Command, Flags, None } from "./command.ts";

type CommandValues<F extends Flags, A extends Arguments> = Parameters<Command<F, A>["run"]>[0];

interface WritingCommand<F extends Flags, A extends Arguments> extends Command<F, A> {
  /** The files that an output flag's value stands for. Without an entry, it is one file, and not a recording. */
  outputs?: { [K in keyof (F & A)]?: (value: string, values: CommandValues<F, A>) => Output[] };
  /** What the command reads besides the declared paths, such as the files in a folder. */
  moreInputs?(values: CommandValues<F, A>): string[];
}

const FORCE_FLAG = { type: "boolean", help: "Replace files that would be kept, but never an input" } as const;
const STDIN = 0;

export function defineWritingCommand<const F extends Flags = None, const A extends Arguments = None>({
  outputs: expansions,
  moreInputs,
  ...command
}: WritingCommand<F, A>): Command {
  const declared = Object.entries({ ...command.args, ...command.flags } as Flags);
  return {
    ...command,
    flags: { ...command.flags, force: command.flags?.force ?? FORCE_FLAG },
    run(given, context) {
      const values = given as CommandValues<F, A>;
      const { force, ssh, cwd, program } = given as { force?: boolean; ssh?: string; cwd?: string; program: string[] };
      const paths = (role: "input" | "output") =>
        declared
          .filter(([, { path, remote }]) => path === role && !(remote && ssh !== undefined))
          .flatMap(([key]) => [values[key] ?? []].flat().map((value) => ({ key, value: String(value) })));
      const outputs = paths("output").flatMap(
        ({ key, value }) => expansions?.[key]?.(value, values) ?? (value === "-" ? [] : [{ path: value }]),
      );
      const named = programFiles(ssh === undefined ? program : [], cwd);
      const inputs = [STDIN, ...paths("input").map(({ value }) => value), ...named.inputs];
      if (outputs.length > 0) inputs.push(...(moreInputs?.(values) ?? []));
      const use = { outputs, inputs, likelyInputs: named.likelyInputs, force, forceName: "--force" };
      return withOutputs(use, () => command.run(values, context));
    },
  };
}
