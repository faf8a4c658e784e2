/** What trec installs in Codex, and what in its settings can stop that from working. */

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { orUndefined } from "../../../base/or-undefined.ts";
import { readText } from "../../../files/read.ts";
import { spoolHooks } from "../../install/hook-entries.ts";
import type { Installer, InstallTarget, McpServerEntry, Obstacle } from "../../install/installer.ts";
import type { JsonDocument } from "../../install/json-document.ts";
import { realPath } from "../../sessions/repository.ts";
import { codexHome } from "./files.ts";

/** The parts of Codex's config.toml that affect trec. Any of them may be missing. */
interface CodexConfig {
  features?: { hooks?: unknown };
  hooks?: { state?: Record<string, { trusted_hash?: unknown; enabled?: unknown }> };
  mcp_servers?: Record<string, McpServerSettings>;
}

interface McpServerSettings {
  command?: unknown;
  args?: unknown;
  enabled?: unknown;
  env?: { TREC_RUNTIME_DIR?: unknown };
  /** The variables to pass on, each a name or a table with one. */
  env_vars?: unknown;
}

const APPROVE = "Start Codex and approve trec's hooks with /hooks: until then it skips them without a word.";

export const codexInstaller: Installer = {
  name: "codex-cli",
  home: codexHome,
  projectFolder: ".codex",
  settingsFile: "hooks.json",
  events: [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
    "Stop",
    "Interrupt",
    "SessionEnd",
  ],
  // Codex warns at each start about more than 3 s for these two.
  timeoutS: (event) => (event === "SessionEnd" || event === "Interrupt" ? 3 : 10),
  approvesByPosition: true,
  files: {},
  nextSteps: ({ scope, folder }) => [
    ...(scope === "project" ? [`Codex reads these hooks only once you trust ${dirname(folder)}.`] : []),
    APPROVE,
    "Then start a new Codex session to begin recording.",
  ],
  obstacles,
  mcpServers,
};

function readConfig(path: string): CodexConfig {
  return existsSync(path) ? (parse(readText(path), { integersAsBigInt: "asNeeded" }) as CodexConfig) : {};
}

/** Codex gives a server a few standard variables, those in its `env`, and those that its `env_vars` names. */
function mcpServers(folder: string): McpServerEntry[] {
  const settingsPath = join(folder, "config.toml");
  const servers = Object.entries(orUndefined(() => readConfig(settingsPath))?.mcp_servers ?? {});
  return servers.flatMap(([name, { command, args, enabled, env, env_vars }]) => {
    if (enabled === false || !/\btrec\b.* mcp\b/.test([command, args].flat().join(" "))) return [];
    const passed = Array.isArray(env_vars) ? env_vars.map((entry) => entry.name ?? entry) : [];
    const inherited = passed.includes("TREC_RUNTIME_DIR") ? process.env.TREC_RUNTIME_DIR : undefined;
    const runtimeVariable = typeof env?.TREC_RUNTIME_DIR === "string" ? env.TREC_RUNTIME_DIR : inherited;
    const howToPass = `Unset the variable, or add env_vars = ["TREC_RUNTIME_DIR"] under [mcp_servers.${name}].`;
    return [{ settingsPath, runtimeVariable, howToPass }];
  });
}

function obstacles({ scope, folder, settingsPath }: InstallTarget, settings: JsonDocument): Obstacle[] {
  const found: Obstacle[] = [];
  const fail = (message: string, hint: string) => found.push({ status: "fail", message, hint });

  const stray = Object.keys(settings.get() as object).find((key) => key !== "hooks" && key !== "description");
  if (stray)
    fail(`Codex ignores all of ${settingsPath} because of its key ${JSON.stringify(stray)}.`, "Remove that key.");
  if (settings.text.startsWith("\uFEFF")) {
    fail(`Codex ignores all of ${settingsPath} because of its byte order mark.`, "Save it as UTF-8 without one.");
  }

  const configPath = join(scope === "global" ? folder : codexHome(), "config.toml");
  let config: CodexConfig;
  try {
    config = readConfig(configPath);
  } catch {
    // The parser's message quotes the file, which may hold keys.
    fail(`${configPath} cannot be read as TOML.`, "Start Codex to see where the fault is.");
    return found;
  }
  if (config.features?.hooks === false)
    fail(`${configPath} switches hooks off.`, "Remove hooks = false from [features].");

  // Only Codex can tell whether an approval's hash still matches, so check only that each hook has an approval.
  const files = [settingsPath, join(realPath(folder), "hooks.json")];
  const waiting = spoolHooks(settings).filter(({ event, group, handler }) => {
    const place = `${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${group}:${handler}`;
    const states = files.map((file) => config.hooks?.state?.[`${file}:${place}`]);
    return !states.some((state) => state?.trusted_hash && state.enabled !== false);
  });
  if (waiting.length > 0) {
    const events = waiting.map(({ event }) => event).join(", ");
    const message = `Codex has no approval for these hooks in ${settingsPath}: ${events}.`;
    found.push({ status: "fail", message, hint: APPROVE, isNextStep: true });
  }
  return found;
}
