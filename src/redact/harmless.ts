/** The facts that let a random-looking string be shown: it is an id of the trace, a digest, public, or a file's name. */

import { matchAt } from "../base/regex.ts";
import { base64Runs } from "./base64.ts";
import { GIT_NAME, HEX_DIGEST, labelSays } from "./labels.ts";
import { regex } from "./regex-parts.ts";
import { endOf, lineBefore, textBefore } from "./rule.ts";
import { type Range, randomParts } from "./rules/random.ts";

/** Takes object names, and returns those that the session's repository has. */
export type GitLookup = (names: readonly string[]) => readonly string[];

/** What follows a digest that starts a line: a file's name or a ref, or after a commit its subject. */
const LISTED = /(?: {1,2}\*?|\t)(?:[\w./~-]+(?=\r?\n|\\n|$|")|[\w -]{0,80}[./]\w)|(?<=\b[\da-f]{40}) {1,2}[\w([]/y;
const NAMED_AFTER = /[`"')]{0,2} (?:is |was |as )?(?:the |a )?(?:\w{1,12} ){0,2}(?:commit|digest|checksum|hash)\b/y;
/** Formats that are public by their start: SSH, age and DER keys, IPFS addresses, advisories and Go's module sums. */
const PUBLIC_START = /AAAA[BC]3Nza|AAAAE2Vj|AAAA[GI]\wNr|age1|MIIBIjAN|MFkwEwYH|MCowBQYD|bafy|GHSA-|(?<=\bh1:)/y;
const PUBLIC_BLOCK = /-BEGIN (?:[A-Z\d ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE))[A-Z ]{0,12}-/y;
/** How far above a line of base64 its `BEGIN` line may be. */
const BLOCK_REACH = 8192;

const PATH_CHARACTERS = /[\w.@+/\\-]*/;
const DISK_ROOT = /~|\.{1,2}|[A-Z]:|\/(?:tmp|var|private|home|Users|root|usr|opt|nix|mnt|etc|proc|work\w*)|\.\w+/;
const ON_DISK = regex`(?:^|[\s"'\x60=(]|file://)${DISK_ROOT}[/\\]${PATH_CHARACTERS}$`;
/** A relative path whose last name has a hash added, as build tools write. */
const BUILD_OUTPUT = /(?:^|[\s"'`(])(?:[\w-]+\/){2,}[\w-]+-$/;
const IN_ADDRESS = /(?:\/\/|\b(?:GET|POST|PUT|DELETE) |[?&]\w+=)\S*$/;
const FILE_EXTENSION = /[\w-]{0,40}(?:\.[a-z\d]{1,8}){0,2}\.(?!com|net|org|io|dev|app)[a-z][a-z\d]{0,5}(?![\w/(.-])/y;
const CONTEXT = 100;
/** An id whose random part is known by its form: a UUID or one word, perhaps after a prefix such as `call_`. */
const USUAL_ID = /^(?:[a-z]{2,8}[_-])?([A-Za-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

export class Harmless {
  /** Rises when a value that was hidden earlier proves harmless. */
  count = 0;
  /** The text being scanned is the output of a command that lists digests. */
  isListing = false;
  readonly #lookUp: GitLookup | undefined;
  /** Every random value that was seen, and whether it is harmless wherever it stands. */
  readonly #values = new Map<string, boolean>();
  #unasked: string[] = [];

  constructor(lookUp?: GitLookup) {
    this.#lookUp = lookUp;
  }

  /** Shows the random parts of this id from now on. */
  addId(id: string): void {
    const body = USUAL_ID.exec(id)?.[1];
    const parts = body ? [] : base64Runs(id).flatMap((run) => randomParts(id, run));
    if (body) this.#add(body);
    for (const { start, end } of parts) this.#add(id.slice(start, end));
  }

  has(value: string): boolean {
    if (this.#unasked.length > 0) {
      for (const name of this.#lookUp?.(this.#unasked) ?? []) this.#values.set(name, true);
      this.#unasked = [];
    }
    return this.#values.get(value) === true;
  }

  /** Whether the text around a random value shows it to be harmless. A digest is then shown everywhere. */
  explains(text: string, range: Range): boolean {
    const value = text.slice(range.start, range.end);
    const known = this.#values.get(value);
    if (known) return true;
    const line = lineBefore(text, range.start, CONTEXT);
    if (this.#isDigest(text, range, value, line)) {
      this.#add(value);
      return true;
    }
    if (isPublic(text, range.start) || isFileName(text, range.end, line)) return true;
    if (known === undefined && value.length <= 128) {
      this.#values.set(value, false);
      if (GIT_NAME.test(value)) this.#unasked.push(value);
    }
    return false;
  }

  #add(value: string): void {
    if (this.#values.get(value) === false) this.count++;
    this.#values.set(value, true);
  }

  #isDigest(text: string, { start, end }: Range, value: string, line: string): boolean {
    const said = labelSays(text, start, value, line);
    if (said) return said === "harmless";
    if (!/^[\da-f]+$/i.test(value)) return false;
    if (this.isListing && !/^[-+ ]|[=:"] ?$/.test(line)) return true;
    if (!HEX_DIGEST.test(value)) return false;
    const opensLine = /^(?:\s*\d+[→\t])?[\s+*-]*$|\\n$/.test(line);
    const isPinned = value.length === 40 && /[\w.-](?:[@#]|\.{2,3})$|^[<|>]{7} $/.test(line);
    return isPinned || (opensLine && endOf(LISTED, text, end) > end) || endOf(NAMED_AFTER, text, end) > end;
  }
}

function isPublic(text: string, start: number): boolean {
  if (matchAt(PUBLIC_START, text, start)) return true;
  const before = textBefore(text, start, BLOCK_REACH);
  const begin = before.includes("---") ? before.lastIndexOf("-BEGIN ") : -1;
  return begin >= 0 && !before.includes("-END ", begin) && matchAt(PUBLIC_BLOCK, before, begin) !== null;
}

/** In a URL, a random name may be all that guards the file. */
function isFileName(text: string, end: number, line: string): boolean {
  const mayBeInPath = line.includes("/") || line.includes("\\");
  if (mayBeInPath && (ON_DISK.test(line) || BUILD_OUTPUT.test(line))) return true;
  return endOf(FILE_EXTENSION, text, end) > end && !IN_ADDRESS.test(line);
}
