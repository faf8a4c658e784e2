/** Line icons on a 16-unit grid, and the buttons that show one. */

import type { ButtonHTMLAttributes } from "preact";

const RING = "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0";

const PATHS = {
  shell: "m3 4 4 4-4 4M8.5 12H13",
  read: "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5M6.5 8.5h3.5M6.5 11h3.5",
  edit: "m2.5 13.5.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.5 4 12 6.5",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0m-1.2 3.3 3.4 3.4",
  web: `${RING}M2 8h12M8 2c-3 3-3 9 0 12 3-3 3-9 0-12`,
  agent: "M4 2v12M4 5c0 3 2 4 5 4h4m-2.5-2.5L13 9l-2.5 2.5",
  plan: "m2 4.5 1.5 1.5L6 3M8.5 4.5H14M2 11l1.5 1.5L6 9.5M8.5 11H14",
  question: `${RING}M6.2 6.5C6.2 4.2 9.8 4.2 9.8 6.5 9.8 7.7 8 7.7 8 9M8 11.3v.1`,
  script: "M5.5 4 2 8l3.5 4M10.5 4 14 8l-3.5 4",
  other: "m8 2 5.2 3v6L8 14l-5.2-3V5zM8 8v.1",
  thinking: "M6 14h4M6 11.5C6 9.5 3.8 9 3.8 6.2a4.2 4.2 0 0 1 8.4 0C12.2 9 10 9.5 10 11.5z",
  info: `${RING}M8 7.5V11M8 5v.1`,
  error: "M8 2.3 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
  interrupt: "M4 4h8v8H4z",
  omitted: `${RING}M3.8 12.2l8.4-8.4`,
  rewind: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H6",
  compaction: "M2.5 8h11M8 1.5v4M6 3.7l2 2 2-2M8 14.5v-4M6 12.3l2-2 2 2",
  model: "M2.5 5.5h11L11 3M13.5 10.5h-11L5 13",
  image: "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3L11 9l2.5 2M10.5 6v.1",
  pending: RING,
  in_progress: `${RING}M7 5.5 9.5 8 7 10.5`,
  completed: `${RING}M5.3 8.2l2 2L10.8 6`,
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  unfold: "m5 6 3-3 3 3M5 10l3 3 3-3",
  theme: `${RING}M8 2v12M8 4.5h4.5M8 7h6M8 9.5h5.5M8 12h4`,
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  close: "m4 4 8 8m0-8-8 8",
  download: "M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10",
};

export function Icon({ name }: { name: string }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={Object.hasOwn(PATHS, name) ? PATHS[name as keyof typeof PATHS] : PATHS.other} />
    </svg>
  );
}

export function IconButton({ icon, label, ...rest }: { icon: string; label: string } & ButtonHTMLAttributes) {
  return (
    <button type="button" class={`tool tool-${icon}`} title={label} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

/** Switches between light and dark. Until then a page follows the system. */
export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}
