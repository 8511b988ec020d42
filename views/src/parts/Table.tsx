import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Part } from "./Page";

export interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  /** Figures are set to the right, and text to the left. */
  isText?: boolean;
}

// A saved report can have tens of thousands, which a browser takes minutes to lay out.
const ROWS_AT_ONCE = 1000;

/** Its first column names the row. */
export function Table<Row>({ title, columns, rows }: { title: string; columns: Column<Row>[]; rows: Row[] }) {
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const side = (column: Column<Row>, place: number) => (column.isText || !place ? "text" : undefined);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach it to scroll it */}
      <section class="scrolls" aria-label={title} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column, place) => (
                <th key={place} scope="col" class={side(column, place)}>
                  {column.title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, most).map((row, line) => (
              <tr key={line}>
                {columns.map((column, place) =>
                  place ? (
                    <td key={place} class={side(column, place)}>
                      {column.cell(row)}
                    </td>
                  ) : (
                    <th key={place} scope="row" class="text">
                      <bdi>{column.cell(row)}</bdi>
                    </th>
                  ),
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <Part shown={most} of={rows.length} noun="rows of this table">
        <button type="button" onClick={() => setMost(most + ROWS_AT_ONCE)}>
          Show more
        </button>
      </Part>
    </>
  );
}
