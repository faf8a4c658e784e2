import type { ButtonHTMLAttributes } from "preact";
import { Icon } from "./icon.tsx";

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
