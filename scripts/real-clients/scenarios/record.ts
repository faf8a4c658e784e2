/** `init`, then two turns of work: the trace must be right from the native file, from the spool, and from the spool alone. */

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../../src/files/read.ts";
import { writeFile } from "../../../src/files/write.ts";
import type { Trace } from "../../../src/trace/read-file.ts";
import { summarize } from "../../../src/trace/summary.ts";
import { RESPONSE_TOKENS } from "../client.ts";
import type { Scenario } from "../world.ts";

const PROMPTS = ["Change the greeting.", "Check it."] as const;
const REPLIES = ["Changed.", "The check failed."] as const;
const [SUM, FAILING] = ["expr 40 + 2", "grep Hello greeting.txt missing.txt"];

/** What must come out the same by any route. */
function outline({ events }: Trace) {
  const results = new Map(events.flatMap((event) => (event.kind === "tool_result" ? [[event.callId, event]] : [])));
  const resultOf = (command: string) => {
    const calls = events.filter((event) => event.kind === "tool_call").filter(({ target }) => target === command);
    assert.equal(calls.length, 1, `calls of ${command}`);
    return results.get(calls[0]?.callId ?? "");
  };
  const talk = events.flatMap((event) => (event.kind === "prompt" || event.kind === "reply" ? event.text : []));
  assert.deepEqual(talk, [PROMPTS[0], REPLIES[0], PROMPTS[1], REPLIES[1]]);
  assert.equal(resultOf(SUM)?.output.trim(), "42");
  assert.match(resultOf(FAILING)?.output ?? "", /missing\.txt: No such file/);
  const diffs = events.flatMap((event) => (event.kind === "file_change" ? event.diff : []));
  assert.match(diffs.join(), /^@@.*\n-Hello\n\+Hi\n?$/);
  return { failure: resultOf(FAILING), summary: summarize(events) };
}

export default {
  async run(world) {
    const file = join(world.project, "greeting.txt");
    writeFile(file, "Hello\n");
    // Codex reads a project's hooks only once the project is trusted, which the approval scenario covers.
    await world.setUp("init", world.client.harness === "claude-code" ? "project" : "global");

    const edit = { edit: file, oldLine: "Hello", newLine: "Hi" };
    const id = await world.turn(PROMPTS[0], [{ shell: SUM }, { read: file }, edit, { say: REPLIES[0] }]);
    assert.equal(await world.turn(PROMPTS[1], [{ shell: FAILING }, { say: REPLIES[1] }], { resume: id }), id);
    assert.equal(readText(file), "Hi\n");

    const records = world.spool(id);
    const tool = "PreToolUse PostToolUse";
    const turn = (tools: string) => `SessionStart UserPromptSubmit ${tools} Stop SessionEnd`;
    const failed = world.client.harness === "claude-code" ? `${tool}Failure` : tool;
    assert.equal(records.map(({ event }) => event).join(" "), `${turn(`${tool} ${tool} ${tool}`)} ${turn(failed)}`);
    assert.equal(await world.run("trec", "statusline", "--native-session-id", id), "trec: recording\n");
    assert.match(await world.run("trec", "sessions", "--json"), new RegExp(id));

    const nativePath = String(records.at(-1)?.payload.transcript_path);
    const fromSpool = () => world.trace("normalize", "--spool", world.spoolPath(id));
    const native = await world.trace("import", ...world.client.importArguments(nativePath));
    assert.deepEqual([native.session.harness, native.session.sessionId], [world.client.harness, id]);
    assert.deepEqual(native.skipped, { malformed: 0, unknown: 0, unfinished: 0 });
    const { failure, summary } = outline(native);
    assert.deepEqual([failure?.failed, failure?.exitCode], [true, 2]);
    assert.deepEqual([summary.prompts, summary.toolCalls, summary.failedCalls], [2, 4, 1]);
    assert.deepEqual(summary.files, [{ path: file, added: 1, removed: 1 }]);
    const spent = Object.entries(RESPONSE_TOKENS).map(([kind, count]) => [kind, count * world.model.requests.length]);
    assert.deepEqual(summary.tokens, { cacheWrite: 0, reasoning: 0, ...Object.fromEntries(spent) });

    outline(await fromSpool());
    // The clients delete old transcripts, and some runs write none.
    rmSync(nativePath);
    assert.equal(outline(await fromSpool()).summary.toolCalls, 4);
  },
} satisfies Scenario;
