// Days as replies write them, YYYY-MM-DD. All in UTC, so that the reader's time zone moves none.

export interface Dates {
  from: string | null;
  /** The day after the last. */
  to: string | null;
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MONTHS_IN: Record<string, number> = { month: 1, quarter: 3, year: 12 };

export function dateOf(day: string): Date {
  return new Date(day.slice(0, 10));
}

export function later(day: string, days: number, months = 0): string {
  const date = dateOf(day);
  date.setUTCMonth(date.getUTCMonth() + months, date.getUTCDate() + days);
  return date.toISOString().slice(0, 10);
}

/** The days of a row, from a key such as 2026-03-09, 2026-03, 2026-Q1 or 2026. */
export function daysOf(grain: string, key: string): { from: string; to: string } {
  const quarter = key.split("-Q")[1];
  const from = quarter
    ? later(`${key.slice(0, 4)}-01-01`, 0, 3 * (+quarter - 1))
    : `${key}-01-01`.slice(0, 10);
  const months = MONTHS_IN[grain];
  return { from, to: months ? later(from, 0, months) : later(from, grain === "week" ? 7 : 1) };
}

export function month(key: string): string {
  return `${MONTHS[+key.slice(5, 7) - 1]} ${key.slice(0, 4)}`;
}

export function day(key: string): string {
  return `${+key.slice(8, 10)} ${month(key)}`;
}

export function span({ from, to }: Dates): string {
  const last = to && later(to, -1);
  if (!from) return last ? `Until ${day(last)}` : "All time";
  if (!last) return `From ${day(from)}`;
  if (from === last) return day(last);
  const shares = (letters: number) => from.slice(0, letters) === last.slice(0, letters);
  const start = day(from)
    .split(" ")
    .slice(0, shares(7) ? 1 : shares(4) ? 2 : 3);
  return `${start.join(" ")} – ${day(last)}`;
}

/** A row's name, in few letters for an axis. */
export function periodName(grain: string, key: string, isShort = false): string {
  if (grain === "month") return month(key);
  if (grain === "week" && !isShort) return span(daysOf(grain, key));
  return grain === "day" || grain === "week" ? day(key) : key.split("-").reverse().join(" ");
}
