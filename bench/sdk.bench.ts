/** The C and Python SDKs: from a key to its showing on the screen, and reading each cell of a large screen. */

import { execFileSync } from "node:child_process";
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

export default async function sdk(): Promise<void> {
  if (lacks("cc", "python3")) return;
  const cwd = scratch();
  const { cflags } = JSON.parse(execFileSync(process.execPath, [TREC, "sdk", "--cflags", "--json"]).toString());
  for (const [name, source] of Object.entries({ keys: C, cells: C_CELLS })) {
    writeFileSync(join(cwd, `${name}.c`), source);
    execFileSync("cc", ["-O2", "-o", name, `${name}.c`, ...cflags], { cwd });
  }
  const env = { ...process.env, PYTHONPATH: join(dirname(TREC), "..", "sdk", "python") };
  const clients = { C: ["./keys"], Python: ["python3", "-c", PYTHON] };

  for (const [language, [file = "", ...args]] of Object.entries(clients)) {
    for (const [echoer, program] of Object.entries(ECHOES)) {
      const trec =
        (calls: string): Contender =>
        () => {
          const times = execFileSync(file, [...args, calls, ...program], { cwd, env, encoding: "utf8" });
          return median(times.trim().split("\n").map(Number));
        };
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
  const printed =
    (file: string, ...args: string[]) =>
    () =>
      Number(`${execFileSync(file, args, { cwd, env })}`);
  const readers = { C: printed("./cells"), Python: printed("python3", "-c", PYTHON_CELLS) };
  await compare("every cell of a 400x120 truecolor screen", readers, 5);
}
