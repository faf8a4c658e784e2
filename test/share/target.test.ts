import { afterEach, expect, test, vi } from "vitest";
import { ensureDeviceToken, readConfig } from "../../src/home/config.ts";
import { chooseUploadTarget } from "../../src/share/target.ts";
import { scratch } from "../support/isolate.ts";

afterEach(() => vi.unstubAllEnvs());

test("an upload that starts before the first server has the token that the server will enrol", () => {
  vi.stubEnv("TREC_HOME", scratch());
  expect(() => chooseUploadTarget({ server: "http://127.0.0.1:1" })).toThrow("has no token");
  expect(chooseUploadTarget({ token: "given" }).token).toBe("given");
  expect(readConfig().deviceToken).toBeUndefined();
  expect(chooseUploadTarget({}).token).toBe(ensureDeviceToken());
});
