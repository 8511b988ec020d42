// The plan's lists beside the buy list. The one that was asked for is open.

import { day, month } from "../../dates";
import { money, named, number } from "../../format";
import { List } from "../../parts/List";
import { PartOfRows } from "../../parts/Page";
import type { Session } from "../../session";
import { setup } from "../../setup";
import { listOf, type PlanReply } from "./rows";

export function OtherLists({ session }: { session: Session<PlanReply> }) {
  const { lines, transfers, cash, overstock, currency } = session.reply;
  const asked = listOf(session);
  const product = { title: "Product", cell: (row: { productName: string }) => named(row.productName) };
  const months = cash.flatMap(({ suppliers, ...all }) => [
    { ...all, name: month(all.month) },
    ...(suppliers ?? []).map((each) => ({
      ...each,
      name: `${month(all.month)} · ${named(each.supplier ?? "No supplier")}`,
    })),
  ]);
  return (
    <div class="lists" key={asked}>
      {setup.saved && lines.length > 0 && (
        <List
          title="Every line"
          rows={lines}
          columns={[
            product,
            { title: "SKU", cell: (line) => line.sku, isText: true },
            { title: "Supplier", cell: (line) => line.supplier, isText: true },
            { title: "Stock", cell: (line) => number(line.stock) },
            { title: "On order", cell: (line) => number(line.onOrder) },
            { title: "Runs out", cell: (line) => line.runsOutOn && day(line.runsOutOn) },
            { title: "Quantity", cell: (line) => number(line.quantity) },
            { title: "Unit cost", cell: (line) => money(line.unitCost, currency) },
            { title: "Cost", cell: (line) => money(line.cost, currency) },
          ]}
        />
      )}
      {(transfers || asked === "transfers") && (
        <List
          title="Transfers to make before buying"
          isOpen={asked === "transfers"}
          rows={transfers ?? []}
          columns={[
            product,
            { title: "Quantity", cell: (move) => number(move.quantity) },
            { title: "From", cell: (move) => move.fromLocation, isText: true },
            { title: "To", cell: (move) => move.toLocation, isText: true },
          ]}
        />
      )}
      {(asked === "lines" || asked === "cash") && (
        <List
          title="Purchases by month, as planned"
          isOpen={asked === "cash"}
          rows={months}
          columns={[
            { title: "Month", cell: (row) => row.name },
            { title: "Units", cell: (row) => number(row.units) },
            { title: "Known cost", cell: (row) => money(row.cost, currency) },
          ]}
        />
      )}
      {asked === "overstock" && (
        <List
          title="Overstock"
          isOpen
          rows={overstock ?? []}
          columns={[
            product,
            { title: "Stock", cell: (row) => number(row.stock) },
            { title: "Too many", cell: (row) => number(row.excessUnits) },
            { title: "Their cost", cell: (row) => money(row.tiedUp, currency) },
            { title: "At retail", cell: (row) => money(row.valueAtRetail, currency) },
            {
              title: "Weeks to clear",
              cell: (row) => (row.weeksToClear == null ? "not in sight" : number(row.weeksToClear)),
            },
          ]}
        />
      )}
      {asked !== "lines" && <PartOfRows session={session} />}
    </div>
  );
}
