// Figures as text. In English whatever the host's locale, as the notes beside them are.

import { type Measure, setup } from "./setup";

export type Figure = number | null | undefined;
export const UNKNOWN = "unknown";
const NO_CURRENCY = "XXX";
const formats = new Map<string, Intl.NumberFormat>();

function written(value: Figure, options: Intl.NumberFormatOptions): string {
  if (value == null) return UNKNOWN;
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat("en-US", options);
  formats.set(key, format);
  // Adding zero drops the sign of a negative zero.
  return format.format(value + 0).replace("-", "−");
}

function symbol(currency: string): Intl.NumberFormatOptions {
  return currency === NO_CURRENCY ? {} : { style: "currency", currency };
}

/** With all the decimals that the reply gave: a screw can cost 0.004. */
export function money(amount: Figure, currency: string, signDisplay: "auto" | "exceptZero" = "auto"): string {
  const minimumFractionDigits = setup.digits[currency] ?? 2;
  return written(amount, {
    ...symbol(currency),
    minimumFractionDigits,
    maximumFractionDigits: 6,
    signDisplay,
  });
}

export function number(value: Figure): string {
  return written(value, { maximumFractionDigits: 6 });
}

export function percent(value: Figure): string {
  return value == null ? UNKNOWN : `${written(value, { minimumFractionDigits: 1 })}%`;
}

export function figure(value: Figure, type: Measure["type"], currency: string): string {
  return type === "money" ? money(value, currency) : type === "percent" ? percent(value) : number(value);
}

/** Rounded, for an axis or a cell that has no room for more. */
export function brief(value: number, type: Measure["type"], currency = NO_CURRENCY): string {
  const unit = type === "money" ? symbol(currency) : {};
  const text = written(value, { ...unit, notation: "compact", maximumSignificantDigits: 3 });
  return type === "percent" ? `${text}%` : text;
}

export function change(changePercent: number): string {
  return `${changePercent > 0 ? "▲" : changePercent < 0 ? "▼" : "="} ${percent(Math.abs(changePercent))}`;
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** From a name such as `last_month`. */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** A shop's text. A mask stands for an address, and its first letters tell two apart. */
export function named(text: string): string {
  return text.replace(/\[email:([\w-]{4})[\w-]*\]/g, "[email $1]");
}
