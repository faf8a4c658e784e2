/** The C and Python SDKs: from a key to its showing on the screen, `exec`, and reading each cell of a large screen. */

import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { lacks } from "../test/support/programs.ts";
import { ECHOES, termctrlKeys } from "./capture.bench.ts";
import { type Contender, compare, median, peer } from "./measure.ts";
import { WORDS } from "./screens.ts";

/** Each takes "one" or "two" for the calls a key, then the command. It prints the milliseconds of each key. */
const C = String.raw`#include <stdio.h>
#include <time.h>
#include <trec.h>

int main(int argc, const char **argv) {
    struct trec_session s = {0};
    trec_session_set_exit_on_error(&s, true);
    trec_session_start(&s, argv + 2, 0, 0);
    trec_wait_for_text(&s, "ready", 5000);
    for (int code = 0x4e00; code < 0x4e00 + 500; code++) {
        char wait[9], *key = wait + 5;
        sprintf(wait, "wait:%c%c%c", 0xe0 | code >> 12, 0x80 | (code >> 6 & 63), 0x80 | (code & 63));
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        if (*argv[1] == 'o') {
            trec_send_steps(&s, (const char *const[]){key, wait, NULL});
        } else {
            trec_send_text(&s, key);
            trec_wait_for_text(&s, key, 5000);
        }
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%f\n", (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6);
    }
    trec_session_close_within(&s, 0);
}
`;

const PYTHON = `import sys, time, trec
s = trec.Session()
s.start(sys.argv[2:])
s.wait_for_text("ready")
times = []
for key in map(chr, range(0x4E00, 0x4E00 + 500)):
    start = time.perf_counter()
    if sys.argv[1] == "one":
        s.send(key, "wait:" + key)
    else:
        s.send_text(key)
        s.wait_for_text(key)
    times.append((time.perf_counter() - start) * 1000)
s.close(0)
print(*times, sep="\\n")
`;

/** Each shows the file `screen` at 400x120, and prints the milliseconds that it takes to read every cell. */
const C_CELLS = String.raw`#include <stdio.h>
#include <time.h>
#include <trec.h>

int main(void) {
    struct trec_session s = {0};
    struct trec_screen screen;
    struct timespec start, end;
    trec_session_set_exit_on_error(&s, true);
    trec_session_start(&s, (const char *const[]){"cat", "screen", NULL}, 120, 400);
    trec_wait_for_exit(&s, 5000);
    clock_gettime(CLOCK_MONOTONIC, &start);
    trec_snapshot(&s, &screen);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n", (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6);
    trec_session_close(&s);
}
`;

const PYTHON_CELLS = `import time, trec
with trec.Session() as s:
    s.start(["cat", "screen"], 120, 400)
    s.wait_for_exit()
    start = time.perf_counter()
    screen = s.snapshot()
    cells = [screen.cell(x, y) for y in range(120) for x in range(400)]
    print((time.perf_counter() - start) * 1000)
`;

/** Each runs 200 lines in bash, checks their output, and prints the milliseconds of each. */
const C_EXEC = String.raw`#include <stdio.h>
#include <string.h>
#include <time.h>
#include <trec.h>

int main(void) {
    struct trec_session s = {0};
    trec_session_set_exit_on_error(&s, true);
    trec_session_set_clean(&s, true);
    trec_session_start(&s, (const char *const[]){"bash", NULL}, 0, 0);
    for (int i = 0; i < 200; i++) {
        struct trec_output out;
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        trec_exec(&s, "echo hello", &out, 5000);
        clock_gettime(CLOCK_MONOTONIC, &end);
        if (strcmp(out.text, "hello\n") != 0) return 1;
        trec_output_free(&out);
        printf("%f\n", (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6);
    }
    trec_session_close_within(&s, 0);
}
`;

/** `setUp` defines `run`, which takes a line and returns its output. */
const timedLines = (setUp: string) => `import sys, time
${setUp}
for _ in range(200):
    start = time.perf_counter()
    output = run("echo hello")
    print((time.perf_counter() - start) * 1000)
    assert "hello" in output and "echo" not in output, output
`;

const PYTHON_EXEC = timedLines(`import trec
s = trec.Session(clean=True)
s.start(["bash"])
run = lambda line: s.exec(line).output`);

/** It takes the command that starts the driver. */
const DRIVER_EXEC = timedLines(String.raw`import json, subprocess
driver = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
def call(method, **params):
    driver.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n")
    return json.loads(driver.stdout.readline())["result"]
session = call("launch", command=["bash"], clean=True)["session"]
run = lambda line: call("exec", session=session, line=line)["output"]`);

const pexpectLines = (tuning = "") =>
  timedLines(`from pexpect import replwrap
bash = replwrap.bash()
${tuning}
run = bash.run_command`);

export default async function sdk(): Promise<void> {
  if (lacks("cc", "python3")) return;
  const cwd = scratch();
  const { cflags } = JSON.parse(execFileSync(process.execPath, [TREC, "sdk", "--cflags", "--json"]).toString());
  for (const [name, source] of Object.entries({ keys: C, cells: C_CELLS, exec: C_EXEC })) {
    writeFileSync(join(cwd, `${name}.c`), source);
    execFileSync("cc", ["-O2", "-o", name, `${name}.c`, ...cflags], { cwd });
  }
  const env = { ...process.env, PYTHONPATH: join(dirname(TREC), "..", "sdk", "python") };
  const medianPrinted =
    (file: string, ...args: string[]): Contender =>
    () =>
      median(execFileSync(file, args, { cwd, env, encoding: "utf8" }).trim().split("\n").map(Number));
  const python = (source: string, ...args: string[]) => medianPrinted("python3", "-c", source, ...args);

  const hasPexpect = spawnSync("python3", ["-c", "import pexpect"]).status === 0;
  if (!hasPexpect) console.log("  (pexpect is not installed)");
  const runners = {
    Python: python(PYTHON_EXEC),
    C: medianPrinted("./exec"),
    "the driver": python(DRIVER_EXEC, process.execPath, TREC, "driver", "--grace-ms=0"),
    ...(hasPexpect && {
      pexpect: python(pexpectLines()),
      "pexpect with no delay": python(pexpectLines("bash.child.delaybeforesend = None")),
    }),
  };
  await compare("exec of a line in bash", runners, 3);

  const clients = { C: ["./keys"], Python: ["python3", "-c", PYTHON] };

  for (const [language, [file = "", ...args]] of Object.entries(clients)) {
    for (const [echoer, program] of Object.entries(ECHOES)) {
      const trec = (calls: string) => medianPrinted(file, ...args, calls, ...program);
      const contenders = {
        trec: trec("two"),
        "trec in one call": trec("one"),
        ...peer("termctrl", termctrlKeys(program)),
      };
      await compare(`key to screen, ${language}, echoed by ${echoer}`, contenders, 31);
    }
  }

  const piece = (i: number) => `\x1b[38;2;${i % 256};${i >> 8};99m${WORDS.slice(i % 40, (i % 40) + 4)}`;
  writeFileSync(join(cwd, "screen"), Array.from({ length: 100 * 120 }, (_, i) => piece(i)).join(""));
  const readers = { C: medianPrinted("./cells"), Python: python(PYTHON_CELLS) };
  await compare("every cell of a 400x120 truecolor screen", readers, 5);
}
