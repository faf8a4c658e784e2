import { applyPlan } from "../../agents/install/apply.ts";
import { checkConsent, INSTALL_FLAGS } from "../../agents/install/flags.ts";
import { planUninstall } from "../../agents/install/plan.ts";
import { describeWrites, listWrites } from "../../agents/install/report.ts";
import { findTarget } from "../../agents/install/target.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Agent traces",
  summary: 'Take out what "trec init" put in an agent\'s settings',
  description: `Your own hooks and status line stay. So do the spools ("trec prune --all" deletes them), the device token
and anything that you have shared.`,
  flags: INSTALL_FLAGS,
  examples: ["trec uninstall --harness claude-code --scope project --yes"],
  run(input, context) {
    checkConsent(input);
    const { harness, dryRun } = input;
    const plan = planUninstall(findTarget(input));
    if (!dryRun) applyPlan(plan);

    const { warnings, target } = plan;
    const writes = listWrites(plan);
    const text = describeWrites(writes, dryRun).join("\n") || `Nothing of trec's to remove from ${target.folder}.`;
    context.result({ harness, scope: target.scope, folder: target.folder, dryRun, writes, warnings }, text);
    if (!context.json) for (const warning of warnings) context.notice(`Warning: ${warning}`);
  },
});
