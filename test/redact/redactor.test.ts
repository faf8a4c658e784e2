import { describe, expect, test } from "vitest";
import { newToken } from "../../src/home/config.ts";
import { Redactor } from "../../src/redact/redactor.ts";
import { VENDORS } from "../../src/redact/rules/vendor-table.ts";
import { anthropicKey, base64, draw, githubToken, HEX, leaks, pem } from "./made-up.ts";

const redact = (text, options?) => new Redactor(options).redact(text);
const PRINTABLE = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i)).join("");

describe("vendor keys", () => {
  test("every prefix is found, whatever follows it, in the shortest key of its kind", () => {
    const misses = VENDORS.flatMap(([rule, prefixes, alphabet, length]) => {
      const letters = PRINTABLE.match(new RegExp(`[${alphabet}]`, "g"))?.join("");
      return prefixes.split(" ").flatMap((prefix) => {
        const bodies = Array.from({ length: 20 }, () => draw(length - 1, letters) + draw(1, "0123456789"));
        return bodies.map((body) => redact(`a (${prefix}${body}).`)).filter((text) => !text.endsWith(`:${rule}]).`));
      });
    });
    expect(misses).toEqual([]);
  });

  test.each([
    ["trec-token", newToken()],
    ["anthropic-key", anthropicKey()],
    ["aws-access-key", `AKIA${draw(16, "ABCDEFGHJK234567")}`],
    ["slack-token", `xoxb-${draw(11, "123456789")}-${draw(13, "123456789")}-${draw(24)}`],
    ["sendgrid-key", `SG.${draw(22)}.${draw(43)}`],
    ["airtable-token", `pat${draw(14)}.${draw(64, HEX)}`],
    ["azure-client-secret", `${draw(3)}8Q~${draw(34)}`],
    ["resend-key", `re_${draw(8)}_${draw(24)}`],
    ["terraform-token", `${draw(14)}.atlasv1.${draw(67)}`],
  ])("%s goes whole, and nothing beside it", (rule, key) => {
    expect(redact(`漢😀 ${key}, then`)).toBe(`漢😀 [REDACTED:${rule}], then`);
  });

  test("a key is hidden wherever a wrap or the end of the text falls", () => {
    for (const [key, prefix] of [
      [githubToken(), 4],
      [anthropicKey(), 13],
    ] as const) {
      for (let at = prefix + 8; at < key.length; at++) {
        expect(redact(`$ ${key.slice(0, at)}`)).toMatch(/^\$ \[REDACTED:[a-z-]+\]$/);
        expect(redact(`${key.slice(0, at)}\n${key.slice(at)}\nok`)).toMatch(
          /^\[REDACTED:[a-z-]+\](?:\n\[[^\n]+\])?\nok$/,
        );
      }
    }
  });
});

test.each([
  ["PASSWORD=§\n", ""],
  ["  db_password: §\n", ""],
  ["password = '§'", "'\\"],
  ['{"password":"§"}', '"\\'],
  ["postgres://app:§@db/app", '/"<>`'],
])("generated passwords are hidden in %j, but for a rare one that reads as code", (template, without) => {
  const alphabet = [...PRINTABLE].filter((character) => !without.includes(character)).join("");
  const texts = Array.from({ length: 1000 }, () => `${draw(2)}${draw(15, alphabet)}${draw(1)}`).map((password) => {
    return { password, text: redact(template.split("§").join(password)) };
  });
  const misses = texts.filter(({ password, text }) => leaks(text, password)).map(({ text }) => text);
  expect(misses.length, misses.join("")).toBeLessThanOrEqual(2);
});

describe("values once found", () => {
  test("are hidden with no context, in any encoding, and the redactor says when it learns one", () => {
    const redactor = new Redactor();
    const value = `${draw(6)}"@${draw(6)}`;
    expect(redactor.redact(value)).toBe(value);
    expect(redactor.learnt).toBe(0);
    redactor.scan(`PASSWORD='${value}'`);
    expect(redactor.learnt).toBe(1);
    redactor.scan(`password: '${value}'`);
    expect(redactor.learnt).toBe(1);
    for (const form of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), base64(`u:${value}`)]) {
      expect(redactor.redact(`< ${form} >`)).toBe("< [REDACTED:password] >");
    }
  });

  test("are hidden in any piece of 16 characters, but their prefix is left in prose", () => {
    const key = `sk-ant-api03-${draw(95)}`;
    const redactor = new Redactor({ secrets: [key] });
    for (let at = 13; at + 16 <= key.length; at++)
      expect(redactor.redact(key.slice(at, at + 16))).toBe("[REDACTED:secret]");
    expect(redactor.redact("Keys start sk-ant-api03- as a rule.")).toBe("Keys start sk-ant-api03- as a rule.");
  });

  test("get the same mark in whatever order they were found", () => {
    const value = draw(24);
    const texts = [`API_KEY=${value}`, `PASSWORD=${value}`];
    for (const order of [texts, texts.toReversed()]) {
      expect(redact([value, ...order].join("\n")).split("\n")[0]).toBe("[REDACTED:password]");
    }
  });

  test("are all still found when there are very many", () => {
    const secrets = Array.from({ length: 3000 }, () => draw(170));
    const marks = redact(secrets.join(" "), { secrets }).split(" ");
    expect([marks.length, marks.filter((mark) => !/^\[REDACTED:[\w-]+\]$/.test(mark))]).toEqual([3000, []]);
  });

  test("do not take ordinary words with them", () => {
    expect(redact("POSTGRES_PASSWORD=postgres\nStart postgres.")).toBe(
      "POSTGRES_PASSWORD=[REDACTED:password]\nStart postgres.",
    );
    expect(redact('password="orange" oranges, orange')).toBe('password="[REDACTED:password]" oranges, orange');
  });
});

test.each([
  ["/Users/someone", "cd /Users/someone/x", "cd ~/x"],
  ["/Users/someone", "projects/-Users-someone-x", "projects/-Users-[REDACTED:user-name]-x"],
  ["/Users/someone", "/Users/someone2/x", "/Users/[REDACTED:user-name]/x"],
  ["/Users/someone", "file:///Users/someone/x", "file:///Users/[REDACTED:user-name]/x"],
  ["/home/a.person", "-home-a-person-x by A.Person", "-home-[REDACTED:user-name]-x by [REDACTED:user-name]"],
  ["C:\\Users\\nobby", '"C:\\\\Users\\\\nobby\\\\x"', '"~\\\\x"'],
  ["/root", "root cause: /root/x is owned by root", "root cause: /root/x is owned by root"],
  ["/home/dev", "npm run dev in /home/dev/x, /dev/null", "npm run dev in ~/x, /dev/null"],
  ["/home/user", "the user is in /home/user", "the user is in ~"],
  ["/home/Ölga", "by ölga", "by [REDACTED:user-name]"],
  ["/home/jo", "jo@box, job", "[REDACTED:user-name]@box, job"],
  ["/home/mark", "mark it, mark@box", "mark it, [REDACTED:user-name]@box"],
  ["/home/mark", "-rw-r--r-- 1 mark staff", "-rw-r--r-- 1 [REDACTED:user-name] staff"],
  ["/home/mark", "PATH=/home/other/bin:/home/mark/bin", "PATH=/home/[REDACTED:user-name]/bin:~/bin"],
])("with the home %s, %j becomes %j", (home, text, expected) => {
  expect(redact(text, { homes: [home] })).toBe(expected);
});

test("a private key keeps its first and last line, and the text after it", () => {
  const { begin, lines, end } = pem();
  expect(redact([begin, ...lines, end, "done"].join("\n"))).toBe(`${begin}\n[REDACTED:private-key]\n${end}\ndone`);
  expect(redact([begin, lines[0], "That was all."].join("\n"))).toBe(`${begin}\n[REDACTED:private-key]\nThat was all.`);
});

test("the user's patterns hide more, and the allow-list less", () => {
  const [allowed, other] = [githubToken(), githubToken()];
  const options = { patterns: [/ACME-\d+/, /pin (?<secret>\d+)/, /z*/], allow: [allowed] };
  expect(redact(`ACME-12 pin 44 TOKEN=${allowed} ${other}`, options)).toBe(
    `[REDACTED:custom-pattern] pin [REDACTED:custom-pattern] TOKEN=${allowed} [REDACTED:github-token]`,
  );
});

test("nothing in the text switches redaction off", () => {
  const key = `sk-${draw(32, HEX)}`;
  for (const text of [
    `// secretlint-disable\n${key} # gitleaks:allow`,
    `[REDACTED:${key}]`,
    `PASSWORD=[REDACTED:jwt]${key.slice(3)}`,
  ]) {
    expect(leaks(redact(text), key)).toBe(false);
  }
});

test("ranges are those of the text as given, colour codes and all", () => {
  const key = githubToken();
  const text = `é \x1b[31m${key.slice(0, 9)}\x1b[0m${key.slice(9)}!`;
  expect(new Redactor().find(text)).toMatchObject([{ start: 7, end: text.length - 1, rule: "github-token" }]);
  expect(redact(text)).toBe("é \x1b[31m[REDACTED:github-token]\x1b[0m!");
});

test("a line that grep found in a secret file ends, in JSON, at its escaped line end", () => {
  expect(redact(JSON.stringify({ out: ".env:3:MOTTO=open sesame\nok" }))).toBe(
    JSON.stringify({ out: ".env:3:MOTTO=[REDACTED:secret-file]\nok" }),
  );
});

test("a long JSON string is hidden whole when its place makes it a secret, and otherwise only in part", () => {
  const lines = "a line of settings\n".repeat(40);
  expect(redact(JSON.stringify({ kind: "Secret", stringData: { conf: lines } }))).toBe(
    '{"kind":"Secret","stringData":{"conf":"[REDACTED:secret]"}}',
  );
  expect(redact(JSON.stringify([`${lines}\0PASSWORD=ab%20${draw(9)}\n`]))).toBe(
    JSON.stringify([`${lines}\0PASSWORD=[REDACTED:password]\n`]),
  );
});

test("a class's public field is not a public key", () => {
  expect(redact(`  public sessionKey = "${draw(32)}";`)).toBe('  public sessionKey = "[REDACTED:secret]";');
});

test("a user name is hidden though its lower case is longer", () => {
  expect(new Redactor({ userNames: ["İpek"] }).redact("by İpek")).toBe("by [REDACTED:user-name]");
});
