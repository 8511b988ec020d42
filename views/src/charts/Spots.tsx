// The parts of a chart that can be pointed at. Together they are one tab stop, and arrow keys move among them.

import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";

/** What a point, bar or cell says of itself. */
export interface Datum {
  title: string;
  facts: [name: string, value: string][];
  /** Drills down. */
  pick?: (() => void) | undefined;
}

export interface Spot extends Datum {
  box: { left: number; top: number; width: number; height: number };
  /** Drawn inside the box. */
  content?: ComponentChildren;
}

const TIP_WIDTH = 240;

export function Spots({
  label,
  spots,
  across,
  width,
}: {
  label: string;
  spots: Spot[];
  across: number;
  width: number;
}) {
  const [stop, setStop] = useState(0);
  const [active, setActive] = useState<number>();
  const tipped = active === undefined ? undefined : spots[active];

  function move(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.key === "Escape") setActive(undefined);
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across };
    const ends = { Home: -stop, End: spots.length - 1 - stop };
    const step = ({ ...steps, ...ends } as Record<string, number>)[event.key];
    if (step === undefined) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll("button")[stop + step]?.focus();
  }

  return (
    <>
      <fieldset class="spots" aria-label={label} onKeyDown={move} onPointerLeave={() => setActive(undefined)}>
        {spots.map(({ title, facts, pick, box, content }, place) => (
          <button
            key={title + place}
            type="button"
            class={place === active ? "active" : undefined}
            style={pixels(box)}
            tabIndex={place === Math.min(stop, spots.length - 1) ? 0 : -1}
            aria-label={`${title}. ${facts.map((fact) => fact.join(": ")).join(". ")}`}
            aria-disabled={!pick}
            onClick={pick}
            onPointerMove={() => setActive(place)}
            onFocus={() => {
              setStop(place);
              setActive(place);
            }}
            onBlur={() => setActive(undefined)}
          >
            {content}
          </button>
        ))}
      </fieldset>
      {tipped && <Tip spot={tipped} width={width} />}
    </>
  );
}

function Tip({ spot: { title, facts, pick, box }, width }: { spot: Spot; width: number }) {
  const middle = box.left + box.width / 2;
  const within = (left: number) => Math.max(0, Math.min(left, width - TIP_WIDTH));
  // Beside a column, so that it hides no part of it, and above a row or a cell.
  const isColumn = box.height > 100;
  const beside = middle < width / 2 ? middle + 14 : middle - 14 - TIP_WIDTH;
  const place = { left: within(isColumn ? beside : middle - TIP_WIDTH / 2), top: box.top, width: TIP_WIDTH };
  return (
    <div class={isColumn ? "tip" : "tip above"} style={pixels(place)} aria-hidden="true">
      <strong>
        <bdi>{title}</bdi>
      </strong>
      {facts.map(([name, value]) => (
        <p key={name}>
          <span>{name}</span> <b>{value}</b>
        </p>
      ))}
      {pick && <small>Select to look closer</small>}
    </div>
  );
}

export function pixels(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));
}
