/** Writes a tape from a recording. */

import { basename } from "node:path";
import { shellWord } from "../base/shell-word.ts";
import { formatStep, type Step } from "../input/steps.ts";
import { analyze } from "../plan/infer/checkpoints.ts";
import { type ScreenPlanItem, type ScreenPlanOptions, screenPlan } from "../plan/infer/screen-plan.ts";
import { type Recording, type RecordingHeader, secretVariable } from "../recording/events.ts";
import { vendorKeysIn } from "../redact/vendor-keys.ts";
import { CLEAN_PROMPT } from "../session/record/recorded-launch.ts";
import { DEFAULT_SETTINGS } from "./language/settings.ts";
import { blockText, quoted, stepCommand } from "./language/write.ts";

export interface TapeSetUp extends ScreenPlanOptions {
  /** From the tape's own folder. */
  folder?: string;
  hasCleanHome?: boolean;
  setups?: readonly string[];
}

/** A wait is given this many times what it took in the recording, if that is more than the default. */
const SLOWDOWN = 5;
const MAX_TIMEOUT_MS = 86_400_000;

export function setUpLines(
  { command = [], shell, clean, cols, rows, profile }: RecordingHeader,
  setUp: TapeSetUp,
): string[] {
  const [program = "bash", ...args] = command;
  const isShell = clean && shell;
  // The shell goes by its name, as another machine may have it in another folder.
  const start = [shell ? basename(program) : program, ...args].map(shellWord).join(" ");
  return [
    isShell && `Set Shell ${quoted(basename(program))}`,
    clean && `Set Prompt ${quoted(CLEAN_PROMPT)}`,
    `Set Columns ${cols}`,
    `Set Rows ${rows}`,
    profile !== undefined && profile !== "trec" && `Set Profile ${quoted(profile)}`,
    setUp.folder !== undefined && `Set Folder ${quoted(setUp.folder)}`,
    setUp.hasCleanHome && "Set CleanHome true",
    ...(setUp.setups ?? []).map((line) => `Setup ${quoted(line)}`),
    !isShell && `Start ${quoted(start)}`,
  ].filter((line) => typeof line === "string");
}

/** Leaves out the `exit` or Ctrl-D that only ended the recording, if the screen before it is expected. */
function withoutShellExit(items: ScreenPlanItem[]): ScreenPlanItem[] {
  const exitAt = items.findLastIndex(({ kind }) => kind === "exit");
  const screenAt = items.findLastIndex(({ kind }, at) => kind === "screen" && at < exitAt);
  const steps = items
    .slice(screenAt + 1, exitAt)
    .map((item) => (item.kind === "step" ? formatStep(item.step) : item.kind));
  return screenAt >= 0 && ["ctrl-d", "text:exit enter"].includes(steps.join(" "))
    ? items.slice(0, screenAt + 1)
    : items;
}

/** Each vendor's key that was typed or pasted becomes a `Secret`, numbered after the recording's own. */
function withoutTypedKeys(items: ScreenPlanItem[]): ScreenPlanItem[] {
  const own = items.filter((item) => item.kind === "step" && item.step.kind === "secret").length;
  const names = new Map<string, string>();
  return items.flatMap((item) => {
    if (item.kind !== "step" || (item.step.kind !== "text" && item.step.kind !== "paste")) return [item];
    const { kind, text } = item.step;
    const steps: Step[] = [];
    let at = 0;
    for (const { start, end } of vendorKeysIn(text)) {
      const key = text.slice(start, end);
      names.set(key, names.get(key) ?? secretVariable(own + names.size + 1));
      steps.push({ kind, text: text.slice(at, start) }, { kind: "secret", name: names.get(key) as string });
      at = end;
    }
    const all = [...steps, { kind, text: text.slice(at) }];
    return all.filter((step) => !("text" in step) || step.text !== "").map((step) => ({ ...item, step }));
  });
}

function timeout(tookMs: number): string {
  const ms = Math.min(SLOWDOWN * tookMs, MAX_TIMEOUT_MS);
  return ms > DEFAULT_SETTINGS.WaitTimeout ? `@${10 * Math.ceil(ms / 10_000)}s` : "";
}

function itemLines(item: ScreenPlanItem): string[] {
  if (item.kind === "step") return [stepCommand(item.step, item.count)];
  if (item.kind === "passing") return [`Expect ${quoted(item.text)}`];
  if (item.kind === "exit") return [`ExpectExit${timeout(item.tookMs)} ${item.status}`];
  if (item.kind === "unsettled") return [];
  const { head, rows } = blockText(item.block);
  return [`Screen${timeout(item.tookMs)}${head}`, ...rows, ""];
}

export function tapeOf(recording: Recording, setUp: TapeSetUp): { text: string; items: ScreenPlanItem[] } {
  const { header } = recording;
  const all = withoutTypedKeys(screenPlan(analyze(recording), setUp));
  const items = header.shell ? withoutShellExit(all) : all;
  const lines = [...setUpLines(header, setUp), "", ...items.flatMap(itemLines)];
  return { text: `${lines.join("\n").trimEnd()}\n`, items };
}
