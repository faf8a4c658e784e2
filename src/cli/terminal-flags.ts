/** The flags that set up a program's terminal. */

import { badInput } from "../base/errors.ts";
import type { Output } from "../outputs/rule.ts";
import { LAUNCH_OPTIONS, THEME_OPTION } from "../session/options/launch.ts";
import type { Flags } from "./command.ts";
import { flagsFor, requestFrom } from "./option-flags.ts";

export const TERMINAL_FLAGS = {
  ...flagsFor({ ...LAUNCH_OPTIONS, theme: THEME_OPTION }),
  env: { type: "list", value: "NAME=VALUE", help: "Set a variable for the program" },
  unsetEnv: { type: "list", value: "NAME", help: "Remove a variable" },
} as const satisfies Flags;

export const recordingOutput = (path: string): Output[] => [{ path, recording: "trec" }];

type EnvironmentFlags = { env: string[]; unsetEnv: string[] };

/** `--env` and `--unset-env` as changes to an environment. */
export function environmentChanges({ env, unsetEnv }: EnvironmentFlags) {
  const assignments = env.map((assignment): [string, string | null] => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (name) return [name, value];
    throw badInput("usage", `--env needs NAME=VALUE, not ${JSON.stringify(assignment)}.`, "Write it as --env LANG=C.");
  });
  return Object.fromEntries([...unsetEnv.map((name): [string, null] => [name, null]), ...assignments]);
}

/** The launch request for these flags, without its theme, which the caller loads. */
export function launchRequest(values: EnvironmentFlags & { program: string[]; force?: boolean }) {
  const env = environmentChanges(values);
  const command = values.program.length > 0 ? values.program : undefined;
  return { ...requestFrom(LAUNCH_OPTIONS, values), command, env, force: values.force || undefined };
}
