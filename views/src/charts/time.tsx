// The axes and spots that charts over time share.

import { axisX, axisY, gridY, type Markish, ruleY } from "@observablehq/plot";
import { type Drawing, plotted, room } from "./Chart";
import type { Datum } from "./Spots";

export interface Moment extends Datum {
  at: Date;
  /** Its name on the axis. */
  tick: string;
  /** Where a ring marks it while it is pointed at. */
  value: number | null | undefined;
}

interface Options {
  width: number;
  moments: Moment[];
  /** Default: from the first moment to the last. */
  days?: [Date, Date];
  values: [number, number];
  brief(value: number): string;
  /** Whether ticks between whole numbers would be nonsense. */
  isWhole: boolean;
  marks: Markish[];
}

const HEIGHT = 250;
const TOP = 14;
const BOTTOM = 26;

export function overTime({ width, moments, days, values, brief, isWhole, marks }: Options): Drawing {
  const left =
    room(
      values.map((value) => brief(value * 1.11)),
      11,
    ) + 14;
  const tickRoom = room(
    moments.map((moment) => moment.tick),
    11,
  );
  const inset = days ? 0 : 10;
  const frame = {
    width,
    height: HEIGHT,
    marginTop: TOP,
    marginBottom: BOTTOM,
    marginLeft: left,
    x: { type: "utc", domain: days, inset, axis: null, label: null },
    y: { domain: values, nice: 4, axis: null, label: null },
    opacity: { type: "identity" },
  } as const;
  const { x } = plotted({ ...frame, marks: [axisX(moments.map((moment) => moment.at))] });
  const ticks = spaced(moments, x, tickRoom, width);
  const levels = { ticks: 4, filter: (value: number) => !isWhole || Number.isInteger(value) };
  const { svg, y } = plotted({
    ...frame,
    marks: [
      gridY({ ...levels, stroke: "var(--grid)", strokeOpacity: 1 }),
      axisY({ ...levels, tickSize: 0, tickPadding: 8, tickFormat: brief }),
      axisX([...ticks.keys()], { tickSize: 0, tickPadding: 10, tickFormat: (at: Date) => ticks.get(at) }),
      ruleY([0], { stroke: "var(--line)" }),
      ...marks,
    ],
  });
  const places = moments.map((moment) => x(moment.at));
  const spots = moments.map((moment, place) => {
    const at = x(moment.at);
    const start = place ? (at + (places[place - 1] ?? at)) / 2 : left;
    const end = place + 1 < places.length ? (at + (places[place + 1] ?? at)) / 2 : width;
    const ring = moment.value == null ? undefined : `${y(moment.value) - TOP}px`;
    return {
      ...moment,
      box: { left: start, top: TOP, width: end - start, height: HEIGHT - TOP - BOTTOM },
      content: (
        <i class={ring ? "cursor ringed" : "cursor"} style={{ left: `${at - start}px`, "--ring": ring }} />
      ),
    };
  });
  return { svg, spots };
}

/** Every so many moments, so that their names fit side by side and inside the chart. */
function spaced(moments: Moment[], x: (at: Date) => number, each: number, width: number): Map<Date, string> {
  const places = moments.map((moment) => x(moment.at));
  const gap = places.reduce(
    (least, at, place) => Math.min(least, (places[place + 1] ?? Infinity) - at),
    width,
  );
  const every = Math.ceil((each + 16) / gap);
  const ticks = new Map<Date, string>();
  let free = 0;
  for (const { at, tick } of moments) {
    if (x(at) < Math.max(free, each / 2) || x(at) + each / 2 > width + 12) continue;
    ticks.set(at, tick);
    free = x(at) + every * gap - 0.01;
  }
  return ticks;
}
