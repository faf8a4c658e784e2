/** The parts of redaction's design: random strings and what shows them harmless, the score, and personal data. */

import { describe, expect, test } from "vitest";
import { Redactor } from "../../src/redact/redactor.ts";
import { ALNUM, BASE64, draw, HEX, leaks, URL64, uuid } from "./made-up.ts";

const redact = (text: string, options?) => new Redactor(options).redact(text);

describe("a random string", () => {
  test.each([
    ["hex", 32, HEX],
    ["letters and digits", 24, ALNUM],
    ["lower case and digits", 32, ALNUM.slice(26)],
    ["base64", 44, BASE64],
    ["base64url", 43, URL64],
  ])("of %s is hidden with no name beside it, 98 times in 100", (_, length, alphabet) => {
    const values = Array.from({ length: 500 }, () => draw(length, alphabet));
    const misses = values.filter((value) => leaks(redact(`Received: "${value}"`), value));
    expect(misses.length, misses.join(" ")).toBeLessThanOrEqual(10);
  });

  test.each([
    `commit ${draw(40, HEX)}`,
    `${draw(64, HEX)}  dist/app.tgz`,
    `Digest: sha256:${draw(64, HEX)}`,
    `"integrity": "sha512-${draw(86, BASE64)}=="`,
    `uses: actions/checkout@${draw(40, HEX)}`,
    `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${draw(43, BASE64)} laptop`,
    `/tmp/${uuid()}/out.log`,
  ])("is shown in %j", (text) => expect(redact(text)).toBe(text));

  test("that is named as a digest once is shown everywhere, also earlier", () => {
    const digest = draw(64, HEX);
    const redactor = new Redactor();
    const scanned = redactor.scan(digest);
    expect(redactor.find(digest, scanned)).toHaveLength(1);
    redactor.scan(`sha256: ${digest}`);
    expect(redactor.find(digest, scanned)).toEqual([]);
  });

  test("at the start of a table's row is no digest", () => {
    expect(redact(`${draw(32, HEX)}  billing  active`)).toBe("[REDACTED:random]  billing  active");
  });
});

describe("the score", () => {
  test.each([
    ["password: §", "correct horse battery staple"],
    ["DB_PASSWORD=§", "correct horse battery staple"],
    ["the password is §", "chocolate"],
    ["das Passwort ist §", "Sonnenblume"],
    ["sudo pass is §", "ilovecats"],
    ["creating user admin with password §", "zebracorn"],
    ["the backup codes are 8412-9931 and §", "5521-0087"],
    ['{"sensitive":true,"value":"§"}', "marmalade"],
    ['{"Type": "SecureString", "Value": "§"}', "bluefinch"],
    ["7z a -p§ out.7z", "bluefinch"],
    ["key = bytes([§])", Array.from({ length: 16 }, () => `0x${draw(2, HEX)}`).join(", ")],
  ])("hides %j", (template, secret) => {
    expect(redact(template.replace("§", secret)).replace(/\[REDACTED:\w+\]/g, "§")).toMatch(/§\W*(?:out\.7z)?$/);
    expect(leaks(redact(template.replace("§", secret)), secret)).toBe(false);
  });

  test.each([
    "## Password Reset",
    '"password": "Passwort",',
    '<Route path="/home/dashboard" />',
    "    except KeyError:\n        pass\n    self.move(down=1)",
    "https://example.com/src/events.ts#L90-L101",
    "trec send db wait:Password: secret:PGPASSWORD enter",
    "limit < -3.4028234663852886e38",
  ])("keeps %j", (text) => expect(redact(text)).toBe(text));

  test("a guess at the line is doubtful, and does not spread", () => {
    const redactor = new Redactor();
    expect(redactor.redact("the password is chocolate. I like chocolate")).toBe(
      "the password is [REDACTED:password]. I like chocolate",
    );
    expect(redactor.doubts("chocolate")).toBe(true);
  });
});

describe("personal data", () => {
  test.each([
    ["email", "mail § now", ["j.roe", "mailbox.org"].join("@")],
    ["card", "paid with §.", "4242 ".repeat(4).trim()],
    ["bank-account", "to § today", "DE89 3704 0044 0532 0130 00"],
    ["phone", "phone: §", "020 7946 0958"],
    ["identity-number", "SSN: §", "219-09-9999"],
    ["address", "address: §", "12 Sample Street, Leeds"],
    ["ip-address", "from § port 22", "81.2.69.142"],
    ["host-name", "built on §", "zephyr-9"],
  ])("%s is hidden, unless that kind is kept", (kind, template, value) => {
    const [text, hostNames] = [template.replace("§", value), ["zephyr-9.lan"]];
    expect(redact(text, { hostNames })).toBe(template.replace("§", `[REDACTED:${kind}]`));
    expect(redact(text, { hostNames, keep: [kind] })).toBe(text);
  });

  test.each([
    "4242 4242 4242 4243",
    "me@example.com",
    "git@github.com",
    "icon@2x.png",
    "10.0.0.7",
    "version 12.4.1.77",
  ])("%s is none", (text) => expect(redact(text)).toBe(text));
});

test.each(["token=", "token=get("])("a name that ends a long word after %s still gives its value away", (lead) => {
  expect(redact(`${lead}${"todo/".repeat(80)}password="staging"`)).not.toContain("staging");
});

test.each([
  ["ssh in as root, the password's Kilimanjaro68", "Kilimanjaro68"],
  ["I changed the password from panels210 to another", "panels210"],
  ["it asks for the vault password again. It's quiet-badger-lamp", "quiet-badger-lamp"],
  ["Sign in with password **Gatekeeper91!**.", "Gatekeeper91"],
])("prose gives a password away: %s", (text, password) => {
  expect(redact(text)).not.toContain(password);
});

test.each([
  'secret_key_base: System.fetch_env!("SECRET_KEY_BASE")',
  "changePassword(oldPassword: String!, newPassword: String!): Boolean",
  'req.Header.Set("Authorization", "Bearer "+c.token)',
])("code that only names a secret stays: %s", (text) => {
  expect(redact(text)).toBe(text);
});

test.each([0, 1, 60, 70, 133, 134, 500])("a command's flag is found after %i earlier mentions of it", (count) => {
  const value = ["tu", "lip"].join("");
  const text = `${"mysql ".repeat(count)}mysql ${"--quick ".repeat(45)}-p${value} shop`;
  expect(new Redactor().redact(text).endsWith("-p[REDACTED:password] shop")).toBe(true);
});

test("the answer to the last of many prompts is hidden", () => {
  const text = `${"Password:\n".repeat(45)}${["maple", "73x"].join("")}\n`;
  expect(new Redactor().redact(text).endsWith("Password:\n[REDACTED:password]\n")).toBe(true);
});
