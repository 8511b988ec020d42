// Units week by week: what sold, the days sold out, the forecast in its band, and the day that stock runs out.

import { areaY, lineY, rect, ruleX, text } from "@observablehq/plot";
import { dateOf, day, later, span } from "../dates";
import { brief, number } from "../format";
import { Figure } from "../parts/Figure";
import type { Replies } from "../replies";
import { Chart, extent } from "./Chart";
import { overTime } from "./time";

export type Detail = NonNullable<Replies["forecast_demand"]["forecasts"][number]["detail"]>;
type Week = Partial<Detail["history"][number] & Detail["weeks"][number]> & { start: string };

const BAND = "Likely range";
const FACTS: [string, (week: Week) => string | false][] = [
  ["Sold", (week) => week.units != null && number(week.units)],
  ["Of them one-off", (week) => !!week.bulkUnits && number(week.bulkUnits)],
  ["Of them by promotion", (week) => !!week.promotionUnits && number(week.promotionUnits)],
  ["Days sold out", (week) => !!week.daysOutOfStock && number(week.daysOutOfStock)],
  ["Days likely sold out", (week) => !!week.daysOutOfStockInferred && number(week.daysOutOfStockInferred)],
  ["Expected", (week) => week.expectedUnits != null && number(week.expectedUnits)],
  [BAND, (week) => week.lowUnits != null && `${number(week.lowUnits)} to ${number(week.highUnits)}`],
];

const lengthOf = (week: Week) => week.days ?? 7;
const nameOf = (week: Week) => span({ from: week.start, to: later(week.start, lengthOf(week)) });
const edges = {
  x1: (week: Week) => dateOf(week.start),
  x2: (week: Week) => dateOf(later(week.start, lengthOf(week))),
};
const middle = (week: Week) => new Date((+edges.x1(week) + +edges.x2(week)) / 2);

export function Demand({ title, detail }: { title: string; detail: Detail }) {
  const weeks: Week[] = [...detail.history, ...detail.weeks];
  const [first, last] = [weeks[0], weeks.at(-1)];
  if (!first || !last) return null;
  const days: [Date, Date] = [edges.x1(first), edges.x2(last)];
  const soldOut = detail.history.filter((week) => week.daysOutOfStock || week.daysOutOfStockInferred);
  const runsOut = [detail.runsOutOn].filter((on) => on != null).filter((on) => dateOf(on) <= days[1]);
  const [, most] = extent(weeks.map((week) => week.units ?? week.highUnits));
  const moments = weeks.map((week) => ({
    title: nameOf(week),
    facts: FACTS.flatMap(([name, of]) => (of(week) ? [[name, of(week)] as [string, string]] : [])),
    at: middle(week),
    tick: day(week.start),
    value: week.expectedUnits,
  }));
  // The last step needs a point at its end too.
  const steps = [...detail.weeks, { ...last, start: later(last.start, lengthOf(last)) }];
  const marks = [
    rect(soldOut, {
      ...edges,
      fill: "var(--fall)",
      fillOpacity: (week: Week) =>
        0.06 + 0.02 * ((week.daysOutOfStock ?? 0) + (week.daysOutOfStockInferred ?? 0)),
    }),
    rect(detail.history, {
      ...edges,
      y1: 0,
      y2: "units",
      fill: "var(--earlier)",
      insetLeft: 1,
      insetRight: 1,
      ry2: 2,
    }),
    areaY(steps, {
      x: edges.x1,
      y1: "lowUnits",
      y2: "highUnits",
      curve: "step-after",
      fill: "var(--accent)",
      fillOpacity: 0.22,
    }),
    lineY(steps, {
      x: edges.x1,
      y: "expectedUnits",
      curve: "step-after",
      stroke: "var(--accent)",
      strokeWidth: 2.25,
    }),
    ruleX(runsOut, { x: dateOf, stroke: "var(--fall)", strokeWidth: 1.5, strokeDasharray: "4 3" }),
    text(runsOut, {
      x: dateOf,
      text: (on: string) => `Runs out ${day(on)}`,
      frameAnchor: "top",
      textAnchor: runsOut.some((on) => +dateOf(on) - +days[0] < +days[1] - +dateOf(on)) ? "start" : "end",
      dy: -13,
      fill: "var(--fall)",
      fontWeight: 600,
    }),
  ];
  const facts = FACTS.filter(([, of]) => weeks.some(of));
  return (
    <Figure
      title={title}
      legend={[
        detail.history.length > 0 && ["sold", "Sold"],
        soldOut.length > 0 && ["out", "Had days sold out"],
        ["now", "Expected"],
        ["band", `${BAND}: 9 weeks in 10`],
        lengthOf(last) < 7 && ["", `The last step has only ${lengthOf(last)} of 7 days`],
      ]}
      columns={[{ title: "Week", cell: nameOf }, ...facts.map(([title, cell]) => ({ title, cell }))]}
      rows={weeks}
    >
      <Chart
        label={title}
        draw={(width) =>
          overTime({
            width,
            moments,
            days,
            values: [0, most],
            brief: (units) => brief(units, "count"),
            isWhole: most >= 3,
            marks,
          })
        }
      />
    </Figure>
  );
}
