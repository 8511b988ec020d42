// Steps up and down from zero, with the totals that they lead to.

import { rect, ruleX } from "@observablehq/plot";
import { type Figure as Amount, money } from "../format";
import { Figure, type Key } from "../parts/Figure";
import type { Column } from "../parts/Table";
import { Chart, extent } from "./Chart";
import { inRows, type Lane, type Row } from "./rows";

export interface Step {
  title: string;
  /** A step's is signed by what it does to the total. */
  amount: Amount;
  /** It starts at zero, and the next step starts at its end. */
  isTotal?: boolean;
  facts?: Row["facts"];
  /** A few words that stand beside the amount. */
  remark?: string | undefined;
}

interface Placed extends Step {
  from: number;
  to: number;
}

interface Props {
  title: string;
  steps: Step[];
  currency: string;
  legend?: Key[];
}

export function Waterfall({ title, steps, currency, legend }: Props) {
  const bars = placed(steps);
  const domain = extent(bars.flatMap((bar) => [bar.from, bar.to]));
  // Where it does not start from a total, its own total is a change too.
  const isSigned = (step: Step) => !(step.isTotal && steps[0]?.isTotal);
  const text = (step: Step) => money(step.amount, currency, isSigned(step) ? "exceptZero" : "auto");
  const rows = steps.map(
    (step): Row => ({
      title: step.remark ? `${step.title} (${step.remark})` : step.title,
      text: text(step),
      isStrong: step.isTotal ?? false,
      facts: [["Amount", text(step)], ...(step.facts ?? [])],
    }),
  );
  const marks = (lane: Lane) => {
    const inLane = {
      y1: (_: Placed, row: number) => lane(row).top,
      y2: (_: Placed, row: number) => lane(row).bottom,
    };
    const where = (value: (bar: Placed) => number, isKnown: boolean) => (bar: Placed) =>
      (bar.amount != null) === isKnown ? value(bar) : null;
    return [
      domain[0] < 0 ? ruleX([0], { stroke: "var(--line)" }) : null,
      ruleX(bars.slice(0, -1), {
        x: (bar: Placed, row) => (bar.amount == null || bars[row + 1]?.amount == null ? null : bar.to),
        y1: (_, row) => lane(row).top,
        y2: (_, row) => lane(row + 1).bottom,
        stroke: "var(--earlier)",
      }),
      rect(bars, { x1: where((bar) => bar.from, true), x2: "to", ...inLane, fill: colour, r: 2 }),
      rect(bars, {
        x1: where(() => domain[0], false),
        x2: () => domain[1],
        ...inLane,
        stroke: "var(--line)",
        strokeDasharray: "3 3",
        r: 3,
      }),
    ];
  };
  const columns: Column<Row>[] = [
    { title: "Line", cell: (row) => row.title },
    { title: "Amount", cell: (row) => row.text },
  ];
  if (steps.some((step) => step.facts?.length)) {
    const details = (row: Row) => row.facts.slice(1).map((fact) => fact.join(": "));
    columns.push({ title: "Details", cell: (row) => details(row).join(" · "), isText: true });
  }
  return (
    <Figure title={title} legend={legend} columns={columns} rows={rows}>
      <Chart label={title} draw={(width) => inRows(rows, width, domain, marks)} />
    </Figure>
  );
}

/** The running level only places the bars. It is never shown, so the chart has no axis. */
function placed(steps: Step[]): Placed[] {
  let level = 0;
  return steps.map((step) => {
    const from = step.isTotal ? 0 : level;
    if (step.amount != null) level = from + step.amount;
    return { ...step, from, to: level };
  });
}

function colour({ amount, isTotal }: Step): string {
  return isTotal ? "var(--accent)" : (amount ?? 0) < 0 ? "var(--fall)" : "var(--rise)";
}
