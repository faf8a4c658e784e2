/** Helps a test to act as each kind of reader. */

import { api, type Server } from "./serve.ts";

export const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

export const JSON_TYPE = { "Content-Type": "application/json" };

export const newCode = async ({ url }: Server, token: string): Promise<string> =>
  (await api(url, token).call("POST", "/sign-in-links")).body.code;

export const redeem = ({ url }: Server, code: string, headers = {}) =>
  fetch(`${url}/sign-in`, { method: "POST", headers: { ...JSON_TYPE, ...headers }, body: JSON.stringify({ code }) });

/** The header of a browser that is signed in with `token`. */
export async function signIn(server: Server, token: string) {
  const response = await redeem(server, await newCode(server, token));
  return { Cookie: response.headers.get("Set-Cookie")?.split(";")[0] ?? "" };
}

export const prompt = (id: string, text: string) => ({ id, kind: "prompt", text });

/** Makes a share with these prompts, and gives its id. */
export async function sharePrompts({ url }: Server, token: string, settings: object, ...texts: string[]) {
  const { open, upload } = api(url, token);
  const id = await open(settings);
  const session = { harness: "claude-code", sessionId: "demo", cwd: "/work/shop", gitBranch: "checkout-v2" };
  await upload(id, 1, [{ meta: { session } }, ...texts.map((text, index) => prompt(`a${index}`, text))]);
  return id;
}
