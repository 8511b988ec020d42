// The buy list as the view draws it: suppliers, each with a row for a style or a lone product.

import type { Answer } from "../../host";
import { isPartial } from "../../paging";
import type { Replies } from "../../replies";
import type { Behaviour } from "../../session";

export type PlanReply = Replies["plan_purchases"];
type Style = NonNullable<PlanReply["styles"]>[number];
export type Size = Style["sizes"][number];

export type Row = Pick<Style, "style" | "supplier" | "sizes" | "reason" | "cost">;

export interface Supplier {
  name: string | null;
  /** Undefined for one beyond those that fit in the reply. */
  totals: PlanReply["suppliers"][number] | undefined;
  rows: Row[];
}

export const PLAN: Behaviour<PlanReply> = {
  paging: {
    list: (answer) => (listOf(answer) === "lines" && !answer.reply.lines.length ? "styles" : listOf(answer)),
    needsAll: (answer) => listOf(answer) === "lines",
    instead: ({ reply }) => {
      const lacksGrid = reply.lines.some((line) => line.style && !gridOf(reply, line));
      return lacksGrid || (reply.lines.length && reply.styles && isPartial(reply))
        ? { show: "styles" }
        : undefined;
    },
  },
  gist: ({ budget, totals }) => ({ budget, totalsAsPlanned: totals }),
};

/** The one that the reply pages through. Styles are the buy list too. */
export function listOf({ args }: Answer) {
  const asked = `${args.show}`.trim().toLowerCase();
  return (["transfers", "cash", "overstock"] as const).find((list) => list === asked) ?? "lines";
}

export function suppliersOf(reply: PlanReply): Supplier[] {
  const suppliers = new Map<string | null, Supplier>();
  for (const row of reply.lines.length ? rowsOfLines(reply) : (reply.styles ?? [])) {
    const name = row.supplier ?? null;
    const totals = reply.suppliers.find((each) => (each.supplier ?? null) === name);
    const supplier = suppliers.get(name) ?? { name, totals, rows: [] };
    suppliers.set(name, supplier);
    supplier.rows.push(row);
  }
  return [...suppliers.values()];
}

function gridOf({ styles }: PlanReply, line: PlanReply["lines"][number]): Row | undefined {
  return styles?.find((each) => each.style === line.style && each.supplier === line.supplier);
}

/** A line that has a grid in the reply stands for that grid. Any other is a row of its own. */
function rowsOfLines(reply: PlanReply): Row[] {
  const rows = reply.lines.map((line): Row => {
    const { productName, productId, stock, quantity, unitCost } = line;
    const alone = {
      ...line,
      style: productName,
      sizes: [{ size: "", productId, stock, quantity, unitCost }],
    };
    return gridOf(reply, line) ?? alone;
  });
  return [...new Set(rows)];
}
