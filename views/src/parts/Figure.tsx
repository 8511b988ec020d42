// A chart with its title, its key and the table behind it.

import type { ComponentChildren } from "preact";
import { setup } from "../setup";
import { type Column, Table } from "./Table";

/** A swatch's class, and what it stands for. */
export type Key = [swatch: string, meaning: string];

interface Props<Row> {
  title: string;
  legend?: (Key | false | "" | null | undefined)[];
  /** Beside the title. */
  control?: ComponentChildren;
  columns: Column<Row>[];
  rows: Row[];
  children: ComponentChildren;
}

export function Figure<Row>({ title, legend = [], control, columns, rows, children }: Props<Row>) {
  const keys = legend.filter((key) => !!key);
  return (
    <figure>
      <figcaption>
        <h2>{title}</h2>
        {control}
      </figcaption>
      {keys.length > 0 && (
        <p class="legend">
          {keys.map(([swatch, meaning]) => (
            <span key={meaning}>
              <i class={swatch} />
              {meaning}
            </span>
          ))}
        </p>
      )}
      {children}
      <Folded title="Table">
        <Table title={`${title}, as a table`} columns={columns} rows={rows} />
      </Folded>
    </figure>
  );
}

/** Open in a saved page, which may be printed. */
export function Folded({
  title,
  isOpen,
  children,
}: {
  title: string;
  isOpen?: boolean;
  children: ComponentChildren;
}) {
  return (
    <details open={isOpen || setup.saved ? true : undefined}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}
