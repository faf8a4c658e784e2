import { existsSync } from "node:fs";
import { applyPlan } from "../../agents/install/apply.ts";
import { checkConsent, INSTALL_FLAGS } from "../../agents/install/flags.ts";
import { findTrec, NOT_ON_PATH } from "../../agents/install/on-path.ts";
import { planInit } from "../../agents/install/plan.ts";
import { describeWrites, listWrites } from "../../agents/install/report.ts";
import { findTarget } from "../../agents/install/target.ts";
import { configPath, ensureDeviceToken, readConfig } from "../../home/config.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Agent traces",
  summary: "Set up Claude Code or Codex to record its sessions",
  description: `Adds hooks to the agent's settings, and leaves yours as they are. Claude Code also gets a status line and
the skill /trec-share. Nothing leaves this machine until you share a session.`,
  flags: INSTALL_FLAGS,
  examples: [
    "trec init --harness claude-code --scope project --dry-run",
    "trec init --harness codex-cli --scope global --yes",
  ],
  run(input, context) {
    checkConsent(input);
    const { harness, dryRun } = input;
    const target = findTarget(input);
    const plan = planInit(target);
    const writes = listWrites(plan);
    if (!readConfig().deviceToken) {
      const action = existsSync(configPath()) ? "update" : "create";
      writes.push({ path: configPath(), action, purpose: "this device's token" });
    }
    if (!dryRun) {
      ensureDeviceToken();
      applyPlan(plan);
    }

    const onPath = findTrec() !== undefined;
    const warnings = [...plan.warnings, ...(onPath ? [] : [`${NOT_ON_PATH.message} ${NOT_ON_PATH.hint}`])];
    const nextSteps = dryRun ? ["Run again with --yes to make these writes."] : target.installer.nextSteps(target);
    const lines =
      writes.length > 0
        ? [...describeWrites(writes, dryRun), "", ...nextSteps]
        : [`Nothing to change: ${target.settingsPath} is set up already.`];
    const { scope, folder } = target;
    context.result({ harness, scope, folder, dryRun, writes, onPath, warnings, nextSteps }, lines.join("\n"));
    if (!context.json) for (const warning of warnings) context.notice(`Warning: ${warning}`);
  },
});
