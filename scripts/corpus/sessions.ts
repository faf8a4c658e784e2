/** The corpus: real programs, what a person does in each, and one change that `verify` must catch. */

import { readFileSync } from "node:fs";

export interface CorpusSession {
  name: string;
  /** It shows random text, so `verify` runs a calibrated tape of the recording. */
  isTape?: true;
  /** The programs that it needs on `PATH`. */
  needs: string[];
  /** The arguments of `trec record`. */
  record: string[];
  /** The fixture's files, by path. */
  files: Record<string, string>;
  /** Steps, plus `see:TEXT`, which waits for TEXT and then pauses as if to read it. A bare `see:` only pauses. */
  steps: string[];
  /** The exit status, if not 0. */
  status?: number;
  /** The change replaces `from` with `to` in `file`. `verify` must then fail at a step whose input ends in `after`. */
  change: { file: string; from: string; to: string; after: string[] };
}

export const PASSWORD = ["open", "Sesame", 77].join("-");

const line = (text: string, sign = "") => [`text:${text}`, "enter", `see:${sign}`];
const numbered = (count: number, text: string) =>
  Array.from({ length: count }, (_, i) => `${text} ${i + 1}\n`).join("");

const INK_MENU = readFileSync(new URL("../../test/fixtures/programs/ink-menu.mjs", import.meta.url), "utf8").replace(
  /from "(ink|react)"/g,
  (_, name) =>
    `from ${JSON.stringify(new URL(`../../node_modules/${name === "ink" ? "ink/build" : name}/index.js`, import.meta.url))}`,
);

const SLOW_START = `import sys, time
time.sleep(1)
for step in range(6):
    print("\\rLoading", "|/-\\\\"[step % 4], end="", flush=True)
    time.sleep(0.1)
print("\\rStock list ready")
stock = {"bolts": 120, "nuts": 75}
while (item := input("item> ")) != "quit":
    time.sleep(0.2)
    print(item, "in stock:", stock.get(item, 0))
`;

const LOGIN = `import getpass, sys
name = input("Name: ")
if len(getpass.getpass("Password: ")) != ${PASSWORD.length}:
    sys.exit("Access denied")
print(f"Welcome, {name}. You have 3 messages.")
input("Press Enter to leave. ")
`;

const WIZARD = `exec 3>&1
size=$(dialog --menu "Choose a size" 12 40 3 small "One cup" medium "Two cups" large "A whole pot" 2>&1 1>&3)
name=$(dialog --inputbox "Name on the order" 8 40 2>&1 1>&3)
dialog --yesno "A $size tea for $name?" 6 40 && clear && echo "Ordered: $size, $name"
`;

export const SESSIONS: CorpusSession[] = [
  {
    name: "bash",
    isTape: true,
    needs: ["bash"],
    record: ["--clean"],
    files: { "fruit.txt": "pear\napple\nplum\n", "long.txt": numbered(60, "entry") },
    steps: [
      "see:$",
      ...line("sort fruit.txt", "plum"),
      ...line("sort fruit.txt"),
      ...line("pwd; whoami; date; mktemp -u"),
      ...line("cat long.txt", "entry 60"),
      ...line("time sleep 0.2; echo done", "real"),
      ...["text:exit 3", "enter"],
    ],
    status: 3,
    // This line has scrolled off by the time the prompt is back.
    change: { file: "long.txt", from: "entry 7\n", to: "entry 70\n", after: ["text:cat long.txt", "enter"] },
  },
  {
    name: "python",
    isTape: true,
    needs: ["python3"],
    record: ["--", "python3", "-q", "-B"],
    files: { "shapes.py": "def area(w, h):\n    return w * h\n" },
    steps: [
      "see:>>>",
      ...line("from shapes import area"),
      ...line("area(6, 7)", "42"),
      ...line("for n in range(3):", "..."),
      ...line("  print(n * 'ab')"),
      ...["enter", "see:abab"],
      ...line("object()", "0x"),
      "ctrl-d",
    ],
    change: { file: "shapes.py", from: "w * h", to: "w + h", after: ["text:area(6, 7)", "enter"] },
  },
  {
    name: "vim",
    needs: ["vim"],
    record: ["--", "vim", "-u", "vimrc", "-i", "NONE", "-n", "notes.txt"],
    files: { vimrc: "set nocompatible ruler showmode shiftwidth=4 expandtab\n", "notes.txt": "first\nsecond\nthird\n" },
    steps: [
      ...["see:third", "text:jo", "see:INSERT", "text:a new line", "escape", "see:", "text:>>", "see:"],
      ...line("/third"),
      ...["text:dd", "see:"],
      ...line(":w", "written"),
      ...["text::q", "enter"],
    ],
    change: { file: "vimrc", from: "shiftwidth=4", to: "shiftwidth=2", after: ["text:>>"] },
  },
  {
    name: "nano",
    needs: ["nano"],
    record: ["--", "nano", "--rcfile", "nanorc", "list.txt"],
    files: { nanorc: "set tabsize 4\nset tabstospaces\n", "list.txt": "milk\nbread\n" },
    steps: [
      "see:bread",
      "down",
      "down",
      "text:eggs",
      "enter",
      "see:",
      "tab",
      "see:",
      "text:brown",
      "see:",
      "ctrl-o",
      "see:File Name",
      "enter",
      "see:Wrote",
      "ctrl-x",
    ],
    change: { file: "nanorc", from: "tabsize 4", to: "tabsize 6", after: ["tab"] },
  },
  {
    name: "less",
    needs: ["less"],
    record: ["--", "less", "book.txt"],
    files: {
      "book.txt": `${numbered(120, "A line of the book, number")}The needle is here\n${numbered(80, "More of the book")}`,
    },
    steps: [
      "see:book.txt",
      "text:jjj",
      "see:",
      "space",
      "see:number 49",
      ...line("/needle", "is here"),
      "text:G",
      "see:(END)",
      "text:g",
      "see:",
      "text:q",
    ],
    change: { file: "book.txt", from: "is here", to: "is gone", after: ["text:/needle", "enter"] },
  },
  {
    name: "fzf",
    needs: ["fzf", "sh"],
    record: ["--", "sh", "-c", "fzf < words.txt"],
    files: { "words.txt": `${numbered(30, "filler")}apricot\nbanana\nblueberry\nblackberry\ncherry\n` },
    steps: ["see:35/35", "text:berry", "see:2/35", "up", "see:", "enter"],
    change: { file: "words.txt", from: "blackberry", to: "cranberry", after: ["text:berry"] },
  },
  {
    name: "mc",
    needs: ["mc"],
    record: ["--", "mc", "--nosubshell", ".", "docs"],
    isTape: true,
    files: { "docs/guide.txt": "Turn it off and on again.\n", "readme.txt": "Start with the guide.\n" },
    steps: [
      "see:readme.txt",
      "down",
      "see:",
      "down",
      "see:",
      "f3",
      "see:Start with",
      "f3",
      "see:docs",
      "f7",
      "see:Create a new",
      "text:drafts",
      "enter",
      "see:/drafts",
      "click:74,23",
    ],
    change: { file: "readme.txt", from: "the guide", to: "the index", after: ["f3"] },
  },
  {
    name: "htop",
    needs: ["htop"],
    record: ["--", "env", "HTOPRC=htoprc", "htop"],
    files: { htoprc: "shadow_other_users=0\nfields=0 48 17 18 38 39 40 2 46 47 49 1\n" },
    steps: [
      "see:Quit",
      "sleep:2500",
      "f2",
      "see:Display options",
      "right",
      "see:",
      "down",
      "down",
      "see:",
      "f10",
      "see:Quit",
      "f1",
      "see:Released under",
      "space",
      "see:Quit",
      "text:q",
    ],
    change: { file: "htoprc", from: "other_users=0", to: "other_users=1", after: ["f2"] },
  },
  {
    name: "dialog",
    needs: ["dialog", "sh"],
    record: ["--", "sh", "order.sh"],
    files: { "order.sh": WIZARD },
    steps: [
      "see:whole pot",
      "down",
      "see:",
      "enter",
      "see:Name on",
      "text:Table nine",
      "enter",
      "see:tea for",
      "enter",
    ],
    change: { file: "order.sh", from: "tea for", to: "tee for", after: ["text:Table nine", "enter"] },
  },
  {
    name: "ink",
    needs: [],
    record: ["--", process.execPath, "menu.mjs"],
    files: { "menu.mjs": INK_MENU },
    steps: ["see:plum", "down", "see:", "down", "see:", "text:ripe ones", "see:ripe ones", "enter"],
    // This change shows only in the selection's colours.
    change: { file: "menu.mjs", from: "index + 1", to: "index + 2", after: ["down"] },
  },
  {
    name: "slow-start",
    needs: ["python3"],
    record: ["--", "python3", "stock.py"],
    files: { "stock.py": SLOW_START },
    steps: ["see:item>", ...line("bolts", "120"), ...line("nuts", "75"), "text:quit", "enter"],
    change: { file: "stock.py", from: "75", to: "57", after: ["text:nuts", "enter"] },
  },
  {
    name: "password",
    needs: ["python3"],
    record: ["--", "python3", "login.py"],
    files: { "login.py": LOGIN },
    steps: ["see:Name:", ...line("visitor", "Password:"), ...line(PASSWORD, "Welcome"), "enter"],
    change: { file: "login.py", from: "3 messages", to: "4 messages", after: ["secret:TREC_SECRET_1", "enter"] },
  },
];
