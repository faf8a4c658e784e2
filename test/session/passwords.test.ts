import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import type { RecordingEvent } from "../../src/recording/events.ts";
import { SecretFilter } from "../../src/session/secrets/secret-filter.ts";
import { asksForSecret } from "../../src/session/secrets/secret-prompt.ts";
import { Terminal } from "../../src/terminal/terminal.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { trecInTerminal } from "../support/recorded-session.ts";
import { input, joined, output, readEvents } from "../support/recordings.ts";

const PASSWORD = ["Zq", "7v", "Kw"].join("~");

function terminalShowing(text: string): Terminal {
  const terminal = new Terminal({ cols: 60, rows: 10, newlineReturns: true });
  terminal.write(text);
  return terminal;
}

test.each([
  "Password: ",
  "[sudo] password for recorder: ",
  "recorder@build's password: ",
  "Password for 'https://me@example.com': ",
  "Enter passphrase for key '/home/recorder/projects/deploy/keys/id_ed25519': ",
  "Enter passphrase (empty for no passphrase): ",
  "? Paste your authentication token: ",
  "? Your password: [input is hidden] ",
  "✔ API key … ",
  "GITHUB_TOKEN=",
  "Enter PIN for 'card': ",
  "Verification code: ",
  "Password ",
  "Password",
  "Password for me@host (leave empty to skip) ",
  "请输入密码：",
  "Password: \x1b[2mtype it here\x1b[0m\x1b[12D",
  "\x1b[?25lPassword: \x1b[7m \x1b[0m\n",
  "\x1b[?25l◆  Enter your password\n│  _\n└\n",
  "│ Database password │\n│ ┌───────────────┐ │\n│ │",
])("%j asks for a secret", (screen) => {
  expect(asksForSecret(terminalShowing(screen).frame())).toBe(true);
});

test.each([
  "Password: \n$ ",
  "Password:$ ",
  "me@box:~/secrets$ ",
  "~/token-service> ",
  "[me@box secrets]$ ",
  "$ cat secret",
  "Save the password? [y/N] ",
  "the password: is in this file\n:",
  "password: visible\x1b[7D",
  "token:\b",
  "db_password: x\b",
  "Spinning up: ",
  "Name: ",
  "1\n2\n\x1b[7msecret",
  "1\n2\n\x1b[7msecret (END)",
  "Store the token? ",
  "Password: \n",
])("%j does not", (screen) => {
  expect(asksForSecret(terminalShowing(screen).frame())).toBe(false);
});

/** Types each `[keys, answer]` at a program in raw mode, and gives the input that would be stored. */
function filtered(screen: string, exchanges: [keys: string, answer?: string][]): string {
  const terminal = terminalShowing(screen);
  const events: RecordingEvent[] = [];
  const filter = new SecretFilter((event) => events.push(event));
  const context = {
    frame: () => terminal.frame(),
    modes: () => terminal.modes,
    lineSettings: () => ({ echo: false, canonical: false }),
  };
  for (const [keys, answer = ""] of exchanges) {
    filter.input(input(0, keys), context);
    if (answer) filter.pass(output(0, answer));
    terminal.write(answer);
  }
  filter.settle();
  return joined(events, "input");
}

test.each([
  {
    name: "stars",
    exchanges: [
      ["a", "*"],
      ["b", "*"],
      ["\x7f", "\b \b"],
      ["\r", "\n$ "],
      ["l", "l"],
    ],
    stored: "<secret>\rl",
  },
  { name: "a secret that starts like its mask", exchanges: [["*", "*"], ["b", "*"], ["\r"]], stored: "<secret>\r" },
  { name: "a secret that starts with a space", exchanges: [[" "], ["b"], ["\r"]], stored: "<secret>\r" },
  { name: "a paste", exchanges: [["\x1b[200~abc\x1b[201~", "***"], ["\r"]], stored: "<secret>\r" },
  { name: "a secret and its repeat in one read", exchanges: [["abc\rabc\r"]], stored: "<secret>\r<secret>\r" },
  { name: "other output half-way", exchanges: [["a", "\nmail arrived\n"], ["b"], ["\r"]], stored: "<secret>\r" },
  { name: "a reply half-way", exchanges: [["a"], ["\x1b[O"], ["b"], ["\x03"]], stored: "<secret>\x03" },
  {
    name: "kitty keys, released late",
    exchanges: [["\x1b[97u"], ["\x1b[13u"], ["\x1b[97;1:3u"]],
    stored: "<secret>\x1b[13u",
  },
  {
    name: "a prompt that needs no Enter",
    exchanges: [["1"], ["2", "\n$ "], ["l", "l"], ["s", "s"]],
    stored: "<secret>ls",
  },
  { name: "an empty answer", exchanges: [["\r"]], stored: "\r" },
  {
    name: "a field that shows its text",
    exchanges: [
      [" ", " "],
      ["a", "a"],
      ["b", "b"],
    ],
    stored: " ab",
  },
])("at a raw prompt: $name", ({ exchanges, stored }) => {
  expect(filtered("Password: ", exchanges)).toBe(stored);
});

test.each(["Confirm: ", "Repeat: ", "? Type it again › "])("%j asks for a secret only straight after one", (again) => {
  expect(filtered("Password: ", [["ab"], ["\r", `\n${again}`], ["ab"], ["\r"]])).toBe("<secret>\r<secret>\r");
  expect(filtered(again, [["y"]])).toBe("y");
});

test.for([
  {
    name: "read -s",
    command: ["bash", "-c", "sleep 0.3; read name; sleep 0.3; read -s -p Magic: x; echo $name $(printf %s $x | wc -c)"],
  },
  {
    name: "read -s -n",
    command: ["bash", "-c", "read name; sleep 0.3; read -s -n 20 -p Token: x; echo $name $(printf %s $x | wc -c)"],
  },
  {
    name: "a prompt that comes late, after a wait on something else",
    command: [
      "python3",
      "-c",
      "import getpass, os, select; name = input(); select.select([os.pipe()[0]], [], [], 3.5); print(name, len(getpass.getpass()))",
    ],
  },
  ...["Select", "Poll", "Epoll"].map((kind) => ({
    name: `a program that waits by ${kind}`,
    command: [
      "python3",
      "-c",
      `import getpass, selectors as s; w = s.${kind}Selector(); w.register(0, s.EVENT_READ)
print(w.select(2.5) and input(), len(getpass.getpass()))`,
    ],
  })),
  { name: "getpass", command: ["python3", "-c", "import getpass; print(input(), len(getpass.getpass()))"] },
])("a piped password waits for $name, and is not in the file", async ({ command }, { skip }) => {
  skip(lacks(command[0]) || process.platform !== "linux");
  const cwd = scratch();
  const { stdout } = await trec(["record", "--", ...command], { cwd, input: `me\n${PASSWORD}\n` });
  expect(stdout).toContain("me 8");
  expect(joined(readEvents(join(cwd, "session.trec")), "input")).toMatch(/^me\n<secret>\n/);
  expect(readFileSync(join(cwd, "session.trec"), "latin1")).not.toContain(PASSWORD);
});

test.each([
  { name: "an unknown prompt", screen: "read> ", keys: "a", answer: "●" },
  { name: "an unknown prompt, pasted", screen: "Magic: ", keys: "\x1b[200~abc\x1b[201~", answer: "***" },
  {
    name: "a retry",
    screen: "\x1b[?25l▲  Key\n│  ▪▪\n└  Too short\n",
    keys: "a",
    answer: "\x1b[H◆  Key\n│  ▪▪▪\n└\x1b[K\n",
  },
])("text shown as masks at $name is a secret", ({ screen, keys, answer }) => {
  expect(filtered(screen, [[keys, answer], ["b"], ["\r"]])).toBe("<secret>\r");
});

test.each([
  { name: "a typed star", screen: "$ ls ", keys: "*", answer: "*" },
  { name: "a ticked box", screen: "[ ]\b\b", keys: " ", answer: "*" },
  { name: "a mark of change", screen: "notes\n", keys: "a", answer: "\x1b[1;7H*\na" },
  { name: "a scroll", screen: "one\n\nend\x1b[2H", keys: "j", answer: "\x1b[H\x1b[K\n *" },
])("$name is no mask", ({ screen, keys, answer }) => {
  expect(filtered(screen, [[keys, answer]])).toBe(keys);
});

test.each([
  { answer: "●●●●\n$ ", stored: "<secret>\rl" },
  { answer: "abcd\n$ ", stored: "abcd\rl" },
])("text whose Enter comes before the answer $answer is stored as $stored", ({ answer, stored }) => {
  expect(filtered("read> ", [["abcd"], ["\r", answer], ["l", "l"]])).toBe(stored);
});

test.each([
  { screen: "Enter your password:\n", stored: "<secret>" },
  { screen: "Wrong password\n", stored: "a" },
  { screen: "password:\n\n~\x1b[2H", stored: "a" },
])("a key on the row under $screen is stored as $stored", ({ screen, stored }) => {
  expect(filtered(screen, [["a"]])).toBe(stored);
});

test.each([
  { name: "typed", exchanges: [["a"], ["b"], ["c"], ["d"], ["\r", "\n$ "], ["l", "l"]], stored: "<secret>\rl" },
  { name: "pasted with its Enter", exchanges: [["abcd\r", "\nabcd is wrong\n"]], stored: "<secret>\r" },
  {
    name: "a PIN that needs no Enter",
    exchanges: [["1"], ["2"], ["3"], ["4", "\n$ "], ["l", "l"]],
    stored: "<secret>l",
  },
  { name: "masked late", exchanges: [["a"], ["b", "**"], ["c", "*"], ["\r"]], stored: "<secret>\r" },
  { name: "refused with the bell", exchanges: [["abcd\r", "\x07\x07\x07"]], stored: "abcd\r" },
  { name: "followed by a title", exchanges: [["abcd\r", "\n\x1b]0;me: ~\x07$ "]], stored: "<secret>\r" },
  { name: "echoed in capitals", exchanges: [["list\r", "LIST\n"]], stored: "list\r" },
  { name: "a choice", exchanges: [["2"], ["\r", "\n$ "]], stored: "2\r" },
  { name: "echoed late", exchanges: [["a"], ["b"], ["c"], ["d", "a"], ["\r", "bcd\n"]], stored: "abcd\r" },
  { name: "echoed, then scrolled away", exchanges: [["help\r", `help${"\nx".repeat(20)}`]], stored: "help\r" },
  {
    name: "answered key by key",
    exchanges: [..."jjjj\r"].map((key, i) => [key, `\x1b7\x1b[3H${i}\x1b8`]),
    stored: "jjjj\r",
  },
  { name: "redrawn for each key", exchanges: [..."abcd\r"].map((key) => [key, "\rMagic: "]), stored: "<secret>\r" },
])("at a raw prompt of unknown wording: $name", ({ exchanges, stored }) => {
  expect(filtered("Magic: ", exchanges)).toBe(stored);
});

test("keys that a choice of hotkeys ignores are kept", () => {
  expect(filtered("[O]pen, (E)dit anyway, (Q)uit: ", [["j"], ["j"], ["k"], ["l"], ["e", "\n"]])).toBe("jjkle");
});

test("a key that only moves an editor's cursor is kept", () => {
  expect(filtered("user: me\npassword: ", [["k", "\x1b[1;8H"], ["x"]])).toBe("kx");
});

test("words that the user typed are no prompt, even if the echo is slow", () => {
  expect(filtered("", [["password:", "password:"], [" "], ["x"]])).toBe("password: x");
});

async function typedAt(command: string[], prompt: string, keys: string[], cwd = scratch()) {
  const user = await trecInTerminal(["record", "--", ...command], { cwd });
  await user.send(`wait:${prompt}`);
  await user.session.send({ steps: keys, paceMs: 15 });
  await user.exited();
  const path = join(cwd, "session.trec");
  return { user, stored: joined(readEvents(path), "input"), file: readFileSync(path, "latin1") };
}

// Ink draws before it takes the keyboard, and the kernel would echo keys typed in between. So the label waits.
const INK_PROMPT = `
  const [{ createElement: h, useEffect, useState }, { render, Text, useInput }] = await Promise.all(
    ["react/index.js", "ink/build/index.js"].map((name) => import(${JSON.stringify(resolve("node_modules"))} + "/" + name)));
  render(h(() => {
    const [value, set] = useState("");
    useInput((text, key) => key.return ? process.exit(0) : set((old) => old + text));
    const [label, setLabel] = useState("");
    useEffect(() => setLabel("API key: "), []);
    return h(Text, null, label + "*".repeat(value.length));
  }));`;

test.for([
  { name: "read -s, whatever it says", command: ["bash", "-c", "read -s -p 'Magic: ' x"], prompt: "Magic:" },
  { name: "read -s -n", command: ["bash", "-c", "read -s -n 20 -p 'Password: ' x"], prompt: "Password:" },
  { name: "read -s -n, whatever it says", command: ["bash", "-c", "read -s -n 20 -p 'Magic: ' x"], prompt: "Magic:" },
  {
    name: "a prompt after a flood",
    command: ["bash", "-c", "seq 200000; read -s -n 20 -p 'Token: ' x"],
    prompt: "Token:",
  },
  {
    name: "a nested terminal",
    command: ["script", "-qc", "read -s -p 'Password: ' x", "/dev/null"],
    prompt: "Password:",
  },
  { name: "dialog", command: ["dialog", "--insecure", "--passwordbox", "Your password", "9", "40"], prompt: "Cancel" },
  { name: "Ink", command: ["node", "--input-type=module", "-e", INK_PROMPT], prompt: "API key:" },
])("a password typed at $name is not in the file", async ({ command, prompt }, { skip }) => {
  skip(lacks(command[0]));
  const { stored, file } = await typedAt(command, prompt, [`text:${PASSWORD}`, "enter"]);
  expect(stored).toBe("<secret>\r");
  expect(file).not.toContain(PASSWORD);
});

test("a password that the program prints back is masked in the file, not on the screen", async () => {
  const command = ["bash", "-c", 'read -s -p "Password: " x; echo "[$x]"'];
  const { user, file } = await typedAt(command, "Password:", [`text:${PASSWORD}x`, "backspace", "enter"]);
  expect(user.text()).toContain(`[${PASSWORD}]`);
  expect(file).toContain("[********]");
});

test.skipIf(lacks("less"))("keys typed in a pager are kept", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "list"), "Password:\n".repeat(100));
  expect((await typedAt(["less", "list"], "Password:", ["text:jjq"], cwd)).stored).toBe("jjq");
});
