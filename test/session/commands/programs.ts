/** Real shells and REPLs, each with lines whose output is known. The tests and `npm run bench -- exec` share them. */

import { startPostgres } from "../../server/postgres.ts";
import { scratch } from "../../support/isolate.ts";
import { startSshd } from "../../support/sshd.ts";

interface Round {
  line: string;
  output: string;
  /** Null where no shell tells the status. */
  exit: number | null;
}

interface Program {
  needs: string[];
  start(): Promise<{ command: string[]; stop?: () => unknown }>;
  /** The line for round `n`, counted from 1. */
  round(n: number): Round;
}

const numbers = (count: number) => Array.from({ length: count }, (_, i) => `${i + 1}\n`).join("");
const local = (...command: string[]) => ({ needs: command.slice(0, 1), start: async () => ({ command }) });

/** In turn: a status, no output, rows that scroll off, no final line feed, a line that wraps, and a pause. */
function shellRound(n: number, hasMarks: boolean): Round {
  const long = `${n}-`.repeat(60);
  const [line, output, exit] = [
    [`sh -c 'echo out ${n}; exit ${n % 250}'`, `out ${n}\n`, n % 250],
    ["false", "", 1],
    [`seq ${n + 30}`, numbers(n + 30), 0],
    [`printf 'open ${n}'`, `open ${n}`, 0],
    [`echo ${long}`, `${long}\n`, 0],
    [`echo a${n}; sleep 0.01; echo b`, `a${n}\nb\n`, 0],
  ][n % 6] as [string, string, number];
  return { line, output, exit: hasMarks ? exit : null };
}

const inTurn = (n: number, ...rounds: [line: string, output: string][]): Round => {
  const [line, output] = rounds[n % rounds.length] as [string, string];
  return { line, output, exit: null };
};

const pythonRound = (n: number) =>
  inTurn(
    n,
    [`print(${n} * 7)`, `${n * 7}\n`],
    [`x = ${n}`, ""],
    [`print(*range(1, ${n + 31}), sep="\\n")`, numbers(n + 30)],
    [`import time; print("a", flush=True); time.sleep(0.01); print("${"b".repeat(n)}")`, `a\n${"b".repeat(n)}\n`],
  );

export const PROGRAMS: Record<string, Program> = {
  bash: { ...local("bash"), round: (n) => shellRound(n, true) },
  zsh: { ...local("zsh"), round: (n) => shellRound(n, true) },
  fish: { ...local("fish"), round: (n) => shellRound(n, true) },
  dash: { ...local("dash"), round: (n) => shellRound(n, false) },
  Python: { ...local("python3"), round: pythonRound },
  IPython: { ...local("ipython3"), round: pythonRound },
  Node: {
    ...local("node"),
    round: (n) =>
      inTurn(
        n,
        [`${n} * 7`, `${n * 7}\n`],
        [`for (let i = 1; i <= ${n + 30}; i++) console.log(i)`, `${numbers(n + 30)}undefined\n`],
        [`await new Promise((resolve) => setTimeout(resolve, 10, "${"b".repeat(n)}"))`, `'${"b".repeat(n)}'\n`],
      ),
  },
  sqlite3: {
    ...local("sqlite3"),
    round: (n) =>
      inTurn(
        n,
        [`select ${n} * 7;`, `${n * 7}\n`],
        [`create table t${n}(a);`, ""],
        [`select value\nfrom generate_series(1, ${n + 30});`, numbers(n + 30)],
      ),
  },
  psql: {
    needs: ["psql", "initdb"],
    async start() {
      const postgres = await startPostgres();
      const url = await postgres.createDatabase();
      return { command: ["psql", "--no-align", "--tuples-only", "--pset=pager=off", url], stop: postgres.stop };
    },
    // A transaction changes the prompt.
    round: (n) =>
      inTurn(
        n,
        ["commit;", "COMMIT\n"],
        [`select ${n} * 7;`, `${n * 7}\n`],
        ["begin;", "BEGIN\n"],
        [`select pg_sleep(0.01)::text || i\nfrom generate_series(1, 2) i;`, "1\n2\n"],
      ),
  },
  gdb: {
    ...local("gdb", "-q", "-ex", "set pagination off"),
    round: (n) =>
      inTurn(
        n,
        [`printf "%d\\n", ${n} * 7`, `${n * 7}\n`],
        [`set $x = ${n}`, ""],
        [`shell seq ${n + 30}`, numbers(n + 30)],
      ),
  },
  "bash behind sshd": {
    needs: ["sshd", "ssh", "ssh-keygen", "bash"],
    async start() {
      const { ssh, stop } = await startSshd({ HOME: scratch() });
      return { command: [ssh, "-t", "box", "cd; PS1='\\u:\\w\\$ ' exec bash --norc"], stop };
    },
    round: (n) => (n % 7 === 0 ? { line: n % 2 ? "cd /" : "cd", output: "", exit: null } : shellRound(n, false)),
  },
};
