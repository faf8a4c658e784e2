/** Builds records in the shapes that Claude Code and Codex write, for tests and benchmarks. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

type Fields = Record<string, unknown>;

const START_MS = Date.parse("2026-03-01T10:00:00.000Z");
const timeAt = (second: number) => new Date(START_MS + second * 1000).toISOString();

export const uuid = (n: number) => `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`;

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");
}

export function writeRecords(path: string, records: unknown[]): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, jsonLines(records));
  return path;
}

/** Each record is the child of the one built before it, and one second later. */
export function claudeRecords({ sessionId = uuid(1), cwd = "/work/app", agentId = "" } = {}) {
  let count = 0;
  let parentUuid: string | null = null;
  const record = (body: Fields, extra: Fields = {}) => {
    const id = `${agentId}${uuid(++count)}`;
    const head = { parentUuid, isSidechain: agentId !== "", ...(agentId && { agentId }), ...body };
    parentUuid = id;
    const tail = { userType: "external", cwd, sessionId, version: "2.1.200", gitBranch: "main" };
    return { ...head, uuid: id, timestamp: timeAt(count), ...extra, ...tail, ...extra };
  };
  const user = (content: unknown, extra?: Fields) =>
    record({ type: "user", message: { role: "user", content } }, extra);
  const assistant = (block: Fields, message: Fields = {}, extra?: Fields) => {
    const id = `msg_${agentId}${count}`;
    const body = { id, role: "assistant", model: "claude-test", content: [block], ...message };
    return record({ message: body, requestId: `req_${body.id}`, type: "assistant" }, extra);
  };
  return {
    record,
    user,
    assistant,
    reply: (text: string, message?: Fields) => assistant({ type: "text", text }, message),
    call: (id: string, name: string, input: Fields, message?: Fields) =>
      assistant({ type: "tool_use", id, name, input }, message),
    result: (id: string, content: unknown, toolUseResult?: unknown, block: Fields = {}) =>
      user([{ tool_use_id: id, type: "tool_result", content, ...block }], { toolUseResult }),
    attachment: (attachment: Fields) => record({ attachment, type: "attachment" }),
    system: (subtype: string, extra?: Fields) => record({ type: "system", subtype }, extra),
  };
}

export function codexUsage(input: number, cached: number, output: number) {
  return { input_tokens: input, cached_input_tokens: cached, output_tokens: output, total_tokens: input + output };
}

export function codexRecords({ id = uuid(2), cwd = "/work/app", paginated = false } = {}) {
  let count = 0;
  let turn_id = "";
  const line = (type: string, payload: Fields) => ({
    timestamp: timeAt(++count),
    ...(paginated && { ordinal: count - 1 }),
    type,
    payload,
  });
  const event = (type: string, rest: Fields = {}) => line("event_msg", { type, ...rest });
  const response = (type: string, rest: Fields = {}) => line("response_item", { type, ...rest });
  const item = (type: string, rest: Fields, turn = turn_id) =>
    event("item_completed", { turn_id: turn, item: { type, ...rest } });
  const message = (role: string, text: string) =>
    response("message", { role, content: [{ type: role === "assistant" ? "output_text" : "input_text", text }] });
  const prompt = (text: string) => [
    message("user", text),
    paginated ? item("UserMessage", { content: [{ type: "text", text }] }) : event("user_message", { message: text }),
  ];
  return {
    line,
    event,
    response,
    item,
    message,
    prompt,
    meta: (extra: Fields = {}) =>
      line("session_meta", {
        id,
        cwd,
        cli_version: "0.150.0",
        source: "cli",
        ...(paginated && { history_mode: "paginated" }),
        git: { branch: "main", repository_url: "https://git.invalid/app" },
        ...extra,
      }),
    turn(turnId: string, text: string) {
      turn_id = turnId;
      return [
        event("task_started", { turn_id }),
        line("turn_context", { turn_id, cwd, model: "gpt-test" }),
        ...prompt(text),
      ];
    },
    reply: (text: string) => [
      paginated
        ? item("AgentMessage", { content: [{ type: "Text", text }] })
        : event("agent_message", { message: text }),
      message("assistant", text),
    ],
    call: (call_id: string, name: string, input: Fields | string) =>
      typeof input === "string"
        ? response("custom_tool_call", { call_id, name, input })
        : response("function_call", { call_id, name, arguments: JSON.stringify(input) }),
    output: (call_id: string, output: unknown) => response("function_call_output", { call_id, output }),
    tokens: (total: Fields, last: Fields) =>
      event("token_count", { info: { total_token_usage: total, last_token_usage: last } }),
  };
}

export function claudePath(home: string, cwd: string, sessionId: string): string {
  return `${home}/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-")}/${sessionId}.jsonl`;
}

export function codexPath(home: string, id: string, day = "01"): string {
  return `${home}/sessions/2026/03/${day}/rollout-2026-03-${day}T10-00-00-${id}.jsonl`;
}

export function hookCall(harness: string, sessionId: string, event: string, payload: Fields = {}) {
  return { version: 1, time: timeAt(0), harness, event, sessionId, payload };
}
