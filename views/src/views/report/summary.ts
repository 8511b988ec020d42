// A report's totals, as tiles and as the steps of a waterfall.

import type { Step } from "../../charts/Waterfall";
import { figure } from "../../format";
import type { Tile } from "../../parts/Tiles";
import { measure } from "../../setup";
import { fieldsOf, figureIn, measuredOn, type Report } from "./report";

const TILES = 4;
const WITHOUT_RETURNS = ["orders", "grossSales", "discounts", "averageOrderValue"];
const BETTER_HIGHER =
  /^(orders|units|customers)$|^(net|gross|total)(Sales|Profit)$|^(margin|contribution|average)/;

/** The `usual` ones, and in place of any that the reply lacks, others that it has. */
export function tilesOf(
  reply: Report,
  usual: string[],
  caveat?: (field: string) => string | undefined,
): Tile[] {
  const fields = [...new Set([...usual, ...fieldsOf(reply)])].filter((field) => field in reply.totals);
  return fields.slice(0, TILES).map((field) => {
    const changePercent = figureIn(reply.comparison?.changePercent, field);
    const on =
      changePercent == null || WITHOUT_RETURNS.includes(field)
        ? ""
        : measuredOn(reply.comparison?.measuredOn);
    const before = earlier(reply, field);
    return {
      title: measure(field).title,
      value: figure(figureIn(reply.totals, field), measure(field).type, reply.currency),
      changePercent,
      isNeutral: !BETTER_HIGHER.test(field),
      // Beside a change before returns, the earlier figure would not bear it out.
      remark: [on || (before && `was ${before}`), caveat?.(field)].filter(Boolean).join(", "),
    };
  });
}

export function earlier({ comparison, currency }: Report, field: string, sign = 1): string | undefined {
  if (!comparison || comparison.period.coverage === "none") return;
  const value = figureIn(comparison.totals, field);
  const text = figure(value && sign * value, measure(field).type, currency);
  return comparison.period.coverage === "partial" ? `${text} (part)` : text;
}

/** Each line's field, and whether it is added, taken off or a total. */
export type Lines = [field: string, role: "+" | "-" | "="][];

/** Undefined where the reply lacks a line, as the steps would then not lead to the totals. */
export function stepsOf(
  reply: Report,
  lines: Lines,
  more?: (field: string) => Partial<Step>,
): Step[] | undefined {
  if (lines.some(([field]) => !(field in reply.totals))) return;
  return lines.map(([field, role]) => {
    const amount = figureIn(reply.totals, field);
    const sign = role === "-" ? -1 : 1;
    const before = earlier(reply, field, sign);
    const extra = more?.(field);
    return {
      title: measure(field).title,
      amount: amount && sign * amount,
      isTotal: role === "=",
      ...extra,
      facts: [...(extra?.facts ?? []), ...(before ? [["Earlier", before] as [string, string]] : [])],
    };
  });
}
