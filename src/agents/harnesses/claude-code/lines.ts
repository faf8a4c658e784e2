/** Avoids parsing the parts of a transcript that never reach a trace, which are most of its bytes. */

import { parseObject } from "../../../base/json.ts";
import type { Fields } from "../../import/fields.ts";

export const BOOKKEEPING_TYPES = [
  ...["api-request", "api-request-blob", "api-request-route", "api-request-shape", "call-started", "tools-used"],
  ...["agent-name", "atis-latch", "bridge-session", "cost-state", "file-history-snapshot", "frame-link"],
  ...["last-prompt", "mode", "permission-mode", "pr-link", "progress", "queue-operation", "relocated"],
  "worktree-state",
];

export const BOOKKEEPING = new RegExp(
  `^\\{"type":"(?:${BOOKKEEPING_TYPES.join("|")})"|^\\{"parentUuid":[^{]*"attachment":\\{"type":"(?!queued_command)`,
);

const DETAILS = ',"toolUseResult":{';
/** How the details of Read and Bash begin. They only repeat the result's text. */
const REPEATED_DETAILS = /"(?:type":"(?:text|image)","file|stdout)":/y;

/** Quotes inside a JSON string are escaped, so the searched markers never match inside a string. */
export function parseLine(line: string): Fields | undefined {
  const isResult = line.length > 1024 && line.lastIndexOf('"type":"tool_result"', 512) !== -1;
  const details = isResult ? line.indexOf(DETAILS) : -1;
  const abridged = details === -1 || !line.endsWith("}") ? undefined : abridge(line, details);
  const record = abridged === undefined ? undefined : parseObject(abridged);
  // The order of fields differs between versions, so the cut may have removed a needed field. In a tool call,
  // the markers can be in the arguments, which must stay whole. In both cases, parse the whole line.
  const isWhole = record?.uuid && record.timestamp && record.type === "user" && record.isSidechain !== undefined;
  return isWhole ? record : parseObject(line);
}

/** Cuts out of a tool result's line the copies of its output, or of the whole file that it edited. */
function abridge(line: string, details: number): string | undefined {
  REPEATED_DETAILS.lastIndex = details + DETAILS.length;
  if (REPEATED_DETAILS.test(line)) return `${line.slice(0, details)}}`;
  const original = line.indexOf(',"originalFile":"', details);
  const patch = original === -1 ? -1 : line.indexOf('","structuredPatch":', original);
  return patch === -1 ? undefined : line.slice(0, original) + line.slice(patch + 1);
}
