import { readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { HARNESS_NAMES } from "../../src/agents/harness-names.ts";
import { applyPlan } from "../../src/agents/install/apply.ts";
import { planInit, planUninstall } from "../../src/agents/install/plan.ts";
import { receiptPath } from "../../src/agents/install/receipt.ts";
import { listWrites } from "../../src/agents/install/report.ts";
import { findTarget } from "../../src/agents/install/target.ts";
import { configPath, ensureDeviceToken, readConfig, saveToken } from "../../src/home/config.ts";
import { fuzz, mutatedBytes, mutatedJson, orRefused, REFUSED } from "../support/fuzz.ts";

const CONFIGS = [
  readFileSync("test/fixtures/config-v1.toml"),
  `tokens = { "http://b.test" = 'b' } # mine\r\nredaction.allow = [\r\n  """a""",\r\n]`,
  "# none yet\n",
];
const TOML_WORDS = ["[tokens]\n", "[", "]", "{", "}", '"', "'", '"""', "#", "=", ".", "\\", "\r", "\u2028", "(", "\n#"];

fuzz("a config is refused, or takes a token and keeps all else", mutatedBytes(CONFIGS, TOML_WORDS), async (bytes) => {
  writeFileSync(configPath(), bytes);
  const before = await orRefused(readConfig);
  if (!before) return REFUSED;
  const deviceToken = ensureDeviceToken();
  saveToken("https://trec.example.com", "new");
  const tokens = new Map([...before.tokens, ["https://trec.example.com", "new"]]);
  expect(readConfig()).toEqual({ ...before, deviceToken, tokens, tokenKeys: expect.anything() });
});

const handler = { type: "command", command: "echo 'hi'" };
const SETTINGS = { model: "m", hooks: { Stop: [{ hooks: [handler] }], PreToolUse: [] }, statusLine: handler };
const JSON_WORDS = [
  '"hooks":{},',
  '"Stop":[],',
  '"statusLine":{},',
  '"__proto__":{},',
  " ",
  "\t",
  "\r",
  "\\u0027",
  "[]",
];

/** The settings as `init` leaves them. */
function installed(harness) {
  const target = findTarget({ harness, scope: "global" });
  writeFileSync(target.settingsPath, JSON.stringify(SETTINGS, null, 1));
  return JSON.parse(planInit(target).changes[0].after);
}

const values = [SETTINGS, ...HARNESS_NAMES.map(installed)];
const settings = fc.oneof(
  mutatedBytes(
    values.flatMap((value) => [JSON.stringify(value), JSON.stringify(value, null, 2)]),
    JSON_WORDS,
  ),
  mutatedJson(values).map((value) => JSON.stringify(value ?? null, null, "\t")),
);

fuzz(
  "settings are refused, or init and uninstall each settle at once and keep the user's own",
  fc.tuple(fc.constantFrom(...HARNESS_NAMES), settings),
  async ([harness, content]) => {
    const target = findTarget({ harness, scope: "global" });
    const own = () => {
      const { hooks, statusLine, ...rest } = JSON.parse(readFileSync(target.settingsPath, "utf8").trim() || "{}");
      return rest;
    };
    writeFileSync(target.settingsPath, content);
    const plan = await orRefused(() => planInit(target));
    if (!plan) return REFUSED;
    const before = own();
    expect(listWrites(plan).length).toBeGreaterThanOrEqual(plan.changes.length);
    applyPlan(plan);
    expect([planInit(target).changes, own()]).toEqual([[], before]);
    rmSync(receiptPath(target.settingsPath), { force: true });
    applyPlan(planUninstall(target));
    expect(planUninstall(target).changes).toEqual([]);
    if (Object.keys(before).length > 0) expect(own()).toEqual(before);
  },
  100,
);
