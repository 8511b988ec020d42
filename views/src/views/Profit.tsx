import { type Step, Waterfall } from "../charts/Waterfall";
import { money, UNKNOWN } from "../format";
import { Filters } from "../parts/Filters";
import { Page, type ViewProps } from "../parts/Page";
import { Empty } from "../parts/States";
import { Tiles } from "../parts/Tiles";
import type { Replies } from "../replies";
import { useSession } from "../session";
import { measure, setup } from "../setup";
import { Breakdown } from "./report/Breakdown";
import { Controls } from "./report/Controls";
import { about, figureIn, REPORT, type Report } from "./report/report";
import { type Lines, stepsOf, tilesOf } from "./report/summary";
import { Totals } from "./report/Totals";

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
const BEFORE_GAPS = "before missing costs";

export function Profit({ first, host }: ViewProps<Report>) {
  const session = useSession(first, host, REPORT);
  const reply = session.reply as ProfitReport;
  const steps = stepsOf(reply, LINES, (field) => whatIsKnown(reply, field));
  const tiles = tilesOf(reply, ["netSales", "grossProfit", ...AFTER_COSTS]).map((tile) => {
    const isTooHigh =
      !reply.complete &&
      tile.value !== UNKNOWN &&
      AFTER_COSTS.some((each) => measure(each).title === tile.title);
    return isTooHigh ? { ...tile, remark: [tile.remark, BEFORE_GAPS].filter(Boolean).join(", ") } : tile;
  });
  return (
    <Page
      session={session}
      title={setup.title}
      about={about(reply)}
      controls={<Controls session={session} />}
    >
      <Filters session={session} />
      {reply.period.coverage === "none" ? (
        <Empty title="No sales data for this period" />
      ) : (
        <>
          <Tiles tiles={tiles} />
          {steps && (
            <Waterfall title="From net sales to net profit" steps={steps} currency={reply.currency} />
          )}
          <Breakdown
            session={session}
            usual={["netProfit", "contribution", "netSales"]}
            changing="netProfit"
          />
          <Totals reply={reply} />
        </>
      )}
    </Page>
  );
}

/** A cost that is estimated or partly missing says so on its own line. */
function whatIsKnown(
  { costCoverage, totals, currency, complete }: ProfitReport,
  field: string,
): Partial<Step> {
  const isKnown = figureIn(totals, field) != null;
  if (AFTER_COSTS.includes(field)) return isKnown && !complete ? { remark: BEFORE_GAPS } : {};
  if (!(field in costCoverage)) return {};
  const { actual, estimated, missingSales } = costCoverage[field as keyof typeof costCoverage];
  const parts = {
    Actual: estimated && actual,
    Estimated: estimated,
    "Sales without this cost": missingSales,
  };
  const estimate = estimated ? (actual ? "part estimated" : "estimated") : undefined;
  return {
    remark: isKnown && missingSales ? "part missing" : estimate,
    facts: Object.entries(parts).flatMap(([name, amount]) =>
      amount ? [[name, money(amount, currency)]] : [],
    ),
  };
}
