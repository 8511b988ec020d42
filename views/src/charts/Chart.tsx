// Draws a chart at the width it has, and lays over it the spots that the pointer and the keyboard explore.

import { type PlotOptions, plot } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Spot, Spots } from "./Spots";

export interface Drawing {
  svg: Element;
  spots: Spot[];
  /** Text that must wrap or be cut short, which SVG cannot do. */
  labels?: ComponentChildren;
  /** Under the chart. */
  footer?: ComponentChildren;
  /** How many spots make a row, for the arrow keys. */
  across?: number;
}

export function Chart({ label, draw }: { label: string; draw(width: number): Drawing }) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const drawing = width ? draw(width) : undefined;

  useLayoutEffect(() => {
    const measure = () => setWidth(frame.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => canvas.current?.replaceChildren(drawing?.svg ?? ""));

  return (
    <div class="chart" ref={frame} style={{ "--width": width }}>
      <div ref={canvas} aria-hidden="true" />
      <div aria-hidden="true">{drawing?.labels}</div>
      {drawing && <Spots label={label} spots={drawing.spots} across={drawing.across ?? 1} width={width} />}
      {drawing?.footer}
    </div>
  );
}

/** With the place on the page of any value along each axis. */
export function plotted(options: PlotOptions) {
  const svg = plot({ margin: 0, ...options });
  const along = (axis: "x" | "y") => {
    const scale = svg.scale(axis);
    return (value: number | Date): number => scale?.apply(value) ?? 0;
  };
  return { svg, x: along("x"), y: along("y") };
}

/** From zero, so that a length stands for a size. */
export function extent(values: (number | null | undefined)[]): [number, number] {
  const known = values.filter((value) => value != null);
  const low = known.reduce((least, value) => Math.min(least, value), 0);
  const high = known.reduce((most, value) => Math.max(most, value), 0);
  return [low, high === low ? 1 : high];
}

const ruler = document.createElement("canvas").getContext("2d");

/** The pixels that the longest of these takes, in the host's font. */
export function room(texts: string[], size: number, weight = 400): number {
  if (!ruler) return 0;
  ruler.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
  // On the page, every digit is as wide as a zero.
  const widths = [...new Set(texts.map((text) => text.replace(/\d/g, "0")))].map(
    (text) => ruler.measureText(text).width,
  );
  return Math.ceil(widths.reduce((most, width) => Math.max(most, width), 0) * 1.04);
}
