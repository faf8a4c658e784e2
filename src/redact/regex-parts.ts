/** Builds a long regular expression from short ones. The flags of the parts are ignored. */

/** Matches the first of `parts` that matches. */
export const anyOf = (parts: RegExp[], flags = "") => new RegExp(parts.map(({ source }) => source).join("|"), flags);

/** A template tag. Each part in it becomes a non-capturing group, so a quantifier after it applies to all of it. */
export function regex(text: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  return new RegExp(String.raw(text, ...parts.map(({ source }) => `(?:${source})`)));
}

/** The pattern with the flag `y`, for `matchAt` and `endOf`. */
export const sticky = (pattern: RegExp, flags = "") => new RegExp(pattern, `${flags}y`);
