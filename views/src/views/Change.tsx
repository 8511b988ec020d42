// Why sales or profit changed: the parts as a waterfall, and who and what is behind them.

import { type Step, Waterfall } from "../charts/Waterfall";
import { money, number, words } from "../format";
import { Filters } from "../parts/Filters";
import { Page, type ViewProps } from "../parts/Page";
import { Period } from "../parts/Period";
import { type Choice, Select } from "../parts/Select";
import { Empty } from "../parts/States";
import { Tiles } from "../parts/Tiles";
import type { Replies } from "../replies";
import { type Session, useSession } from "../session";
import { measure, setup } from "../setup";
import { Drivers } from "./Drivers";
import { COMPARISONS } from "./report/Controls";
import { covered, measuredOn } from "./report/report";

type SalesChange = Replies["explain_sales_change"];
type Side = SalesChange["current"];

const MEASURES = ["net_sales", "gross_profit", "contribution", "net_profit"];
const TITLES: Record<string, string> = {
  orders: "Number of orders",
  basketSize: "Basket size",
  price: "Price and mix",
};

export function Change({ first, host }: ViewProps<SalesChange>) {
  const session = useSession(first, host, {
    gist: ({ products, countries, customers, notes, ...rest }) => rest,
  });
  const { reply } = session;
  const { current, previous, currency } = reply;
  const title = `Change in ${words(reply.measure).toLowerCase()}${measuredOn(reply.measuredOn)}`;
  const amount = (side: Side) => money(reply.measure === "net_sales" ? side.netSales : side.profit, currency);
  const about = [covered(current.period), `against ${covered(previous.period)}`];
  return (
    <Page session={session} title={setup.title} about={about} controls={<Controls session={session} />}>
      <Filters session={session} />
      {[current, previous].some((side) => side.period.coverage === "none") ? (
        <Empty title="One of the periods has no data" />
      ) : (
        <>
          <Tiles
            tiles={[
              { title: `Earlier ${words(reply.measure).toLowerCase()}`, value: amount(previous) },
              { title: words(reply.measure), value: amount(current) },
              {
                title: `Change${measuredOn(reply.measuredOn)}`,
                value: money(reply.change, currency, "exceptZero"),
                changePercent: reply.changePercent,
              },
            ]}
          />
          <Waterfall
            legend={[
              ["rise", "Raised it"],
              ["fall", "Lowered it"],
            ]}
            title={title}
            steps={stepsOf(reply)}
            currency={currency}
          />
          <Drivers session={session} />
        </>
      )}
    </Page>
  );
}

/** From zero and not from the earlier total: a change before returns is not the difference of the two. */
function stepsOf({
  parts,
  priceParts,
  change,
  current,
  previous,
  currency,
  measuredOn: on,
}: SalesChange): Step[] {
  const moved = (name: string, text: (side: Side) => string): [string, string] => [
    name,
    `${text(previous)} → ${text(current)}`,
  ];
  const facts: Record<string, Step["facts"]> = {
    orders: [moved("Orders", (side) => number(side.orders))],
    basketSize: [moved("Units an order", (side) => number(side.basketSize))],
    price: [
      moved("Average", (side) => money(side.averagePrice, currency)),
      ["Same products", money(priceParts.sameProducts, currency, "exceptZero")],
      ["Product mix", money(priceParts.productMix, currency, "exceptZero")],
    ],
    discounts: [moved("Given", (side) => money(side.discounts, currency))],
    returns: [moved("Returned", (side) => money(side.returns, currency))],
  };
  const steps = Object.entries(parts)
    .filter(([part]) => part !== "returns" || on === "net_sales")
    .map(([part, amount]) => ({
      title: TITLES[part] ?? measure(part).title,
      amount,
      facts: facts[part] ?? [],
    }));
  return [...steps, { title: `Change${measuredOn(on)}`, amount: change, isTotal: true }];
}

function Controls({ session: { args, reply, ask } }: { session: Session<SalesChange> }) {
  const own: Choice[] = args.compare_from ? [["", "The days asked for"]] : [];
  return (
    <>
      <Period args={args} dates={reply.current.period} needsStart ask={ask} />
      <Select
        label="Compare with"
        value={own.length ? "" : /year/i.test(`${args.compare}`) ? "previous_year" : "previous_period"}
        choices={[...own, ...COMPARISONS]}
        onChange={(compare) => ask({ compare, compare_from: undefined, compare_to: undefined })}
      />
      <Select
        label="Measure"
        value={reply.measure}
        choices={MEASURES.map((name) => [name, words(name)])}
        onChange={(measure) => ask({ measure })}
      />
    </>
  );
}
