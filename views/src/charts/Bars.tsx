// A ranking, with a thin bar under each for what it is compared with.

import { rect, ruleX } from "@observablehq/plot";
import type { Figure } from "../format";
import { Part } from "../parts/Page";
import { Chart, extent } from "./Chart";
import { inRows, type Lane, type Row } from "./rows";

export interface Bar extends Row {
  value: Figure;
  /** Of the thin bar. */
  beneath?: Figure;
}

interface Props {
  label: string;
  bars: Bar[];
  /** The colour of those above zero. */
  rising?: string;
}

const MOST_BARS = 100;

export function Bars({ label, bars: all, rising = "var(--accent)" }: Props) {
  const bars = all.slice(0, MOST_BARS);
  const domain = extent(bars.flatMap((bar) => [bar.value, bar.beneath]));
  const under = bars.some((bar) => bar.beneath != null) ? 5 : 0;
  const marks = (lane: Lane) => [
    rect(bars, {
      x1: 0,
      x2: (bar: Bar) => bar.value,
      y1: (_, row) => lane(row).top,
      y2: (_, row) => lane(row).bottom - under,
      fill: (bar: Bar) => ((bar.value ?? 0) < 0 ? "var(--fall)" : rising),
      r: 3,
    }),
    rect(bars, {
      x1: 0,
      x2: (bar: Bar) => bar.beneath,
      y1: (_, row) => lane(row).bottom - 3,
      y2: (_, row) => lane(row).bottom + 1,
      fill: "var(--earlier)",
      r: 2,
    }),
    domain[0] < 0 ? ruleX([0], { stroke: "var(--line)" }) : null,
  ];
  return (
    <>
      <Chart label={label} draw={(width) => inRows(bars, width, domain, marks)} />
      <Part shown={bars.length} of={all.length} noun="bars. The table has the rest" />
    </>
  );
}
