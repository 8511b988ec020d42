// A part of a reply that needs no chart.

import { Folded } from "./Figure";
import { Part } from "./Page";
import { type Column, Table } from "./Table";

interface Props<Row> {
  title: string;
  rows: Row[];
  columns: NoInfer<Column<Row>>[];
  /** How many rows there are in all. */
  total?: number | undefined;
  isOpen?: boolean;
}

export function List<Row>({ title, rows, columns, total = rows.length, isOpen = false }: Props<Row>) {
  return (
    <Folded title={title} isOpen={isOpen}>
      {rows.length ? <Table title={title} rows={rows} columns={columns} /> : <p class="about">None.</p>}
      <Part shown={rows.length} of={total} noun="rows" />
    </Folded>
  );
}
