/** Checks each step from an agent's hook to its spool. */

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { toTrecError } from "../../base/errors.ts";
import { totalBytes } from "../../base/iterables.ts";
import { diskSize } from "../../base/plural.ts";
import { onFile } from "../../files/errors.ts";
import { readConfig } from "../../home/config.ts";
import { homeFolder } from "../../home/paths.ts";
import { HARNESS_NAMES, type HarnessName } from "../harness-names.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { IDENTITIES } from "../harnesses/identities.ts";
import { spoolPath } from "../spool/paths.ts";
import { describeStored, storedSpools, storedTerminals } from "../spool/prune.ts";
import { recentTrouble } from "../spool/trouble.ts";
import { missingEvents, spoolHooks } from "./hook-entries.ts";
import type { InstallTarget } from "./installer.ts";
import { agentPath, findTrec, NOT_ON_PATH } from "./on-path.ts";
import { checkRuntime } from "./runtime-check.ts";
import { parseSettings, readExactly } from "./settings-file.ts";
import { hookCommand } from "./shell-text.ts";
import { findTarget } from "./target.ts";

interface DoctorFinding {
  status: "ok" | "info" | "warn" | "fail";
  message: string;
  hint?: string;
}

/** `name` is `command`, `hooks`, `config`, `spool`, `runtime`, `trouble`, or a harness's name. */
type DoctorCheck = DoctorFinding & { name: string };

const PROBE_TIMEOUT_MS = 30_000;
const MAX_TROUBLES_SHOWN = 10;

/** `configDir` replaces the user's own folder of each harness. */
export function runChecks(harness?: HarnessName, configDir?: string): DoctorCheck[] {
  const harnesses = harness ? [harness] : HARNESS_NAMES.filter((name) => HARNESSES[name].installer);
  const installs = harnesses.flatMap((name) => checkHarness(name, configDir));
  const installers = harnesses.flatMap((name) => HARNESSES[name].installer ?? []);
  const first = harnesses[0] as HarnessName;
  const hint = `Run "trec init --harness ${first} --scope global --yes".`;
  const none: DoctorCheck = { name: "hooks", status: "fail", message: "No agent is set up to record here.", hint };
  return [
    ...runCheck("command", () => checkCommand(first)),
    ...installs,
    ...(installs.every(({ status }) => status === "info") ? [none] : []),
    ...runCheck("config", () => readConfig() && []),
    ...runCheck("spool", checkSpool),
    ...runCheck("runtime", () => checkRuntime(installers, configDir), "warn"),
    ...runCheck("trouble", checkTrouble),
  ];
}

/** A check that throws gets the status `onError`, and the others still run. */
function runCheck(name: string, check: () => DoctorFinding[], onError: "fail" | "warn" = "fail"): DoctorCheck[] {
  try {
    return check().map(({ status, message, hint }) => ({ name, status, message, hint }));
  } catch (error) {
    const { message, hint } = toTrecError(error);
    return [{ name, status: onError, message, hint }];
  }
}

/** Runs a hook command like those that `init` installs, with a temporary TREC_HOME. */
function checkCommand(harness: HarnessName): DoctorFinding[] {
  const trec = findTrec();
  if (!trec) return [{ status: "fail", ...NOT_ON_PATH }];
  const home = onFile("write", tmpdir(), () => mkdtempSync(join(tmpdir(), "trec-doctor-")));
  try {
    const env = { ...process.env, TREC_HOME: home, PATH: agentPath().join(delimiter) };
    const input = JSON.stringify({ [IDENTITIES[harness].sessionField ?? ""]: "probe" });
    spawnSync(hookCommand(harness, "probe"), { shell: true, env, input, timeout: PROBE_TIMEOUT_MS });
    if (existsSync(spoolPath("probe", join(home, "spool")))) {
      return [{ status: "ok", message: `${trec} recorded a trial hook call.` }];
    }
    const hint = `Run "${trec} --version": it may be another program, or lack Node 20.19 or later.`;
    return [{ status: "fail", message: `${trec} did not record a trial hook call.`, hint }];
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function checkHarness(harness: HarnessName, configDir?: string): DoctorCheck[] {
  const global = findTarget({ harness, scope: "global", configDir });
  const project = findTarget({ harness, scope: "project" });
  const targets = project.scope === "global" ? [global] : [global, project];
  const checks = targets.flatMap((target) => runCheck(harness, () => checkTarget(target)));
  if (checks.length > 0) return checks;
  const paths = targets.map(({ settingsPath }) => settingsPath).join(" or ");
  return [{ name: harness, status: "info", message: `No hooks of trec's in ${paths}.` }];
}

function checkTarget(target: InstallTarget): DoctorFinding[] {
  const { installer, scope, settingsPath: path } = target;
  const settings = parseSettings(path, readExactly(path));
  if (spoolHooks(settings).length === 0) return [];
  const findings: DoctorFinding[] = installer.obstacles(target, settings);
  const missing = missingEvents(settings, installer);
  if (missing.length > 0) {
    const hint = `Run "trec init --harness ${installer.name} --scope ${scope} --yes".`;
    findings.push({ status: "warn", message: `${path} has no hook for ${missing.join(", ")}.`, hint });
  }
  return findings.length > 0 ? findings : [{ status: "ok", message: `The hooks are in ${path}.` }];
}

function checkSpool(): DoctorFinding[] {
  const folder = homeFolder("spool");
  const probe = join(folder, `.probe-${process.pid}`);
  onFile("write", folder, () => {
    try {
      writeFileSync(probe, "probe");
    } finally {
      rmSync(probe, { force: true });
    }
  });

  const spools = storedSpools();
  const last = spools[0]
    ? `the last hook call was at ${new Date(spools[0].modifiedMs).toISOString()}`
    : "no hook has run";
  const findings: DoctorFinding[] = [{ status: "ok", message: `${folder} holds ${describeStored(spools)}; ${last}.` }];
  const terminals = storedTerminals();
  if (terminals.length > 0) {
    const message = `Agents' terminals take ${diskSize(totalBytes(terminals))}. "trec prune" deletes old ones.`;
    findings.push({ status: "info", message });
  }
  if (statSync(folder).mode & 0o077) {
    const hint = "Make it private with chmod 700.";
    findings.push({ status: "warn", message: `Other users can list ${folder}.`, hint });
  }
  return findings;
}

function checkTrouble(): DoctorFinding[] {
  const troubles = recentTrouble();
  const latest = new Map(troubles.map((trouble) => [trouble.message, trouble]));
  return [...latest.values()].slice(-MAX_TROUBLES_SHOWN).map(({ time, message, hint }) => {
    const count = troubles.filter((trouble) => trouble.message === message).length;
    const when = count === 1 ? `at ${time}` : `${count} times, last at ${time}`;
    return { status: "fail", message: `${message} (${when})`, hint: `${hint} Then run "trec doctor --clear".` };
  });
}
