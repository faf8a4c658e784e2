/** Explains why an agent's named sessions may be in another runtime folder than the one that this shell uses. */

import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { plural } from "../../base/plural.ts";
import { listFolder } from "../../files/folders.ts";
import { defaultRuntimeFolder, runtimeFolder, runtimeFolderFor } from "../../home/runtime.ts";
import { realPath } from "../sessions/repository.ts";
import type { Installer } from "./installer.ts";

interface RuntimeFinding {
  status: "info" | "warn";
  message: string;
  hint: string;
}

const MISSED = '"trec list" and "trec attach" here miss';

/** `configDir` replaces the user's own folder of each harness. Throws if this shell's runtime folder is unsafe. */
export function checkRuntime(installers: Installer[], configDir?: string): RuntimeFinding[] {
  const folder = runtimeFolder();
  const servers = installers.flatMap((installer) => installer.mcpServers?.(configDir ?? installer.home()) ?? []);
  const mismatches = servers.flatMap(({ settingsPath, runtimeVariable, howToPass }): RuntimeFinding[] => {
    const serverFolder = runtimeFolderFor(runtimeVariable);
    if (serverFolder === folder) return [];
    const cause = runtimeVariable ? "sets its own TREC_RUNTIME_DIR" : "does not pass TREC_RUNTIME_DIR on";
    const message =
      `${settingsPath} ${cause}, so "trec mcp" uses ${serverFolder} and this shell uses ${folder}. ` +
      `${MISSED} the agent's sessions.`;
    const hint = runtimeVariable ? "Give the variable one value in both places, or none." : howToPass;
    return [{ status: "warn", message, hint }];
  });
  return [...(mismatches.length > 0 ? mismatches : noteVariable(folder)), ...checkFormerFolder(folder)];
}

/** For the MCP clients whose settings trec does not read. */
function noteVariable(folder: string): RuntimeFinding[] {
  if (folder === defaultRuntimeFolder()) return [];
  const message = "TREC_RUNTIME_DIR is set, so this shell sees only the named sessions of agents that have it too.";
  return [{ status: "info", message, hint: 'Some agents start "trec mcp" without it, unless their settings name it.' }];
}

/** Up to 0.2.0, the default was in the folder that TMPDIR names. */
function checkFormerFolder(current: string): RuntimeFinding[] {
  const former = join(tmpdir(), basename(defaultRuntimeFolder()));
  if (former === defaultRuntimeFolder() || realPath(former) === realPath(current)) return [];
  const count = listFolder(former).filter(({ name }) => name.endsWith(".session")).length;
  if (count === 0) return [];
  const message = `${MISSED} ${plural(count, "session")} in ${former}, the runtime folder of earlier releases.`;
  return [{ status: "warn", message, hint: 'Set TREC_RUNTIME_DIR to that folder for one "trec close --all".' }];
}
