// The few figures at the top of a view.

import { change, UNKNOWN } from "../format";

export interface Tile {
  title: string;
  value: string;
  changePercent?: number | null | undefined;
  /** A rise in returns is no good news, so it gets no colour. */
  isNeutral?: boolean;
  remark?: string | false | null | undefined;
}

export function Tiles({ tiles }: { tiles: Tile[] }) {
  return (
    <dl class="tiles">
      {tiles.map(({ title, value, changePercent, isNeutral, remark }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd class={value === UNKNOWN ? "value unknown" : "value"} style={{ "--letters": value.length }}>
            {value}
          </dd>
          {(changePercent != null || remark) && (
            <dd class="remark">
              {changePercent != null && (
                <b class={isNeutral ? "" : toneOf(changePercent)}>{change(changePercent)}</b>
              )}
              <span>{remark}</span>
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}

export function toneOf(change: number): "rise" | "fall" | "level" {
  return change > 0 ? "rise" : change < 0 ? "fall" : "level";
}
