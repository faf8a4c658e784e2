/** Secrets that never were. They are drawn at run time, so that none stands in the repository. */

export const ALNUM = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
export const HEX = "0123456789abcdef";
export const URL64 = `${ALNUM}-_`;
export const BASE64 = `${ALNUM}+/`;

let state = Number(process.env.TEST_SEED ?? 1);

export function draw(length: number, alphabet = ALNUM): string {
  return Array.from({ length }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return alphabet[Math.floor((state / 2 ** 32) * alphabet.length)];
  }).join("");
}

export const base64 = (text: string) => Buffer.from(text).toString("base64");
export const githubToken = () => `ghp_${draw(36)}`;
export const anthropicKey = () => `sk-ant-api03-${draw(93, URL64)}AA`;
export const uuid = () => [8, 4, 4, 4, 12].map((length) => draw(length, HEX)).join("-");
export const jwt = () =>
  ['{"alg":"HS256"}', `{"sub":"${draw(12)}"}`, draw(32)]
    .map((part) => Buffer.from(part).toString("base64url"))
    .join(".");

export function pem(label = "RSA PRIVATE KEY") {
  const lines = [draw(64, BASE64), draw(64, BASE64), draw(64, BASE64), `${draw(18)}==`];
  return { lines, begin: `-----BEGIN ${label}-----`, end: `-----END ${label}-----` };
}

/** Whether any eight characters of `secret` in a row, or all of a shorter one, are in `text`. */
export function leaks(text: string, secret: string): boolean {
  const size = Math.min(8, secret.length);
  return Array.from({ length: secret.length - size + 1 }, (_, i) => secret.slice(i, i + size)).some((piece) =>
    text.includes(piece),
  );
}

/** The text without the numbers of its marks, which depend on a random key. */
export const unnumbered = (text: string) => text.replace(/(?<=\[REDACTED:[\w-]+)#\d+/g, "");
