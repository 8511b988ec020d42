// The customer report: its cohorts as a grid, and its other parts as tables.

import { HeatMap } from "../charts/HeatMap";
import { month } from "../dates";
import { counted, money, number, percent } from "../format";
import { Figure } from "../parts/Figure";
import { Page, Part, type ViewProps } from "../parts/Page";
import { Period } from "../parts/Period";
import { Empty } from "../parts/States";
import type { Column } from "../parts/Table";
import { Tiles } from "../parts/Tiles";
import type { Replies } from "../replies";
import { useSession } from "../session";
import { setup } from "../setup";
import { CustomerLists } from "./CustomerLists";
import { covered } from "./report/report";

type CustomerReport = Replies["customer_report"];
type Cohorts = NonNullable<CustomerReport["cohorts"]>;
type Cohort = Cohorts["rows"][number];

export function Customers({ first, host }: ViewProps<CustomerReport>) {
  const session = useSession(first, host, { gist: ({ period, overview }) => ({ period, overview }) });
  const { args, reply, ask } = session;
  const { overview, cohorts, currency } = reply;
  const controls = <Period args={args} dates={reply.period} ask={({ compare, ...period }) => ask(period)} />;
  return (
    <Page session={session} title={setup.title} about={[covered(reply.period)]} controls={controls}>
      {reply.period.coverage === "none" && !reply.lapsed?.rows.length ? (
        <Empty title="No data for this period" />
      ) : (
        <>
          {overview && reply.period.coverage !== "none" && (
            <Tiles
              tiles={[
                { title: "Customers", value: number(overview.customers) },
                {
                  title: "Ordered again",
                  value: percent(overview.repeatRatePercent),
                  remark: counted(overview.repeatCustomers, "customer"),
                },
                ...Object.entries({ New: overview.new, Returning: overview.returning }).map(
                  ([title, segment]) => ({
                    title,
                    value: number(segment.customers),
                    remark: `${money(segment.netSales, currency)} net sales`,
                  }),
                ),
              ]}
            />
          )}
          {cohorts && <CohortGrid cohorts={cohorts} currency={currency} />}
          <CustomerLists reply={reply} />
        </>
      )}
    </Page>
  );
}

function CohortGrid({
  cohorts: { rows, count, totalMatches },
  currency,
}: {
  cohorts: Cohorts;
  currency: string;
}) {
  if (!rows.length) return <Empty title="No customer placed a first order in this period" />;
  const months = Array.from(
    { length: Math.max(1, ...rows.map((row) => row.activeInLaterMonths.length)) },
    (_, n) => n + 1,
  );
  const title = "Customers who came back, by months since their first order";

  function cell(line: number, column: number) {
    const cohort = rows[line] as Cohort;
    const active = cohort.activeInLaterMonths[column];
    const facts: [string, string][] = [
      [
        `Ordered ${counted(column + 1, "month")} later`,
        active === undefined ? "not yet known" : number(active),
      ],
      ["Customers", number(cohort.customers)],
      ["Ever ordered again", percent(cohort.repeatRatePercent)],
    ];
    const shade = active && active / cohort.customers;
    return {
      title: `First order in ${month(cohort.month)}`,
      facts,
      shade,
      text: active === undefined ? "" : number(active),
    };
  }

  const columns: Column<Cohort>[] = [
    { title: "First order", cell: (row) => month(row.month) },
    { title: "Customers", cell: (row) => number(row.customers) },
    { title: "Ordered again", cell: (row) => percent(row.repeatRatePercent) },
    { title: "Net sales", cell: (row) => money(row.netSales, currency) },
    ...months.map((later) => ({
      title: `Month ${later}`,
      cell: (row: Cohort) => row.activeInLaterMonths[later - 1]?.toLocaleString("en-US"),
    })),
  ];
  return (
    <Figure
      title={title}
      legend={[
        ["scale", "A smaller to a larger share of the month's new customers, whose number is in brackets"],
      ]}
      columns={columns}
      rows={rows}
    >
      <HeatMap
        label={title}
        across={months.map(String)}
        isSequence
        down={rows.map((row) => `${month(row.month)} (${number(row.customers)})`)}
        cell={cell}
      />
      <Part shown={count} of={totalMatches} noun="cohorts, the latest" />
    </Figure>
  );
}
