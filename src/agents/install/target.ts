/** Finds the folder that a harness and a scope stand for. */

import { join, resolve } from "node:path";
import { badInput } from "../../base/errors.ts";
import type { HarnessName } from "../harness-names.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { projectRoot, realPath } from "../sessions/repository.ts";
import type { InstallTarget } from "./installer.ts";

interface TargetChoice {
  harness: HarnessName;
  scope: InstallTarget["scope"];
  configDir?: string;
}

/** In the home folder, the project's settings are the user's own, so the scope becomes global. */
export function findTarget({ harness, scope, configDir }: TargetChoice): InstallTarget {
  const { installer } = HARNESSES[harness];
  if (!installer) {
    throw badInput("no_hooks", `trec has no hooks for ${harness}.`, '"trec sessions" finds its sessions without them.');
  }
  const usual = scope === "global" ? installer.home() : join(projectRoot(), installer.projectFolder);
  const folder = resolve(configDir || usual);
  const isUsers = realPath(folder) === realPath(installer.home());
  return { installer, scope: isUsers ? "global" : scope, folder, settingsPath: join(folder, installer.settingsFile) };
}
