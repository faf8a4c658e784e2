/** With commas between thousands. `toLocaleString` would cost tens of milliseconds on its first call. */
export const exact = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const plural = (count: number, noun: string) => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;

export const diskSize = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
