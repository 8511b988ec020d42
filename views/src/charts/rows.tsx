// The layout that bars and waterfalls share: a row each, with its name, its bar and its figure.

import type { Markish } from "@observablehq/plot";
import { type Drawing, plotted, room } from "./Chart";
import type { Datum } from "./Spots";

export interface Row extends Datum {
  text: string;
  /** After the figure. */
  aside?: { text: string; tone: string } | undefined;
  isStrong?: boolean;
}

/** Where a row's bar goes, in pixels from the top. */
export type Lane = (row: number) => { top: number; bottom: number };

// With less room than this between the names and the figures, each bar goes under its name.
const LEAST_BAR_SHARE = 0.34;

export function inRows(
  rows: Row[],
  width: number,
  domain: [number, number],
  marks: (lane: Lane) => Markish[],
): Drawing {
  const weight = rows.some((row) => row.isStrong) ? 650 : 400;
  const widest = (text: (row: Row) => string) => room(rows.map(text), 13, weight);
  const asides = rows.some((row) => row.aside) ? widest((row) => row.aside?.text ?? "") + 6 : 0;
  const [names, figures] = [widest((row) => row.title) + 22, widest((row) => row.text) + asides + 22];
  const isUnder = width - names - figures < Math.max(width * LEAST_BAR_SHARE, 160);
  const [pitch, top, bottom] = isUnder ? [42, 24, 36] : [30, 6, 24];
  const { svg } = plotted({
    width,
    height: rows.length * pitch,
    marginLeft: isUnder ? 6 : names,
    marginRight: isUnder ? 6 : figures,
    x: { domain, axis: null },
    y: { type: "identity", axis: null },
    marks: marks((row) => ({ top: row * pitch + top, bottom: row * pitch + bottom })),
  });
  const spots = rows.map((row, place) => ({
    ...row,
    box: { left: 0, top: place * pitch, width, height: pitch },
    content: (
      <span class={["row", row.isStrong && "strong", isUnder && "over"].filter(Boolean).join(" ")}>
        <Name text={row.title} />
        <b>{row.text}</b>
        {asides > 0 && (
          <small class={row.aside?.tone} style={{ width: `${asides}px` }}>
            {row.aside?.text}
          </small>
        )}
      </span>
    ),
  }));
  return { svg, spots };
}

/** Cut short before its ending, which is what tells one size, or a part of a month, from another. */
function Name({ text }: { text: string }) {
  const cut = text.search(/( [/·-] [^/·]{1,10}| \(.{1,14}\))$/);
  return (
    <bdi>
      <span class="start">{cut > 0 ? text.slice(0, cut) : text}</span>
      {cut > 0 && text.slice(cut)}
    </bdi>
  );
}
