import { isatty } from "node:tty";
import { callingAgent } from "../../agents/terminals/caller.ts";
import { optimizeEarly } from "../../base/v8-tuning.ts";
import { asAgentsScript } from "../../control/as-agent.ts";
import { flatReply } from "../../control/rpc/flat.ts";
import { RpcServer } from "../../control/rpc/server.ts";
import { directInput, directOutput } from "../../control/rpc/stdio.ts";
import { defineCommand } from "../command.ts";
import { DURATION } from "../common-flags.ts";
import { print } from "../context.ts";
import { serveHost } from "../serve-host.ts";
import { SSH_FLAG } from "../session-access.ts";

export default defineCommand({
  group: "Named sessions",
  summary: "Serve sessions by JSON-RPC 2.0 on stdio, one message a line",
  description: "Unnamed sessions run inside the driver and end with it. docs/reference/driver.md lists the methods.",
  flags: {
    ssh: SSH_FLAG,
    flat: { type: "boolean", help: "Reply in path=value lines, which need no JSON parser" },
    displayFd: { type: "integer", min: 2, help: "The open descriptor to show sessions on, when launch asks for it" },
    graceMs: { ...DURATION, default: 2000, help: "How long calls may go on once stdin has ended" },
  },
  examples: [`echo '{"jsonrpc":"2.0","id":1,"method":"list"}' | trec driver`],
  run: ({ ssh, flat, displayFd, graceMs }, context) =>
    serveHost(ssh, context, async (host) => {
      if (displayFd !== undefined) {
        host.displayOutput = { write: (bytes) => print(displayFd, bytes), isTerminal: isatty(displayFd) };
      }
      const input = directInput();
      const dispatch = asAgentsScript(host.dispatch, host.isRemote ? undefined : callingAgent());
      const server = new RpcServer(input, directOutput(), dispatch, flat ? flatReply : undefined);
      // Optimize from the second request on. The first is usually `launch`, whose code runs only once.
      input.once("data", () => input.once("data", optimizeEarly));
      await server.inputEnded;
      await server.finish(graceMs);
      input.destroy();
    }),
});
