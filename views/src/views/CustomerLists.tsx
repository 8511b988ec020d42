// The parts of the customer report that are lists.

import { day } from "../dates";
import { counted, money, named, number } from "../format";
import { List } from "../parts/List";
import type { Column } from "../parts/Table";
import type { Replies } from "../replies";

type CustomerReport = Replies["customer_report"];
type Value = NonNullable<CustomerReport["value"]>;

const VALUE_BY: [keyof Value, string][] = [
  ["byCohort", "First month"],
  ["byFirstProduct", "First product"],
  ["byFirstDiscountCode", "First discount code"],
];

export function CustomerLists({ reply }: { reply: CustomerReport }) {
  const { overview, cohorts, value, lapsed, boughtTogether, currency } = reply;

  // Without the grid, a list is what was asked for.
  const list = <Row,>(title: string, rows: Row[], columns: Column<Row>[], total?: number) => (
    <List key={title} title={title} rows={rows} columns={columns} total={total} isOpen={!cohorts} />
  );

  return (
    <div class="lists">
      {overview &&
        reply.period.coverage !== "none" &&
        list(
          "New and returning",
          Object.entries({ New: overview.new, Returning: overview.returning, Guests: overview.guests }),
          [
            { title: "Kind", cell: ([name]) => name },
            { title: "Customers", cell: ([, segment]) => number(segment.customers) },
            { title: "Orders", cell: ([, segment]) => number(segment.orders) },
            { title: "Net sales", cell: ([, segment]) => money(segment.netSales, currency) },
          ],
        )}
      {value &&
        VALUE_BY.map(([by, title]) =>
          list(`Contribution per customer before ads, by ${title.toLowerCase()}`, value[by], [
            { title, cell: (row) => named(row.label) },
            { title: "Customers", cell: (row) => number(row.customers) },
            ...([1, 3, 6, 12] as const).map((months) => ({
              title: `After ${counted(months, "month")}`,
              cell: (row: Value[typeof by][number]) => money(row[`month${months}`], currency),
            })),
            { title: "Ads for each", cell: (row) => money(row.acquisitionCost, currency) },
            { title: "Months to pay back", cell: (row) => number(row.paybackMonths) },
          ]),
        )}
      {lapsed &&
        list(
          `Best customers with no order in ${counted(lapsed.days, "day")}`,
          lapsed.rows,
          [
            { title: "Customer", cell: (row) => named(row.name) },
            { title: "Orders", cell: (row) => number(row.orders) },
            { title: "Spent", cell: (row) => money(row.spend, currency) },
            { title: "Last order", cell: (row) => day(row.lastOrderDate) },
          ],
          lapsed.totalMatches,
        )}
      {boughtTogether &&
        list("Most often bought together", boughtTogether, [
          { title: "Product", cell: (pair) => named(pair.products[0]?.productName ?? "") },
          { title: "With", cell: (pair) => named(pair.products[1]?.productName ?? ""), isText: true },
          { title: "Orders", cell: (pair) => number(pair.orders) },
        ])}
    </div>
  );
}
