// The question that looks closer at one row.

import { daysOf } from "../../dates";
import type { Args } from "../../host";
import { type Condition, rememberName } from "../../parts/Filters";
import { dimension, setup } from "../../setup";
import { groupName, type Report, type ReportRow } from "./report";

const CLOSER: Record<string, string> = {
  year: "month",
  quarter: "week",
  month: "day",
  week: "day",
  category: "product_family",
  vendor: "product_family",
  supplier: "product_family",
  tag: "product_family",
  product_family: "product",
  country: "region",
  region: "city",
};
const DAYS_AS_A_LINE = 100;

/** Undefined for a row that no condition selects. */
export function drill(reply: Report, row: ReportRow): Args | undefined {
  const groups = [
    { field: reply.groupBy ?? "", key: row.key, label: row.label },
    ...(reply.thenBy ? [{ field: reply.thenBy, key: row.thenKey, label: row.thenLabel }] : []),
  ];
  if ("unallocated" in row || groups.some(({ field, key }) => !key && dimension(field).isPeriod)) return;

  // A condition on a measure chose the rows that are being left.
  const where: Condition[] = (reply.where ?? []).filter(({ field }) => field in setup.dimensions);
  let { from, to } = reply.period;
  let dates: Args = {};
  for (const { field, key, label } of groups) {
    if (key && dimension(field).isPeriod) {
      const days = daysOf(field, key);
      from = from && from > days.from ? from : days.from;
      to = to && to < days.to ? to : days.to;
      dates = { period: undefined, from, to };
    } else if (
      !where.some((each) => each.field === field && each.op === "in" && `${each.values}` === (key ?? ""))
    ) {
      rememberName(field, key ?? "", groupName(field, key, label));
      where.push({ field, op: "in", values: [key ?? ""] });
    }
  }

  const isShort = from && to && Date.parse(to) - Date.parse(from) <= DAYS_AS_A_LINE * 864e5;
  const last = groups.at(-1)?.field ?? "";
  const usual = last === "product" ? (isShort ? "day" : "month") : "product";
  return { ...dates, ...regrouped(reply, CLOSER[last] ?? usual), then_by: undefined, where };
}

/** Without the sorting, limit and conditions that were about the old rows. */
export function regrouped(reply: Report, grouping: string | undefined): Args {
  const where = reply.where?.filter(({ field }) => field in setup.dimensions);
  const then_by = grouping && reply.thenBy !== grouping ? (reply.thenBy ?? undefined) : undefined;
  return { group_by: grouping, then_by, where, sort_by: undefined, order: undefined, limit: undefined };
}
