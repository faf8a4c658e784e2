import { readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Backlog } from "../../../src/publish/redact/backlog.ts";
import { MAX_EVENT_BYTES } from "../../../src/publish/redact/cut.ts";
import { TraceRedactor } from "../../../src/publish/redact/events.ts";
import { printsSecretFile } from "../../../src/publish/redact/secret-commands.ts";
import { nothingSkipped } from "../../../src/trace/file.ts";
import { sourceId } from "../../../src/trace/order.ts";
import { eventProblem } from "../../../src/trace/shapes.ts";
import { draw, githubToken, leaks } from "../../redact/made-up.ts";
import { redactTrace } from "../../support/redact-trace.ts";

const header = { harness: "claude-code", sessionId: "s1", cwd: "/Users/someone/app" };
const numbered = (events) => events.map((event, n) => ({ id: sourceId("", n), ...event }));
const reply = (text) => ({ kind: "reply", text });
const call = (action, target, input = {}, callId = "c1") => ({
  kind: "tool_call",
  callId,
  name: "Tool",
  action,
  target,
  input,
});
const result = (output, callId = "c1") => ({ kind: "tool_result", callId, output });
const sizeOf = (event) => Buffer.byteLength(JSON.stringify(event));

/** Each use also checks that the result is a valid trace, which a second redaction leaves as it is. */
function redact(events, options = {}, backlog?) {
  const trace = redactTrace(
    { header, events: numbered(events), skipped: nothingSkipped() },
    options,
    undefined,
    backlog,
  );
  const ahead = [...trace.lookAhead()];
  const redacted = [...trace.events];
  expect(JSON.stringify(ahead)).toBe(JSON.stringify(redacted));
  expect(redacted.map(eventProblem).filter(Boolean)).toEqual([]);
  const again = redactTrace({ ...trace, events: redacted }, options);
  expect([again.header, ...again.events]).toEqual([trace.header, ...redacted]);
  return {
    header: trace.header,
    events: redacted,
    report: trace.report,
    text: JSON.stringify([redacted, trace.report]),
  };
}

test("a value found in the last event is gone from the first, whether events wait in memory or on disk", () => {
  const value = draw(20);
  const events = [
    reply(`Try ${value}.`),
    ...Array(300).fill(reply("ü and more ".repeat(40))),
    reply(`API_KEY=${value}`),
    reply(value),
  ];
  const inMemory = redact(events);
  expect(inMemory.events[0].text).toBe("Try [REDACTED:secret].");
  expect(inMemory.report.totals).toEqual({ "home-path": 1, secret: 3 });
  expect(redact(events, {}, new Backlog(0))).toEqual(inMemory);
  expect(redact(events, {}, new Backlog(5000))).toEqual(inMemory);
  expect(readdirSync(tmpdir())).toEqual([]);
});

test("a live redactor that goes back whenever it has learnt ends equal to one that saw everything first", () => {
  const values = [draw(14), draw(30)];
  const texts = values.flatMap((value) => [value, value.slice(0, 13), `password="${value}"`, `token ${value}x`]);
  const property = fc.property(fc.array(fc.constantFrom(...texts)), (chosen) => {
    const live = new TraceRedactor(header, {});
    const scanned = [];
    let sent = [];
    for (const event of numbered(chosen.map(reply))) {
      const learnt = live.learnt;
      scanned.push(live.scan(event));
      sent = live.learnt > learnt ? scanned.map((one) => live.apply(one)) : [...sent, live.apply(scanned.at(-1))];
    }
    expect(sent).toEqual(redact(chosen.map(reply)).events);
  });
  fc.assert(property);
});

test("keys, unknown fields and unknown kinds are covered, and ids still join their events", () => {
  const [key, other] = [githubToken(), githubToken()];
  const input = JSON.parse(`{"${key}":1,"${other}":2,"__proto__":"${key}","id":"someone"}`);
  const { events, text } = redact([
    call("other", "x", input, key),
    result("", key),
    { kind: "later", deep: [{ [key]: key }] },
  ]);
  expect(leaks(text, key) || leaks(text, other) || text.includes("someone")).toBe(false);
  expect(Object.values(events[0].input)).toEqual([1, 2, "[REDACTED:github-token]", "[REDACTED:user-name]"]);
  expect(events[0].callId).toMatch(/^redacted-\w+$/);
  expect(events[1].callId).toBe(events[0].callId);
});

test("a pattern that matches everything leaves the structure whole", () => {
  const plan = { kind: "plan", time: "2026-01-01T00:00:00.000Z", steps: [{ text: "a", status: "pending" }] };
  const { events } = redact([plan], { patterns: [/\w+/] });
  expect(events).toEqual(numbered([{ ...plan, steps: [{ text: "[REDACTED:custom-pattern]", status: "pending" }] }]));
});

test.each([
  [{ password: "tulip" }, { password: "[REDACTED:password]" }],
  [{ password: 90210 }, { password: "[REDACTED:password]" }],
  [{ argv: ["--password", "tulip", "go"] }, { argv: ["--password", "[REDACTED:password]", "go"] }],
  [
    { name: "DB_PASSWORD", value: "tulip" },
    { name: "DB_PASSWORD", value: "[REDACTED:password]" },
  ],
  [
    { max_tokens: 100, key: "Enter" },
    { max_tokens: 100, key: "Enter" },
  ],
])("the input %j becomes %j", (input, expected) => {
  expect(redact([call("other", "", input)]).events[0].input).toEqual(expected);
});

test("what is typed at a password prompt is hidden, and what is typed elsewhere is not", () => {
  const typing = call("shell", undefined, { chars: "tulip\n" });
  const { events } = redact([result("[sudo] password for app: "), typing, result("$ "), typing]);
  expect([events[1].input, events[3].input]).toEqual([{ chars: "[REDACTED:password]\n" }, { chars: "tulip\n" }]);
});

test.each([
  ["Contraseña: ", true],
  ["Введите пароль: ", true],
  ["请输入root密码：", true],
  ["Enter your API key: ", true],
  ["Verification code: ", true],
  ["Choose a tokenizer: ", false],
  ["Bypass the cache? ", false],
  ["All tests must pass:", false],
])("%j is a password prompt: %s", (prompt, isHidden) => {
  const { events } = redact([result(prompt), call("shell", undefined, { chars: "tulip\n" })]);
  expect(events[1].input).toEqual({ chars: isHidden ? "[REDACTED:password]\n" : "tulip\n" });
});

test.each([
  "gh auth token",
  'cd api && echo "$DB_PASSWORD"',
  "printenv STRIPE_SECRET",
  "kubectl -n prod get secret db -o jsonpath='{.data.password}' | base64 -d",
  "aws secretsmanager get-secret-value --secret-id db --query SecretString --output text",
  "security find-generic-password -s app -w 2>/dev/null",
  "op read op://app/db/password",
])("the credential that %s prints is hidden everywhere", (command) => {
  const outputs = (output, value) => {
    const { events } = redact([call("shell", command), result(output), reply(`Use ${value}.`)]);
    return [events[1].output, events[2].text];
  };
  const [key, mark] = [`${draw(30)}42`, "[REDACTED:secret]"];
  expect(outputs("moonflower\n", "moonflower")).toEqual([`${mark}\n`, `Use ${mark}.`]);
  expect(outputs(`package.json\n${key}\nall done`, key)).toEqual([`package.json\n${mark}\nall done`, `Use ${mark}.`]);
});

test.each([
  "echo $PWD",
  "echo $API_KEY | wc -c",
  "gh auth token > t; ls",
  "T=$(gh auth token) make",
  "kubectl get secrets",
])("what %s prints is no credential", (command) => {
  expect(redact([call("shell", command), result("finished")]).events[1].output).toBe("finished");
});

test("the user's name is gone from the name of their Mac", () => {
  expect(redact([reply("Someones-MacBook-Pro.local")]).events[0].text).toBe("[REDACTED:user-name]s-MacBook-Pro.local");
});

describe("secret files", () => {
  const MARK = "[REDACTED:secret-file]";

  test("lose all but their names, and their values are hidden elsewhere", () => {
    const file = "1\t# ask ops\n2\tMAILER=zebra-horse-42\n3\tAWS_REGION=eu-west-1\n4\tEMPTY=";
    const { events } = redact([
      reply("zebra-horse-42 in eu-west-1"),
      call("read", "/app/.env.local"),
      result(file),
      result(file, "c2"),
    ]);
    expect(events[0].text).toBe(`${MARK} in eu-west-1`);
    expect(events[2].output).toBe(`1\t${MARK}\n2\tMAILER=${MARK}\n3\tAWS_REGION=${MARK}\n4\tEMPTY=`);
    expect(events[3].output).toContain("# ask ops");
  });

  describe("printed among other output", () => {
    const file = '# ask ops\nA=one\nfree text here\nB="two\nlines of it"\nstray-word\n# the end\n';
    const log = "\n> app@1.0.0 test\n FAIL  sum adds numbers\n";
    const outputOf = (command, output = file + log) =>
      redact([call("shell", command), result(output)]).events[1].output;

    test.each(["cat .env; npm test", "cd api && head -n 9 ./.env.local 2>/dev/null && npm test 2>&1 | tail"])(
      "leave the rest of what %s printed",
      (command) => {
        expect(outputOf(command)).toBe(`${MARK}\nA=${MARK}\n${MARK}\nB=${MARK}\n${MARK}\n${MARK}\n${MARK}\n${log}`);
        const missing = `cat: .env: No such file or directory\n${log}`;
        expect(outputOf(command, missing)).toBe(missing);
      },
    );

    test.each([
      ["cat .env || echo none"],
      ["cat .env | cut -d= -f2; npm test"],
      ["cat .env; cat ~/.netrc; npm test"],
      ["cat .env .pgpass; npm test"],
      ["{ ls; cat .env; } | rev"],
      ["sh -c 'ls; cat .env; ls' | rev; ls"],
      ["cat .env; npm test", `only free text\n${log}`],
      ["cat .env; npm test", `A="never closed\n${log}`],
    ])("take all with them when %s leaves their lines in doubt", (command, output?) => {
      expect(outputOf(command, output)).not.toContain("FAIL");
    });
  });

  test("are hidden in an edit, its diff and the script that read them", () => {
    const change = { kind: "file_change", callId: "c1", path: ".env", change: "update", added: 1, removed: 1 };
    const { events } = redact([
      call("edit", ".env", { file_path: ".env", old_string: "A=one", new_string: "A=two" }),
      { ...change, diff: "@@ -1,1 +1,1 @@\n-A=one\n+A=two\n" },
      call("script", undefined, "run()", "outer"),
      { ...call("shell", "cat .env", {}, "inner"), parentCallId: "outer" },
      result('{"output":"A=two"}', "outer"),
    ]);
    expect(events[0].input).toEqual({ file_path: ".env", old_string: `A=${MARK}`, new_string: `A=${MARK}` });
    expect(events[1].diff).toBe(`@@ -1,1 +1,1 @@\n-A=${MARK}\n+A=${MARK}\n`);
    expect(events[4].output).toBe(MARK);
  });

  test.each([
    "cat .env",
    "cd api && head -n 5 ./.env.production | sort",
    "grep -v '^#' \"$HOME/.env\"",
    "sed -n 1,20p ~/.aws/credentials",
    "bash -lc 'cat ~/.ssh/id_ed25519'",
    "base64 < tls.key",
    "cd ~/.aws/ && cat credentials",
    "git show HEAD:.env",
    "find . -name .env -exec cat {} +",
    `python3 -c "print(open('.env').read())"`,
  ])("are printed by %s", (command) => {
    expect(printsSecretFile(command)).toBe(true);
  });

  test.each([
    "cat .env.example",
    "cat ~/.ssh/id_ed25519.pub",
    "ls -la .env && cat README.md",
    "grep .env .gitignore",
    "grep -q KEY .env && npm test",
    "grep -rn process.env src",
    "source .env && npm test",
    "cat .env.example > .env",
    "node --env-file .env app.js | tail",
  ])("are not printed by %s", (command) => {
    expect(printsSecretFile(command)).toBe(false);
  });
});

describe("an event over 64 KiB", () => {
  test("keeps its start and end, and says how much went", () => {
    const output = Array.from({ length: 20_000 }, (_, n) => `line ${n}\n`).join("");
    const { events, report } = redact([result(output)]);
    const [head, count, tail] = events[0].output.split(/\[CUT:(\d+) bytes\]\n/);
    expect(head + output.substr(head.length, Number(count)) + tail).toBe(output);
    expect(sizeOf(events[0])).toBeGreaterThan(60_000);
    expect(report.cuts).toEqual([{ event: events[0].id, bytes: output.length - events[0].output.length }]);
  });

  test("shows no part of a key that lay across the cut", () => {
    const keys = Array.from({ length: 4000 }, githubToken);
    const { events } = redact([result(keys.join(","))]);
    expect(events[0].output.replace(/\[REDACTED:github-token\]|\n\[CUT:\d+ bytes\]\n|,/g, "")).toBe("");
  });

  test("fits, whatever its shape and script", () => {
    const unit = fc.constantFrom("a", "😀", "\x01", '"', "漢 ", "word\n", "\x1b[31m");
    const text = fc.tuple(unit, fc.constantFrom(1, 300, 11_000, 70_000)).map(([piece, count]) => piece.repeat(count));
    const many = (make) => Array.from({ length: 9000 }, (_, n) => make(n));
    const event = fc.oneof(
      text.map(reply),
      fc.array(text, { maxLength: 6 }).map((input) => call("other", input[0], { input })),
      text.map((key) => call("other", "", { [key]: 1, numbers: many((n) => n * 1e6) })),
      fc.constant(call("other", "", Object.fromEntries(many((n) => [`field${n}`, n])))),
      fc.constant({ kind: "plan", steps: many((n) => ({ text: `step ${n}`, status: "pending" })) }),
      fc.constant(call("other", "", JSON.parse(`${"[".repeat(3000)}${"]".repeat(3000)}`))),
    );
    const property = fc.property(event, (one) => {
      const [cut] = redact([one]).events;
      expect(sizeOf(cut)).toBeLessThanOrEqual(MAX_EVENT_BYTES);
      expect(JSON.stringify(cut)).not.toMatch(/\\ud[89a-f]/);
    });
    fc.assert(property, { numRuns: 60 });
  });
});
