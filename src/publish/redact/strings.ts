/** Visits every string of an event, keys included, so that a field added later is covered with no change here. */

import { cutPlaceholder } from "../../redact/placeholders.ts";
import { nameStrength, Strength } from "../../redact/rules/names.ts";
import { wordSet } from "../../redact/words.ts";

export interface StringLocation {
  /** The top-level field of the event that contains the string. */
  field: string;
  /** The key or flag whose value it is. */
  name?: string;
  /** An `id` links events or is an enum's value, so it cannot be replaced by an ordinary placeholder. */
  role: "text" | "key" | "id";
}

type Visit = (text: string, place: StringLocation) => string;

const ID_FIELDS = wordSet(`
  id kind time agent callId parentCallId from responseId action change topic status harness sessionId forkedFrom`);
/** The schema's own keys, which a user's pattern or name must not break. Any other key is visited. */
const SCHEMA_KEYS = wordSet(`
  ${[...ID_FIELDS].join(" ")} harnessVersion cwd gitBranch text attachments mediaType bytes midTurn name target input
  byUser output partial failed exitCode durationMs path movedTo diff added removed steps description tokens cacheRead
  cacheWrite reasoning model trigger tokensBefore`);
/** Whether each of those keys holds an id. One look-up then answers both questions. */
const HOLDS_ID = new Map(Array.from(SCHEMA_KEYS, (key) => [key, ID_FIELDS.has(key)]));
const hasIdShape = (text: string) => text.length <= 200 && /^[\w.:+-]+$/.test(text);
const MAX_DEPTH = 100;

/** The event with each string replaced by what `visit` gives. Parts that did not change are shared, not copied. */
export function mapStrings<T extends object>(event: T, visit: Visit): T {
  return mapObject(event as Record<string, unknown>, undefined, 0, visit) as T;
}

function mapValue(value: unknown, field: string, name: string | undefined, depth: number, visit: Visit): unknown {
  if (typeof value === "string") return visit(value, { field, name, role: "text" });
  if (typeof value === "number" && name !== undefined && nameStrength(name) >= Strength.likely) {
    const text = visit(String(value), { field, name, role: "text" });
    return text === String(value) ? value : text;
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) return cutPlaceholder(Object.keys(value).length, "items");
  if (!Array.isArray(value)) return mapObject(value as Record<string, unknown>, field, depth, visit);
  const items = value.map((item, i) => {
    const previous = value[i - 1];
    const isFlag = typeof previous === "string" && /^--[\w-]+$/.test(previous) && !/^-/.test(item);
    return mapValue(item, field, isFlag ? previous : name, depth + 1, visit);
  });
  return items.some((item, i) => item !== value[i]) ? items : value;
}

function mapObject(object: Record<string, unknown>, outer: string | undefined, depth: number, visit: Visit): unknown {
  let changes: Map<string, [string, unknown]> | undefined;
  for (const key in object) {
    const value = object[key];
    const field = outer ?? key;
    // A tool's input is free-form, so an `id` there is text like any other.
    const holdsId = outer === "input" ? undefined : HOLDS_ID.get(key);
    const isId = holdsId && (outer === undefined || outer === "steps");
    const isOwn = holdsId !== undefined;
    const newKey = isOwn ? key : visit(key, { field, role: "key" });
    const newValue =
      isId && typeof value === "string" && hasIdShape(value)
        ? visit(value, { field, role: "id" })
        : mapValue(value, field, isOwn ? undefined : nameOf(object, key), depth + 1, visit);
    if (newKey === key && newValue === value) continue;
    changes ??= new Map();
    changes.set(key, [newKey, newValue]);
  }
  if (!changes) return object;
  const entries = new Map<string, unknown>();
  for (const key in object) {
    const [newKey, value] = changes.get(key) ?? [key, object[key]];
    // Two keys may have become the same placeholder.
    entries.set(entries.has(newKey) ? `${newKey} ${entries.size + 1}` : newKey, value);
  }
  return Object.fromEntries(entries);
}

/** The name to judge a value by. In `{ name: "DB_PASSWORD", value: … }` it is in a sibling field. */
function nameOf(object: Record<string, unknown>, key: string): string {
  const isMarked =
    object.sensitive === true || object.secret === true || (object.type ?? object.Type) === "SecureString";
  if (isMarked && /^value$/i.test(key)) return "SECRET";
  const label = key === "value" || key === "text" ? (object.name ?? object.key ?? object.element) : undefined;
  return typeof label === "string" ? label.replace(/ (?:field|input|textbox)$/i, "") : key;
}
