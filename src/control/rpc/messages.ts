/** JSON-RPC 2.0, one message a line. A keeper's socket, `trec driver` and `--ssh` all speak it. */

import { type ErrorJson, type FailureExitCode, TrecError } from "../../base/errors.ts";

/** Raise this when a method changes so that another version would misread it. trec's clients send it in requests. */
export const PROTOCOL = 1;

export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

export type Id = string | number | null;

export interface RpcError {
  code: number;
  message: string;
  data: ErrorJson & { exitCode: FailureExitCode };
}

export type Reply = { jsonrpc: "2.0"; id: Id } & ({ result: unknown } | { error: RpcError });

/** The error numbers that JSON-RPC defines. Any other error's number is the exit code that the CLI would give. */
const STANDARD_CODES: Record<string, number> = {
  bad_message: -32700,
  bad_request: -32600,
  unknown_method: -32601,
  bad_params: -32602,
  internal: -32603,
};

export function errorReply(id: Id, error: TrecError): Reply {
  const { code, message, exitCode } = error;
  const data = { ...error.toJSON(), exitCode };
  return { jsonrpc: "2.0", id, error: { code: STANDARD_CODES[code] ?? exitCode, message, data } };
}

export function errorFromReply({ data }: RpcError): TrecError {
  return new TrecError(data.exitCode, data);
}
