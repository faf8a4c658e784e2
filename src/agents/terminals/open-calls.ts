/** Tells which tool call ran a command, where the harness does not say: the hooks announce each call before it runs. */

import { parseObject } from "../../base/json.ts";
import { readLines } from "../../files/lines.ts";
import { hookFacts } from "../import/importer.ts";
import { toSpoolRecord } from "../spool/record.ts";

interface SpooledCall {
  callId: string;
  /** Its input, as JSON. */
  input: string;
  /** The size of the spool just after the hook for the call's start, and just after that for its end. */
  from: number;
  to: number;
}

const MAX_INPUT_LENGTH = 4096;
/** No harness runs more calls at once. */
const RECENT_CALLS = 200;

export class OpenCalls {
  readonly #spool: string;
  readonly #calls: SpooledCall[] = [];
  #readBytes = 0;

  constructor(spool: string) {
    this.#spool = spool;
  }

  /**
   * The call that was running when the spool had this size. Among several, takes the one whose input has the most of
   * `words`, and the latest on a tie. If none was running, as for a background command, chooses among the recent calls.
   */
  at(spoolBytes: number, words: readonly string[]): string | undefined {
    const score = ({ input }: SpooledCall) => {
      const own = new Set(input.split(/\\n|[^\w.-]+/));
      return words.filter((word) => own.has(word)).length;
    };
    const recent = this.#begun(spoolBytes);
    const open = recent.filter(({ to }) => to > spoolBytes);
    const candidates = open.length > 0 ? open : recent;
    const scores = candidates.map(score);
    return candidates[scores.lastIndexOf(Math.max(...scores))]?.callId;
  }

  /** Every call that was running when the spool had this size. */
  allAt(spoolBytes: number): string[] {
    return this.#begun(spoolBytes).flatMap(({ callId, to }) => (to > spoolBytes ? callId : []));
  }

  #begun(spoolBytes: number): SpooledCall[] {
    if (spoolBytes > this.#readBytes) this.#read();
    const end = this.#calls.findLastIndex(({ from }) => from <= spoolBytes) + 1;
    return this.#calls.slice(Math.max(0, end - RECENT_CALLS), end);
  }

  #read(): void {
    for (const { bytes, end, terminated } of readLines(this.#spool, { start: this.#readBytes })) {
      if (!terminated) return;
      this.#readBytes = end;
      const record = toSpoolRecord(parseObject(bytes.toString()));
      const { stage, callId, input } = record ? hookFacts(record) : {};
      if (stage === "call_start" && callId !== undefined) {
        const text = JSON.stringify(input ?? "").slice(0, MAX_INPUT_LENGTH);
        this.#calls.push({ callId, input: text, from: end, to: Number.POSITIVE_INFINITY });
      } else if (stage === "call_end") {
        const call = this.#calls.findLast((call) => call.callId === callId);
        if (call) call.to = end;
      } else if (stage === "prompt" || stage === "session_end") {
        // A call that was refused or interrupted gets no hook for its end.
        for (const call of this.#calls.slice(-RECENT_CALLS)) call.to = Math.min(call.to, end);
      }
    }
  }
}
