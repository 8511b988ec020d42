import { Waterfall } from "../charts/Waterfall";
import { Filters } from "../parts/Filters";
import { Page, type ViewProps } from "../parts/Page";
import { Empty } from "../parts/States";
import { Tiles } from "../parts/Tiles";
import { useSession } from "../session";
import { setup } from "../setup";
import { Breakdown } from "./report/Breakdown";
import { Controls } from "./report/Controls";
import { about, REPORT, type Report } from "./report/report";
import { type Lines, stepsOf, tilesOf } from "./report/summary";
import { Totals } from "./report/Totals";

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
    <Page
      session={session}
      title={setup.title}
      about={about(reply)}
      controls={<Controls session={session} />}
    >
      <Filters session={session} />
      {reply.period.coverage === "none" ? (
        <Empty title="No data for this period" />
      ) : (
        <>
          <Tiles tiles={tilesOf(reply, ["netSales", "orders", "units", "averageOrderValue"])} />
          {steps && <Waterfall title="From gross to total sales" steps={steps} currency={reply.currency} />}
          <Breakdown session={session} usual={["netSales", "units"]} changing="netSales" />
          <Totals reply={reply} />
        </>
      )}
    </Page>
  );
}
