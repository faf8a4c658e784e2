/**
 * Writes self-contained pages: a bundle from dist/browser, its styles, and blocks of JSON that
 * browser/shared/embedded.ts reads. The script precedes the data, so a large page draws while it is still loading.
 */

import { createHash } from "node:crypto";
import { readText } from "../files/read.ts";
import { packagePath } from "../package.ts";

export interface PageOptions {
  /** The page's folder under `src/viewer/browser/`. */
  bundle: string;
  title: string;
  /** Lets the page make requests to the server it came from. A file on disk makes none. */
  hosted?: boolean;
}

const bundles = new Map<string, { script: string; style: string }>();

function loadBundle(name: string) {
  const read = (extension: string) => readText(packagePath("dist", "browser", `${name}.${extension}`));
  // esbuild escapes `</script`, but not `<!--`, after which HTML may skip the real end tag. It occurs only in literals.
  const bundle = bundles.get(name) ?? { script: read("js").replaceAll("<!--", "\\x3c!--"), style: read("css") };
  bundles.set(name, bundle);
  return bundle;
}

const hashSource = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The Content Security Policy: run only the bundle, load nothing from outside, and refuse `innerHTML`. */
export function pagePolicy({ bundle, hosted }: Omit<PageOptions, "title">): string {
  const { script, style } = loadBundle(bundle);
  return [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    "img-src data: blob:",
    "font-src data:",
    ...(hosted ? ["connect-src 'self'"] : []),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
}

const escapeHtml = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#1c2027"/>' +
    '<path d="m3.5 5 3 3-3 3" fill="none" stroke="#fff" stroke-width="1.6"/><circle cx="11" cy="8" r="2.2" fill="#f2554a"/></svg>',
);

/** All that comes before the data. The bundle draws into `#app`. */
export function pageStart(options: PageOptions): string {
  const { script, style } = loadBundle(options.bundle);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${pagePolicy(options)}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex, nofollow">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(options.title)}</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<div id="app"></div>
<script>${script}</script>
`;
}

/** One block of data. It is not compressed, so that anyone can search a page for secrets. */
export const pageData = (value: object) => DATA_START + escapeData(JSON.stringify(value)) + DATA_END;

/** The parts of `pageData`, to write a block in pieces. Each piece must hold whole JSON strings. */
export const DATA_START = '<script type="application/json">';
export const escapeData = (json: string) => (json.includes("<") ? json.replace(/<(?=[/!])/g, "\\u003c") : json);
export const DATA_END = "</script>\n";

export const PAGE_END = "</body>\n</html>\n";

/** A whole page with no data. */
export const renderPage = (options: PageOptions) => pageStart(options) + PAGE_END;
