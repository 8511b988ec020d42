// The profit report: a waterfall that says which costs are estimated or missing, and any rows.

import { type Step, Waterfall } from "../charts/Waterfall";
import { money } from "../format";
import type { ViewProps } from "../parts/Page";
import { Tiles } from "../parts/Tiles";
import type { Replies } from "../replies";
import { useSession } from "../session";
import { Breakdown } from "./report/Breakdown";
import { ReportPage } from "./report/ReportPage";
import { figureIn, REPORT, type Report } from "./report/report";
import { type Lines, stepsOf, tilesOf } from "./report/summary";

type ProfitReport = Replies["profit_report"];

const LINES: Lines = [
  ["netSales", "="],
  ["costOfGoods", "-"],
  ["grossProfit", "="],
  ["shipping", "+"],
  ["shippingCost", "-"],
  ["fees", "-"],
  ["adSpend", "-"],
  ["contribution", "="],
  ["otherExpenses", "-"],
  ["netProfit", "="],
];
const AFTER_COSTS = ["contribution", "netProfit"];

export function Profit({ first, host }: ViewProps<Report>) {
  const session = useSession(first, host, REPORT);
  const reply = session.reply as ProfitReport;
  const steps = stepsOf(reply, LINES, (field) => whatIsKnown(reply, field));
  const tiles = tilesOf(reply, ["netSales", "grossProfit", ...AFTER_COSTS], (field) => gapIn(reply, field));
  return (
    <ReportPage session={session}>
      <Tiles tiles={tiles} />
      {steps && <Waterfall title="From net sales to net profit" steps={steps} currency={reply.currency} />}
      <Breakdown session={session} usual={["netProfit", "contribution", "netSales"]} changing="netProfit" />
    </ReportPage>
  );
}

/** The real profit is lower. */
function gapIn({ complete, totals }: ProfitReport, field: string): string | undefined {
  const isTooHigh = !complete && AFTER_COSTS.includes(field) && figureIn(totals, field) != null;
  return isTooHigh ? "before missing costs" : undefined;
}

/** A cost that is estimated or partly missing says so on its own line. */
function whatIsKnown(reply: ProfitReport, field: string): Partial<Step> {
  const { costCoverage, totals, currency } = reply;
  if (!(field in costCoverage)) return { remark: gapIn(reply, field) };
  const { actual, estimated, missingSales } = costCoverage[field as keyof typeof costCoverage];
  const parts = {
    Actual: estimated && actual,
    Estimated: estimated,
    "Sales without this cost": missingSales,
  };
  const estimate = estimated ? (actual ? "part estimated" : "estimated") : undefined;
  return {
    remark: figureIn(totals, field) != null && missingSales ? "part missing" : estimate,
    facts: Object.entries(parts).flatMap(([name, amount]) =>
      amount ? [[name, money(amount, currency)]] : [],
    ),
  };
}
