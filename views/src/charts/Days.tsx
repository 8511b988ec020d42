// The latest days, each beside what was expected of it and its usual range.

import { areaY, lineY, rect } from "@observablehq/plot";
import { dateOf, day, later } from "../dates";
import { brief, figure, number } from "../format";
import { Figure } from "../parts/Figure";
import type { Replies } from "../replies";
import { Chart, extent } from "./Chart";
import { overTime } from "./time";

type Briefing = Replies["get_briefing"];
type Day = Briefing["days"][number];

const FILLS = { above: "var(--rise)", below: "var(--fall)", as_expected: "var(--earlier)" };
const VERDICTS = { above: "Unusually high", below: "Unusually low", as_expected: "Usual" };
const edges = {
  x1: (each: Day) => dateOf(each.firstDay),
  x2: (each: Day) => dateOf(later(each.firstDay, 1)),
};

export function Days({ briefing: { days, judgedOn, currency } }: { briefing: Briefing }) {
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return null;
  const type = judgedOn === "sales" ? "money" : "count";
  const title = judgedOn === "sales" ? "Sales a day, before returns" : "Orders a day";
  const text = (value: number | null) => figure(value, type, currency);
  const facts: [string, (each: Day) => string][] = [
    ["Sales", (each) => figure(each.sales, "money", currency)],
    ["Orders", (each) => number(each.orders)],
    ["Expected", (each) => text(each.expected)],
    ["Usual range", (each) => (each.verdict ? `${text(each.low)} to ${text(each.high)}` : text(null))],
    ["Verdict", (each) => (each.verdict ? VERDICTS[each.verdict] : text(null))],
  ];
  const [, most] = extent(days.flatMap((each) => [each[judgedOn], each.high]));
  // The last step needs a point at its end too.
  const steps = [...days, { ...last, firstDay: later(last.firstDay, 1) }];
  const stepped = { x: edges.x1, curve: "step-after" } as const;
  const marks = [
    areaY(steps, { ...stepped, y1: "low", y2: "high", fill: "var(--accent)", fillOpacity: 0.14 }),
    rect(days, {
      ...edges,
      y1: 0,
      y2: judgedOn,
      fill: (each: Day) => FILLS[each.verdict ?? "as_expected"],
      insetLeft: 2,
      insetRight: 2,
      ry2: 2,
    }),
    lineY(steps, { ...stepped, y: "expected", stroke: "var(--accent)", strokeWidth: 2 }),
  ];
  const moments = days.map((each) => ({
    title: day(each.firstDay),
    facts: facts.map(([name, of]) => [name, of(each)] as [string, string]),
    at: new Date((+edges.x1(each) + +edges.x2(each)) / 2),
    tick: day(each.firstDay).slice(0, -5),
    value: each[judgedOn],
  }));
  return (
    <Figure
      title={title}
      legend={[
        ["sold", "Sold"],
        last.expected != null && ["now", "Expected"],
        last.verdict && ["band", "Usual range"],
      ]}
      columns={[
        { title: "Day", cell: (each) => day(each.firstDay) },
        ...facts.map(([title, cell]) => ({ title, cell })),
      ]}
      rows={days}
    >
      <Chart
        label={title}
        draw={(width) =>
          overTime({
            width,
            moments,
            days: [edges.x1(first), edges.x2(last)],
            values: [0, most],
            brief: (value) => brief(value, type, currency),
            isWhole: most >= 3,
            marks,
          })
        }
      />
    </Figure>
  );
}
