const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

export function number(value: number): string {
  return numbers.format(value);
}

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function bytes(value: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / 10), units.length - 1);
  return `${number(value / 1024 ** power)} ${units[power] ?? ""}`;
}

export function size(data: { bytes: number; objects: number }): string {
  return `${bytes(data.bytes)} in ${count(data.objects, "object")}`;
}

export function time(moment: string): string {
  return times.format(new Date(moment));
}

/** Turns a name such as ROLLED_BACK or deleteEntity into words. */
export function words(name: string): string {
  const text = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return text.charAt(0).toUpperCase() + text.slice(1);
}
