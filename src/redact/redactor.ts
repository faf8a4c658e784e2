/** Finds and hides secrets in strings, and remembers each so that it is hidden in every other string too. */

import { escapeRegex } from "../base/regex.ts";
import { AnchorScanner } from "./anchors.ts";
import type { Base64Run } from "./base64.ts";
import { CustomPatterns } from "./custom-patterns.ts";
import { mayHideWords } from "./escapes.ts";
import { ExactTexts } from "./exact-texts.ts";
import { GivenPlaces, type PlaceStore } from "./given-places.ts";
import { type GitLookup, Harmless } from "./harmless.ts";
import { PROBE, scanJsonStrings } from "./json-strings.ts";
import { KnownSettings, KnownValues, MIN_KNOWN_LENGTH } from "./known-values.ts";
import { Marks, valueDigest } from "./marks.ts";
import { ANY_PLACEHOLDER } from "./placeholders.ts";
import { replaceMatches, settle } from "./ranges.ts";
import { isNameRule, RANDOM_RULE, type SecretMatch, type Sink } from "./rule.ts";
import { assignmentRules, checkNamedValue } from "./rules/assignments.ts";
import { blockRules } from "./rules/blocks.ts";
import { commandRules } from "./rules/commands.ts";
import { cutHalves } from "./rules/cuts.ts";
import { scanDigits } from "./rules/digits.ts";
import { httpRules, SHARE_LINK_RULE, shareLinks } from "./rules/http.ts";
import { labelledContents } from "./rules/labelled-files.ts";
import { hideEmails, labelledRules } from "./rules/personal.ts";
import { hideRandom } from "./rules/random.ts";
import { hideContents, hideEnvLines, hideLoneWords } from "./rules/secret-files.ts";
import { structureRules } from "./rules/structures.ts";
import { homeFolders, ownIdentity } from "./rules/users.ts";
import { vendorRules } from "./rules/vendors.ts";
import { scanThrough, type TextSearch } from "./views.ts";

export interface RedactorOptions {
  /** More things to hide: each match, or its group named `secret` if it has one. */
  patterns?: readonly RegExp[];
  /** Exact texts never to hide, whole or in part. */
  allow?: readonly string[];
  /** The kinds of personal data to leave as they are, from `PERSONAL_RULES`. */
  keep?: readonly string[];
  /** Variables of this machine. Each value that its name or its form shows to be a secret is hidden everywhere. */
  variables?: Iterable<[name: string, value: string | undefined]>;
  /** Where those values and `secrets` stood when the same texts were redacted before. */
  places?: PlaceStore;
  gitLookup?: GitLookup;
  /** Values to hide from the start. */
  secrets?: readonly string[];
  /** The ids of shares, to hide also where they stand without their link. */
  shareIds?: readonly string[];
  /** Texts that the user took out. Each is hidden where it stands whole. */
  texts?: readonly string[];
  /** Texts that the user hides: in any case, with any blanks between their words, and inside longer words too. */
  hidden?: readonly string[];
  /** The `valueDigest` of each finding that the user wants shown. */
  restored?: readonly string[];
  /** Gives the secret key from which the numbers of marks are made. Without it, marks have no numbers. */
  markKey?(): string;
  homes?: readonly string[];
  userNames?: readonly string[];
  hostNames?: readonly string[];
  /** Called with each value that is learnt (remembered as a secret), perhaps more than once. */
  onLearn?(value: string, rule: string): void;
}

/** What is known about a string from where it was found. */
export interface TextContext {
  /** The name of the field or flag that has the string as its value. */
  name?: string;
  /** The string is the text of a secret file, a diff of one, or output of which some part is a `.env` file. */
  secretFile?: "contents" | "diff" | "among-output";
  /** The string is the output of a command that prints a bare credential. */
  hasCredential?: true;
  /** The string is the output of a command that lists commits or checksums. */
  hasDigests?: true;
  /** For text that may hold unfinished values. A match that this refuses is hidden in place, but is not learnt. */
  learns?(value: string, rule: string): boolean;
}

/** The rules that run at fixed strings, beside those for vendors' keys. */
const RULES = [
  ...blockRules,
  ...httpRules,
  shareLinks,
  ...commandRules,
  ...structureRules,
  ...assignmentRules,
  ...labelledRules,
  cutHalves,
  labelledContents,
  homeFolders,
];
/** The rules that search for a form. None finds anything in a text shorter than this. */
const SEARCHES = [scanDigits, hideEmails];
const MIN_SEARCHED = 6;

const hiddenPattern = (text: string) => new RegExp(text.trim().split(/\s+/).map(escapeRegex).join("\\s+"), "i");

let vendorAnchors: AnchorScanner | undefined;
let commonAnchors: AnchorScanner | undefined;

/**
 * To redact many strings as one, `scan` them all, then `find` or `redact` each. The outcome then does not depend on
 * which string gave a secret away.
 */
export class Redactor {
  /** The user's own account names. */
  readonly userNames: readonly string[];
  readonly marks: Marks;
  readonly harmless: Harmless;
  /** Rises whenever `scan` reads a decoded form of its text. */
  decodedCount = 0;
  readonly #kept: ReadonlySet<string>;
  readonly #restored: ReadonlySet<string>;
  readonly #doubtful = new ExactTexts([]);
  readonly #known = new KnownValues();
  readonly #settings = new KnownSettings();
  readonly #given: GivenPlaces;
  readonly #texts: ExactTexts;
  readonly #allow: readonly string[];
  readonly #hidden = new Map<string, CustomPatterns>();
  readonly #patterns: CustomPatterns[];
  readonly #anchors: AnchorScanner;
  readonly #onLearn: RedactorOptions["onLearn"];
  #learns: TextContext["learns"];
  /** The text that the rules are reading, which may be a decoded form of the input, and their matches in it. */
  #text = "";
  #found: SecretMatch[] = [];
  /** The input of the latest `scan`. */
  #input = "";

  readonly #sink: Sink = {
    hide: (start, end, rule, value) => {
      this.#hide({ start, end, rule, value });
    },
    hideEverywhere: (start, end, rule) => {
      const value = this.#text.slice(start, end);
      if (this.#hide({ start, end, rule, value })) this.#sink.learn(value, rule);
    },
    learn: (value, rule) => {
      if (!value.includes(PROBE) && this.#learns?.(value, rule) !== false) this.learn(value, rule);
    },
    learnSetting: (name, value) => {
      if (this.#learns?.(value, "secret-file") !== false) this.#settings.add(name, value);
    },
    doubt: (value) => {
      if (this.#learns?.(value, "password") !== false) this.#doubtful.add(value);
    },
  };

  readonly #learnAgain = (value: string, rule: string) => this.learn(value, rule);
  readonly #rules: TextSearch = { find: (text, runs) => this.#runRules(text, runs), needsUnescaping: () => true };
  readonly #learnt: TextSearch = {
    find: (text) => this.#findKnown(text),
    needsUnescaping: (text) =>
      this.#known.hasEscapable || this.#settings.count + this.#texts.count > 0 || mayHideWords(text),
  };

  constructor(options: RedactorOptions = {}) {
    const { patterns = [], allow = [], secrets = [], shareIds = [], homes = [], userNames = [], texts = [] } = options;
    for (const text of options.hidden ?? [])
      if (text.trim() !== "") this.#hidden.set(text, new CustomPatterns([hiddenPattern(text)], "taken-out"));
    const custom = patterns.length > 0 ? [new CustomPatterns(patterns, "custom-pattern")] : [];
    this.#patterns = [...custom, ...this.#hidden.values()];
    this.#restored = new Set(options.restored);
    this.#kept = new Set(options.keep);
    this.harmless = new Harmless(options.gitLookup);
    this.marks = new Marks(options.markKey);
    this.#texts = new ExactTexts(texts);
    this.#allow = allow;
    this.#onLearn = options.onLearn;
    const { names, rules: own } = ownIdentity(homes, userNames, options.hostNames ?? []);
    this.userNames = names;
    vendorAnchors ??= new AnchorScanner(vendorRules);
    commonAnchors ??= new AnchorScanner(RULES, vendorAnchors);
    this.#anchors = own.length > 0 ? new AnchorScanner(own, commonAnchors) : commonAnchors;
    this.#given = new GivenPlaces(options.places);
    for (const secret of secrets) this.learn(secret);
    for (const [name, value] of options.variables ?? []) if (value) this.scan(value, { name });
    for (const value of this.#known.values()) this.#given.values.add(value);
    for (const id of shareIds) this.learn(id, SHARE_LINK_RULE);
  }

  /** Rises whenever a value proves secret or harmless. Text that was redacted earlier may hold it, so redact it again. */
  get learnt(): number {
    return this.#knownCount + this.harmless.count;
  }

  get #knownCount(): number {
    return this.#known.count + this.#settings.count + this.#texts.count;
  }

  #mayHoldKnown({ length }: string): boolean {
    return this.#settings.count + this.#texts.count > 0 || length >= this.#known.shortest;
  }

  /** The texts of the option `hidden` that no scan has come across. */
  get unmatched(): string[] {
    return [...this.#hidden].flatMap(([text, { hasMatched }]) => (hasMatched ? [] : text));
  }

  /** Hides `value` from now on, if it has at least six characters. */
  learn(value: string, rule = "secret"): void {
    if (value.length < MIN_KNOWN_LENGTH || this.#known.ruleOf(value) === rule) return;
    if (this.#allow.includes(value) || value.search(ANY_PLACEHOLDER) >= 0 || this.#isRestored(value, rule)) return;
    this.#known.add(value, rule);
    this.#onLearn?.(value, rule);
  }

  /** Adds to the option `texts`. */
  takeOut(texts: readonly string[]): void {
    for (const text of texts) this.#texts.add(text);
  }

  /** Whether this is part of a text that is never to be hidden. */
  allows(value: string): boolean {
    return this.#allow.some((text) => text.includes(value)) || this.#isRestored(value);
  }

  /** Whether the case for hiding this value was near the line. */
  doubts(value: string): boolean {
    return this.#doubtful.has(value) && !this.#known.has(value);
  }

  doubtfulIn(text: string): string[] {
    return this.#doubtful.find(text).map(({ start, end }) => text.slice(start, end));
  }

  /** Whether a match of `scan` is still to be hidden, which a random string that has proved harmless is not. */
  hides({ rule, value = "" }: SecretMatch): boolean {
    return rule !== RANDOM_RULE || !this.harmless.has(value);
  }

  /** Runs the rules, and learns what they find. Pass the result to `find`. */
  scan(text: string, { name, secretFile, hasCredential, hasDigests, learns }: TextContext = {}): SecretMatch[] {
    this.#given.recall(text, this.#learnAgain);
    this.#input = text;
    this.#learns = learns;
    this.harmless.isListing = hasDigests === true;
    const scan = (text: string) => scanThrough(text, this.#rules);
    // The user's patterns may be written for the escaped text, which the shortcut for JSON does not scan.
    const found = (this.#patterns.length === 0 && scanJsonStrings(text, scan)) || scan(text);
    if (name === undefined && secretFile === undefined && !hasCredential) return found;
    this.#text = text;
    this.#found = found;
    if (name !== undefined) checkNamedValue(name, text, this.#sink);
    if (hasCredential) hideLoneWords(text, this.#sink);
    if (secretFile === "among-output") hideEnvLines(text, this.#sink);
    else if (secretFile) hideContents(text, 0, text.length, secretFile === "diff", this.#sink);
    return found;
  }

  /** Notes an id of the trace, which is harmless. Returns the vendors' keys in it. */
  scanId(id: string): SecretMatch[] {
    this.#text = id;
    this.#found = [];
    this.#learns = undefined;
    vendorAnchors?.scan(id, this.#sink);
    if (this.#found.length === 0) this.harmless.addId(id);
    return this.#found;
  }

  /** The ranges to hide, sorted and not overlapping: what `scan` found, and every value learnt so far. */
  find(text: string, scanned: SecretMatch[] = this.scan(text)): SecretMatch[] {
    this.#given.recall(text, this.#learnAgain);
    const known = this.#mayHoldKnown(text) ? scanThrough(text, this.#learnt) : [];
    if (known.length > 0) this.#given.note(text, known);
    return known.length + scanned.length === 0 ? known : settle(text, scanned.filter(this.hides, this).concat(known));
  }

  /** Whether a scanned text holds a learnt value. `isEncoded` says that it may have decoded forms, which a scan tells. */
  holdsLearnt(text: string, isEncoded: boolean): boolean {
    return this.#mayHoldKnown(text) && (isEncoded ? scanThrough(text, this.#learnt) : this.#findKnown(text)).length > 0;
  }

  /** The text with a placeholder in place of each range that `find` gives. */
  redact(text: string): string {
    return replaceMatches(text, this.find(text), this.marks);
  }

  #runRules(text: string, runs: readonly Base64Run[]): SecretMatch[] {
    if (text !== this.#input) this.decodedCount++;
    this.#text = text;
    this.#found = [];
    this.#anchors.scan(text, this.#sink);
    hideRandom(text, runs, this.#sink, this.harmless);
    if (text.length >= MIN_SEARCHED) for (const search of SEARCHES) search(text, this.#sink);
    for (const patterns of this.#patterns) patterns.scan(text, this.#sink);
    return this.#found;
  }

  #findKnown(text: string): SecretMatch[] {
    this.#text = text;
    this.#found = [];
    for (const match of this.#known.find(text)) this.#hide(match);
    for (const { start, end } of this.#texts.find(text)) this.#sink.hide(start, end, "taken-out");
    this.#settings.scan(text, this.#sink);
    return this.#found;
  }

  /** Returns whether the range is to be hidden, and if so keeps `match` itself. */
  #hide(match: SecretMatch): boolean {
    const { start, end, rule } = match;
    if (end <= start || this.#kept.has(rule) || (rule !== "taken-out" && this.#isAllowed(start, end))) return false;
    match.value = isNameRule(match) || rule === "taken-out" ? undefined : (match.value ?? this.#text.slice(start, end));
    if (match.value !== undefined && this.#isRestored(match.value, rule)) return false;
    this.#found.push(match);
    return true;
  }

  #isRestored(value: string, rule?: string): boolean {
    return this.#restored.size > 0 && rule !== "taken-out" && this.#restored.has(valueDigest(value));
  }

  #isAllowed(start: number, end: number): boolean {
    return this.#allow.some((value) =>
      this.#text.slice(Math.max(0, end - value.length), start + value.length).includes(value),
    );
  }
}
