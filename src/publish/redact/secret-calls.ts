/** Follows tool calls, to know which strings are a secret file's contents, a printed credential or a typed password. */

import type { TextContext } from "../../redact/redactor.ts";
import { isSecretFile } from "../../redact/rules/secret-files.ts";
import { PROMPT_WORD, SURE_PROMPT_WORD } from "../../redact/secret-words.ts";
import type { ToolCallEvent, TraceEvent } from "../../trace/schema.ts";
import { printsCredential, printsDigests, printsEnvAmongOutput, printsSecretFile } from "./secret-commands.ts";
import type { StringLocation } from "./strings.ts";

export type ContextReader = (place: StringLocation) => TextContext;

/** Anywhere but between two ASCII word characters. Unlike `\b`, it also matches around words in other scripts. */
const WORD_EDGE = String.raw`(?:(?<!\w)|(?!\w))`;
/** A colon or question mark, and then only blanks, or the end of the JSON that a harness wrapped the output in. */
const PROMPT_END = String.raw`[:?：？]\s*(?:\\[nr]|["}\s])*$`;
const QUESTION = String.raw`${WORD_EDGE}(?:${SURE_PROMPT_WORD})${WORD_EDGE}[^\n]{0,100}`;
/** A less certain word counts only as a whole label, as in `OTP:` and `Enter your API key (hidden):`. */
const LABEL = String.raw`(?:^|\n|\\n|\b(?:enter|paste) (?:\w+ ){0,3})(?:${PROMPT_WORD})(?: for \S+| \([^)\n]*\))?`;
const PASSWORD_PROMPT = new RegExp(`(?:${QUESTION}|${LABEL})${PROMPT_END}`, "iu");
const ENDS_AS_PROMPT = new RegExp(PROMPT_END, "u");
/** The first test is the quicker one, and rules out most output. */
const asksForPassword = (tail: string) => ENDS_AS_PROMPT.test(tail) && PASSWORD_PROMPT.test(tail);
const PATH_KEYS = /path$|^file(?:name)?$|^uri$/i;

/** Each thread's events must be given in order. */
export class SecretCalls {
  /** The context of a call's output, by call id, for the calls that print secrets. */
  readonly #outputs = new Map<string, TextContext>();
  /** Threads whose last output ended by asking for a password. */
  readonly #prompted = new Set<string | undefined>();

  /** What is known of each string of `event`. */
  contextsFor(event: TraceEvent): ContextReader {
    if (event.kind === "tool_result") {
      if (asksForPassword(event.output.slice(-160))) this.#prompted.add(event.agent);
      else this.#prompted.delete(event.agent);
      const known = this.#outputs.get(event.callId);
      if (known) return inField("output", known);
    }
    if (event.kind === "file_change" && [event.path, event.movedTo ?? ""].some(isSecretFile))
      return inField("diff", { secretFile: "diff" });
    if (event.kind !== "tool_call") return plain;

    if (this.#touchesSecretFile(event)) {
      const isAmong = event.action === "shell" && printsEnvAmongOutput(event.target ?? "");
      this.#outputs.set(event.callId, { secretFile: isAmong ? "among-output" : "contents" });
      // A script's output may include the output of the calls that it made.
      if (event.parentCallId) this.#outputs.set(event.parentCallId, { secretFile: "contents" });
      if (event.action === "edit" || event.action === "other") return editedContents;
    } else if (event.action === "shell" && printsCredential(event.target ?? "")) {
      this.#outputs.set(event.callId, { hasCredential: true });
    } else if (event.action === "shell" && printsDigests(event.target ?? "")) {
      for (const id of [event.callId, event.parentCallId]) {
        if (id && !this.#outputs.has(id)) this.#outputs.set(id, { hasDigests: true });
      }
    }
    return this.#prompted.has(event.agent) ? typedPassword : plain;
  }

  #touchesSecretFile({ action, target = "", input }: ToolCallEvent): boolean {
    if (action === "shell") return printsSecretFile(target);
    if (action === "script") return typeof input === "string" && printsSecretFile(input);
    if ((action === "read" || action === "edit") && isSecretFile(target)) return true;
    if (typeof input !== "object" || input === null) return false;
    return Object.entries(input).some(([key, value]) => {
      if (typeof value !== "string") return false;
      return key === "command" || key === "chars"
        ? printsSecretFile(value)
        : (PATH_KEYS.test(key) || key === "glob") && isSecretFile(value);
    });
  }
}

export const plain: ContextReader = (place) => place;

function inField(name: string, setting: TextContext): ContextReader {
  return (place) => (place.field === name ? setting : place);
}

/** Marks an edit's input as a secret file's contents. A patch is left to `labelledContents`, as it names its files. */
const editedContents: ContextReader = (place) => {
  const { field, name, role } = place;
  if (field !== "input" || role !== "text" || !name) return place;
  return PATH_KEYS.test(name) || /^(?:command|chars|patch|input)$/.test(name) ? place : { secretFile: "contents" };
};

const typedPassword: ContextReader = (place) => (place.name === "chars" ? { name: "password" } : place);
