// A grid whose cells are darker for more.

import { rect, text } from "@observablehq/plot";
import { useState } from "preact/hooks";
import { Part } from "../parts/Page";
import { Chart, type Drawing, extent, plotted, room } from "./Chart";
import { type Datum, pixels, type Spot } from "./Spots";

export interface Cell extends Datum {
  /** Null is unknown, and undefined is a pair that has no row. */
  shade: number | null | undefined;
  /** Drawn where every cell has room for its own. */
  text: string;
}

type Placed = Cell & Spot;

interface Grid {
  across: string[];
  /** Whether the columns are steps of time, so that naming every few is enough. */
  isSequence: boolean;
  down: string[];
  cell(row: number, column: number): Cell;
}

const PITCH = 24;
const ROWS_AT_ONCE = 40;
// Text stays readable on the darkest, in both themes.
const [PALEST, DARKEST] = [0.08, 0.66];

export function HeatMap({ label, ...grid }: Grid & { label: string }) {
  const [most, setMost] = useState(ROWS_AT_ONCE);
  return (
    <>
      <Chart label={label} draw={(width) => drawn(width, { ...grid, down: grid.down.slice(0, most) })} />
      <Part shown={most} of={grid.down.length} noun="lines of this grid">
        <button type="button" onClick={() => setMost(most + ROWS_AT_ONCE)}>
          Show more
        </button>
      </Part>
    </>
  );
}

function drawn(width: number, { across: all, isSequence, down, cell }: Grid): Drawing {
  const left = Math.min(room(down, 12) + 12, width * 0.36);
  const across = all.slice(0, Math.floor((width - left) / (isSequence ? 3 : 14)));
  const step = Math.min((width - left) / across.length, 120);
  const { height: top, names } = heads(across, isSequence, left, step);
  const cells = down.flatMap((_, row) =>
    across.map((_, column) => ({
      ...cell(row, column),
      box: { left: left + column * step, top: top + row * PITCH, width: step, height: PITCH },
    })),
  );
  const { svg } = plotted({
    width,
    height: top + down.length * PITCH,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    opacity: { type: "identity" },
    marks: marksOf(cells, step),
  });
  const sides = down.map((name, row) => (
    <bdi key={row} class="side" style={pixels({ top: top + row * PITCH, width: left - 6 })}>
      {name}
    </bdi>
  ));
  const footer = <Part shown={across.length} of={all.length} noun="columns. The table has the rest" />;
  return { svg, spots: cells, labels: [names, sides], footer, across: across.length };
}

/** Names that are wider than their columns stand upright, or in a sequence only some are given. */
function heads(across: string[], isSequence: boolean, left: number, step: number) {
  const needed = room(across, 11) + 2;
  const fits = needed <= step || step >= 90;
  const every = fits || !isSequence ? 1 : Math.ceil((needed + 8) / step);
  const height = fits || isSequence ? 22 : Math.min(needed + 6, 110);
  const kind = fits ? "head" : isSequence ? "head ticked" : "head upright";
  const names = across.map(
    (name, column) =>
      column % every === 0 &&
      (!column || column + every <= across.length) && (
        <bdi
          key={column}
          class={kind}
          style={pixels({ left: left + column * step, width: step * every, height: height - 6 })}
        >
          {name}
        </bdi>
      ),
  );
  return { height, names };
}

function marksOf(cells: Placed[], step: number) {
  const [low, high] = extent(cells.map((each) => each.shade));
  const edges = {
    x1: ({ box }: Placed) => box.left,
    x2: ({ box }: Placed) => box.left + step,
    y1: ({ box }: Placed) => box.top,
    y2: ({ box }: Placed) => box.top + PITCH,
    inset: step > 12 ? 1 : 0.5,
    r: step > 12 ? 3 : 1,
  };
  const known = cells.filter((each) => each.shade != null);
  const unknown = cells.filter((each) => each.shade === null);
  const texts = cells.map((each) => each.text);
  return [
    rect(known, {
      ...edges,
      fill: ({ shade }: Placed) => ((shade ?? 0) < 0 ? "var(--fall)" : "var(--accent)"),
      fillOpacity: ({ shade }: Placed) =>
        shade ? PALEST + ((DARKEST - PALEST) * Math.abs(shade)) / Math.max(high, -low) : PALEST / 2,
    }),
    rect(unknown, { ...edges, stroke: "var(--line)", strokeDasharray: "3 3" }),
    text(room(texts, 11) + 2 <= step ? cells : [], {
      x: ({ box }: Placed) => box.left + step / 2,
      y: ({ box }: Placed) => box.top + PITCH / 2,
      text: "text",
      fill: "var(--ink)",
    }),
  ];
}
