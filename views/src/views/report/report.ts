// What the sales and profit reports have in common.

import { periodName, span } from "../../dates";
import { type Figure, named, words } from "../../format";
import type { Answer } from "../../host";
import { isPartial } from "../../paging";
import type { Replies } from "../../replies";
import type { Behaviour } from "../../session";
import { dimension, setup } from "../../setup";

export type Report = Replies["sales_report"] | Replies["profit_report"];
export type ReportRow = Report["rows"][number];

export const REPORT: Behaviour<Report> = {
  paging: { list: () => "rows", needsAll: (answer) => shapeOf(answer) !== "bars" },
  gist: ({ period, totals, comparison }) => ({ period, totals, comparison }),
};

export function shapeOf({ args, reply }: Answer<Report>): "line" | "bars" | "grid" {
  // The top few pairs would leave a grid of holes.
  if (reply.thenBy) return args.sort_by && reply.sortBy !== "date" && isPartial(reply) ? "bars" : "grid";
  const isTimeline = dimension(reply.groupBy ?? "").isPeriod && reply.sortBy === "date";
  return isTimeline && reply.rows.every((row) => row.key) ? "line" : "bars";
}

export function figureIn(figures: object | null | undefined, field: string): Figure {
  return figures ? Reflect.get(figures, field) : undefined;
}

/** The measures that the reply has, by their fields. */
export function fieldsOf({ totals, rows }: Report): string[] {
  const fields = new Set([totals, ...rows].flatMap(Object.keys));
  return [...fields].filter((field) => field in setup.measures);
}

export function groupName(
  grouping: string,
  key: string | null | undefined,
  label = "",
  isShort = false,
): string {
  return key && dimension(grouping).isPeriod ? periodName(grouping, key, isShort) : named(label);
}

export function rowName({ groupBy, thenBy }: Report, row: ReportRow): string {
  const first = groupName(groupBy ?? "", row.key, row.label);
  const name = thenBy ? `${first} · ${groupName(thenBy, row.thenKey, row.thenLabel)}` : first;
  const remark = row.partial ? "part" : row.kind && words(row.kind).toLowerCase();
  return remark ? `${name} (${remark})` : name;
}

export function covered(period: Report["period"]): string {
  return span(period) + { full: "", partial: " (data for part)", none: " (no data)" }[period.coverage];
}

/** To follow a change. Where refunds have no dates, recent sales are compared before their returns. */
export function measuredOn(on: string | null | undefined): string {
  return on === "sales_before_returns" ? " before returns" : "";
}
