/** Writes native files of any size, with the mix of records that a long coding session has. */

import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeRecords, codexRecords, codexUsage, jsonLines } from "../test/agents/native.ts";

/** This project's own source stands in for the files that an agent reads and the output that it sees. */
function sourceTexts(): (n: number) => string {
  const root = join(import.meta.dirname, "../src");
  const names = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => /^[^.]+\.ts$/.test(name));
  const texts = names.sort().map((name) => readFileSync(join(root, name), "utf8"));
  return (n) => texts[n % texts.length] ?? "";
}

function writeTurns(path: string, bytes: number, turn: (n: number) => unknown[]): void {
  writeFileSync(path, "", { mode: 0o600 });
  for (let n = 0, written = 0; written < bytes; n++) {
    const text = jsonLines(turn(n));
    appendFileSync(path, text);
    written += Buffer.byteLength(text);
  }
}

export function writeClaudeTranscript(path: string, bytes: number): void {
  const source = sourceTexts();
  const { user, reply, call, result, assistant, attachment, system } = claudeRecords();
  const usage = {
    input_tokens: 3,
    cache_read_input_tokens: 52_000,
    cache_creation_input_tokens: 900,
    output_tokens: 80,
  };
  writeTurns(path, bytes, (n) => {
    const [file, log, filePath] = [source(n), source(n * 7 + 3).slice(0, 2500), `/work/app/src/part${n % 200}.ts`];
    const numbered = file.split("\n").map((line, i) => `${i + 1}\t${line}`);
    const lines = file.split("\n", 8).map((line, i) => (i === 3 ? "-" : i === 4 ? "+" : " ") + line);
    const structuredPatch = [{ oldStart: 1, oldLines: 7, newStart: 1, newLines: 7, lines }];
    const edit = { file_path: filePath, old_string: lines[3], new_string: lines[4] };
    return [
      { type: "file-history-snapshot", snapshot: { trackedFileBackups: { [filePath]: { version: n } } } },
      user(`Look at part ${n}, fix what is wrong and run the tests.`),
      attachment({ type: "task_reminder", content: log.slice(0, 600) }),
      assistant(
        { type: "thinking", thinking: "First the file.", signature: "c2ln".repeat(150) },
        { id: `m${n}`, usage },
      ),
      call(`read${n}`, "Read", { file_path: filePath }, { id: `m${n}`, usage }),
      result(`read${n}`, numbered.join("\n"), { type: "text", file: { filePath, content: file } }),
      call(`edit${n}`, "Edit", edit, { usage }),
      result(`edit${n}`, `The file ${filePath} has been updated.`, { filePath, originalFile: file, structuredPatch }),
      call(`test${n}`, "Bash", { command: "npm test", description: "Run the tests" }, { usage }),
      result(`test${n}`, log, { stdout: log, stderr: "", interrupted: false }),
      reply(`Part ${n} is **fixed** — the bound in \`${filePath}\` was off by one.\n\n- The tests pass.`, { usage }),
      system("turn_duration", { durationMs: 9000 }),
      { type: "last-prompt", lastPrompt: `Look at part ${n}.` },
    ];
  });
}

export function writeCodexRollout(path: string, bytes: number): void {
  const source = sourceTexts();
  const codex = codexRecords({ paginated: true });
  writeTurns(path, bytes, (n) => {
    const [file, cmd] = [source(n), `cat src/part${n % 200}.ts`];
    const ran = { id: `exec-${n}`, command: ["/bin/bash", "-lc", cmd], aggregated_output: file, exit_code: 0 };
    return [
      ...(n === 0 ? [codex.meta()] : []),
      ...codex.turn(`turn${n}`, `Explain part ${n}.`),
      codex.response("reasoning", { summary: [], encrypted_content: "c2ln".repeat(300) }),
      codex.call(`call${n}`, "exec", `text(await tools.exec_command(${JSON.stringify({ cmd })}));`),
      codex.item("CommandExecution", ran),
      codex.output(`call${n}`, `Script completed\nWall time 0.1 seconds\nOutput:\n${JSON.stringify({ output: file })}`),
      ...codex.reply(`Part ${n} holds one function.`),
      codex.tokens(codexUsage(9000 * (n + 1), 8000 * (n + 1), 70 * (n + 1)), codexUsage(9000, 8000, 70)),
      codex.event("task_complete"),
    ];
  });
}
