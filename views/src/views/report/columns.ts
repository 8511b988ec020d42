// The table behind a report's chart, with every figure that its rows have. The one that is drawn comes first.

import { change, figure, money } from "../../format";
import type { Column } from "../../parts/Table";
import { dimension, measure } from "../../setup";
import { fieldsOf, figureIn, measuredOn, type Report, type ReportRow, rowName } from "./report";

export function columnsOf(reply: Report, drawn: string, changing: string): Column<ReportRow>[] {
  const { groupBy, thenBy, currency } = reply;
  const rows: ReportRow[] = reply.rows;
  const of = (field: string, title: string, figures: (row: ReportRow) => object | null | undefined) => ({
    title,
    cell: (row: ReportRow) => figure(figureIn(figures(row), field), measure(field).type, currency),
  });
  const columns: Column<ReportRow>[] = [
    {
      title: [groupBy, thenBy].flatMap((name) => (name ? dimension(name).title : [])).join(" · "),
      cell: (row) => rowName(reply, row),
    },
    ...(rows.some((row) => row.sku)
      ? [{ title: "SKU", cell: (row: ReportRow) => row.sku, isText: true }]
      : []),
    ...[...new Set([drawn, ...fieldsOf(reply)])].map((field) =>
      of(field, measure(field).title, (row) => row),
    ),
  ];
  if (reply.comparison) {
    const earlier = new Set(rows.flatMap((row) => Object.keys(row.previous ?? {})));
    columns.push(
      ...[...earlier].map((field) =>
        of(field, `Earlier ${measure(field).title.toLowerCase()}`, (row) => row.previous),
      ),
      {
        title: `Change in ${measure(changing).title.toLowerCase()}`,
        cell: (row) => money(row.change, currency, "exceptZero") + measuredOn(row.measuredOn),
      },
      { title: "Change %", cell: (row) => row.changePercent != null && change(row.changePercent) },
    );
  }
  return columns;
}
