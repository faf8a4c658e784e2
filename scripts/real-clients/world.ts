/** What a scenario acts on: a new user with one client, a git project and a mock model. */

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { HarnessName } from "../../src/agents/harness-names.ts";
import { spoolPath } from "../../src/agents/spool/paths.ts";
import type { SpoolRecord } from "../../src/agents/spool/record.ts";
import { readJson, readText } from "../../src/files/read.ts";
import type { Trace } from "../../src/trace/read-file.ts";
import { run } from "../../test/support/cli.ts";
import type { Client, TurnOptions } from "./client.ts";
import { type MockModel, startMockModel } from "./mock-model.ts";

/** To add one, default-export it from a new file in scenarios/. It fails by throwing. */
export interface Scenario {
  /** For one that suits a single client. */
  only?: HarnessName;
  run(world: World): Promise<void>;
}

const COMMAND_TIMEOUT_S = "120";

export class World {
  readonly root: string;
  readonly home: string;
  readonly project: string;
  readonly client: Client;
  readonly model: MockModel;
  /** Of every command that `run` starts. */
  readonly env: Record<string, string>;

  static async create(root: string, client: Client): Promise<World> {
    const world = new World(root, client, await startMockModel(client));
    await world.run("git", "init", "--quiet");
    return world;
  }

  private constructor(root: string, client: Client, model: MockModel) {
    this.root = root;
    this.home = join(root, "home");
    this.project = join(root, "app");
    this.client = client;
    this.model = model;
    for (const folder of [this.home, this.project]) mkdirSync(folder, { recursive: true });
    this.env = {
      HOME: this.home,
      TREC_HOME: join(this.home, ".trec"),
      TREC_RUNTIME_DIR: join(root, "run"),
      ...client.configure(this.home, model.url),
    };
  }

  /** Runs a command in the project, and gives its stdout. It must succeed. */
  async run(...command: string[]): Promise<string> {
    const options = { cwd: this.project, env: this.env };
    const { status, stdout, stderr } = await run(["timeout", COMMAND_TIMEOUT_S, ...command], options);
    assert.equal(status, 0, `${command.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
    return stdout;
  }

  setUp(command: "init" | "uninstall", scope: "project" | "global"): Promise<string> {
    return this.run("trec", command, "--harness", this.client.harness, "--scope", scope, "--yes");
  }

  /** Has the client answer a prompt with these steps, of which the last must be `say`. Gives the session's id. */
  async turn(prompt: string, steps: MockModel["script"], options: TurnOptions = {}): Promise<string> {
    this.model.script.push(...steps);
    const stdout = await this.run(this.client.program, ...this.client.turnArguments(prompt, options));
    assert.deepEqual(this.model.script, [], `The client stopped early:\n${stdout}`);
    return this.client.sessionIdIn(stdout);
  }

  spoolPath(sessionId: string): string {
    return spoolPath(sessionId, join(this.home, ".trec", "spool"));
  }

  spool(sessionId: string): SpoolRecord[] {
    return readText(this.spoolPath(sessionId))
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** The trace that a trec command, such as `import` or `normalize`, writes to `--out`. */
  async trace(...args: string[]): Promise<Trace> {
    const out = join(this.root, "trace.json");
    await this.run("trec", ...args, "--out", out);
    return readJson(out) as Trace;
  }
}
