/** The flags that `init` and `uninstall` share. */

import { badInput } from "../../base/errors.ts";
import { HARNESS_NAMES } from "../harness-names.ts";

export const INSTALL_FLAGS = {
  harness: { type: "choice", choices: HARNESS_NAMES, required: true, help: "The agent" },
  scope: { type: "choice", choices: ["project", "global"], required: true, help: "This project, or all of yours" },
  configDir: {
    type: "string",
    value: "DIR",
    path: "state",
    help: "The agent's folder, instead of the one that the scope implies",
  },
  dryRun: { type: "boolean", help: "Print every write, and make none" },
  yes: { type: "boolean", short: "y", help: "Make the writes" },
} as const;

export function checkConsent({ dryRun, yes }: { dryRun: boolean; yes: boolean }): void {
  if (dryRun !== yes) return;
  const message = yes ? "--dry-run and --yes do not go together." : "This command changes the agent's settings.";
  throw badInput("usage", message, "Pass --dry-run to see the writes, or --yes to make them.");
}
