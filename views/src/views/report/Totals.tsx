// Every total of a report, of which the tiles have only a few.

import { change, figure } from "../../format";
import { Folded } from "../../parts/Figure";
import { type Column, Table } from "../../parts/Table";
import { measure } from "../../setup";
import { figureIn, measuredOn, type Report } from "./report";
import { earlier } from "./summary";

export function Totals({ reply }: { reply: Report }) {
  const { totals, comparison, currency } = reply;
  const columns: Column<string>[] = [
    { title: "Measure", cell: (field) => measure(field).title },
    { title: "Total", cell: (field) => figure(figureIn(totals, field), measure(field).type, currency) },
  ];
  if (comparison) {
    const changeIn = (field: string) => {
      const percent = figureIn(comparison.changePercent, field);
      return percent != null && change(percent);
    };
    columns.push(
      { title: "Earlier", cell: (field) => earlier(reply, field) ?? "no data" },
      { title: `Change${measuredOn(comparison.measuredOn)}`, cell: changeIn },
    );
  }
  return (
    <Folded title="All totals">
      <Table title="All totals" columns={columns} rows={Object.keys(totals)} />
    </Folded>
  );
}
