/** Writes a trace in Harbor's Agent Trajectory Interchange Format (ATIF), version 1.7. */

import type { Tokens } from "../../trace/schema.ts";
import { type AtifStep, atifSteps, tokenMetrics } from "./atif-steps.ts";
import { type ExportInput, indexTrace } from "./threads.ts";

/** ATIF asks for at least one step. */
const NO_STEPS: AtifStep = { source: "system", message: "" };

function finalMetrics(tokens: Tokens, total_steps: number) {
  const { extra, ...counts } = tokenMetrics(tokens);
  const totals = Object.entries(counts).map(([name, count]) => [`total_${name}`, count]);
  return { ...Object.fromEntries(totals), total_steps, extra };
}

/** The JSON in pieces, a step to a line. Each subagent is an embedded trajectory with totals of its own. */
export function* traceAtif(source: ExportInput): Iterable<string> {
  const { header, threads, undone, read } = indexTrace(source);
  let next = 0;
  for (const [thread, items] of read()) {
    const subagents = new Map<string | undefined, string[]>();
    for (const { opening } of thread.children) {
      if (opening) subagents.set(opening.callId, [...(subagents.get(opening.callId) ?? []), opening.agent]);
    }
    const { models, tokens } = thread.summarizer.summary();
    const { name, description } = thread.opening ?? {};
    const head = {
      schema_version: "ATIF-v1.7",
      session_id: header.sessionId,
      trajectory_id: thread.agent,
      agent: { name: header.harness, version: header.harnessVersion ?? "unknown", model_name: models[0] },
      extra: thread.agent ? { name, description } : { cwd: header.cwd, git_branch: header.gitBranch },
    };
    yield `${JSON.stringify(head).slice(0, -1)},"steps":[`;
    let count = 0;
    const line = (step: AtifStep) => `${count > 0 ? "," : ""}\n${JSON.stringify({ step_id: ++count, ...step })}`;
    for (const step of atifSteps(items, { undone, subagents })) yield line(step);
    if (count === 0) yield line(NO_STEPS);
    yield `\n],"final_metrics":${JSON.stringify(finalMetrics(tokens, count))}`;
    const nextDepth = threads[++next]?.depth ?? 0;
    if (nextDepth > thread.depth) yield ',"subagent_trajectories":[\n';
    else yield `}${"]}".repeat(thread.depth - nextDepth)}${nextDepth > 0 ? "," : ""}\n`;
  }
}
