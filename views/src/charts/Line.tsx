// A figure over time, with the period that it is compared with behind it.

import { areaY, dot, lineY } from "@observablehq/plot";
import type { Figure } from "../format";
import { Chart, extent } from "./Chart";
import { type Moment, overTime } from "./time";

export interface Point extends Moment {
  /** Where the next one starts, unless rows are left out between them. */
  until: Date;
  previous: Figure;
  /** It covers fewer days than its neighbours, so its dip is no real one. */
  isPartial: boolean;
}

interface Props {
  label: string;
  points: Point[];
  brief(value: number): string;
  isWhole: boolean;
}

const MOST_DOTS = 40;

export function Line({ label, points, brief, isWhole }: Props) {
  const path = broken(points);
  const whole = (point: Point) => (point.isPartial ? null : point.value);
  const nearPartial = (point: Point, place: number) =>
    [path[place - 1], point, path[place + 1]].some((each) => each?.isPartial) ? point.value : null;
  const dotted = (y: (point: Point) => Figure) =>
    path.filter((_, place) => points.length <= MOST_DOTS || isAlone(path, place, y));
  const marks = [
    areaY(path, { x: "at", y: whole, fill: "var(--accent)", fillOpacity: 0.1 }),
    lineY(path, { x: "at", y: "previous", stroke: "var(--earlier)", strokeWidth: 1.75 }),
    dot(
      dotted((point) => point.previous),
      { x: "at", y: "previous", fill: "var(--earlier)", r: 2 },
    ),
    lineY(path, { x: "at", y: nearPartial, stroke: "var(--accent)", strokeWidth: 2, strokeDasharray: "2 5" }),
    lineY(path, {
      x: "at",
      y: whole,
      stroke: "var(--accent)",
      strokeWidth: points.length > 150 ? 1.25 : 2.25,
    }),
    dot(dotted(whole), { x: "at", y: whole, fill: "var(--accent)", r: 3 }),
    dot(
      points.filter((point) => point.isPartial),
      {
        x: "at",
        y: "value",
        fill: "var(--paper)",
        stroke: "var(--accent)",
        r: 3.5,
      },
    ),
  ];
  const values = extent(points.flatMap((point) => [point.value, point.previous]));
  return (
    <Chart
      label={label}
      draw={(width) => overTime({ width, moments: points, values, brief, isWhole, marks })}
    />
  );
}

/** With an unknown point wherever rows are left out, so that no line is drawn across them. */
function broken(points: Point[]): Point[] {
  return points.flatMap((point, place) =>
    +(points[place + 1]?.at ?? 0) > +point.until
      ? [point, { ...point, at: point.until, value: null, previous: null, isPartial: false }]
      : [point],
  );
}

function isAlone(path: Point[], place: number, y: (point: Point) => Figure): boolean {
  return [path[place - 1], path[place + 1]].every((neighbour) => !neighbour || y(neighbour) == null);
}
