// The sales report: its rows as a chart or, without a grouping, its totals as a waterfall.

import { Waterfall } from "../charts/Waterfall";
import type { ViewProps } from "../parts/Page";
import { Tiles } from "../parts/Tiles";
import { useSession } from "../session";
import { Breakdown } from "./report/Breakdown";
import { ReportPage } from "./report/ReportPage";
import { REPORT, type Report } from "./report/report";
import { type Lines, stepsOf, tilesOf } from "./report/summary";

const LINES: Lines = [
  ["grossSales", "="],
  ["discounts", "-"],
  ["returns", "-"],
  ["netSales", "="],
  ["shipping", "+"],
  ["tax", "+"],
  ["adjustments", "+"],
  ["totalSales", "="],
];

export function Sales({ first, host }: ViewProps<Report>) {
  const session = useSession(first, host, REPORT);
  const { reply } = session;
  const steps = reply.groupBy || reply.totals.netSales === null ? undefined : stepsOf(reply, LINES);
  return (
    <ReportPage session={session}>
      <Tiles tiles={tilesOf(reply, ["netSales", "orders", "units", "averageOrderValue"])} />
      {steps && <Waterfall title="From gross to total sales" steps={steps} currency={reply.currency} />}
      <Breakdown session={session} usual={["netSales", "units"]} changing="netSales" />
    </ReportPage>
  );
}
