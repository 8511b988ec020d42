// Lays the rows of two groupings out as a heat map.

import { HeatMap } from "../../charts/HeatMap";
import type { Datum } from "../../charts/Spots";
import { brief } from "../../format";
import { isPartial } from "../../paging";
import { dimension, measure } from "../../setup";
import { figureIn, groupName, type Report, type ReportRow } from "./report";

interface Props {
  label: string;
  reply: Report;
  field: string;
  datum(row: ReportRow): Datum;
}

interface Axis {
  isTime: boolean;
  keyOf(row: ReportRow): string;
  groups: { key: string; name: string }[];
}

const MOST_ACROSS = 60;

export function Pairs({ label, reply, field, datum }: Props) {
  const rows: ReportRow[] = reply.rows;
  const first = axisOf(reply.groupBy ?? "", rows, (row) => [row.key, row.label]);
  const then = axisOf(reply.thenBy ?? "", rows, (row) => [row.thenKey, row.thenLabel]);
  const [across, down] = goesAcross(first, then) ? [first, then] : [then, first];
  const byKeys = new Map(rows.map((row) => [JSON.stringify([down.keyOf(row), across.keyOf(row)]), row]));

  function cell(line: number, column: number) {
    const [side, head] = [down.groups[line], across.groups[column]];
    const row = byKeys.get(JSON.stringify([side?.key, head?.key]));
    if (!row) {
      // Rows may be left out by the page or by a condition, so a gap need not mean no sales.
      const facts: Datum["facts"] = [[measure(field).title, isPartial(reply) ? "not loaded" : "no row"]];
      return { title: `${side?.name} · ${head?.name}`, facts, shade: undefined, text: "" };
    }
    const value = figureIn(row, field) ?? null;
    return {
      ...datum(row),
      shade: value,
      text: value === null ? "?" : brief(value, measure(field).type, reply.currency),
    };
  }

  const names = (axis: Axis) => axis.groups.map((group) => group.name);
  return (
    <HeatMap label={label} across={names(across)} isSequence={across.isTime} down={names(down)} cell={cell} />
  );
}

/** Time runs across while it fits. Otherwise the grouping with fewer groups does. */
function goesAcross(one: Axis, other: Axis): boolean {
  const [fits, otherFits] = [one, other].map((axis) => axis.isTime && axis.groups.length <= MOST_ACROSS);
  if (fits !== otherFits) return fits ?? false;
  return fits ? one.groups.length > other.groups.length : one.groups.length < other.groups.length;
}

function axisOf(
  grouping: string,
  rows: ReportRow[],
  group: (row: ReportRow) => [key: string | null | undefined, label: string | undefined],
): Axis {
  const { isPeriod, keys } = dimension(grouping);
  const keyOf = (row: ReportRow) => group(row)[0] ?? `\0${group(row)[1]}`;
  const names = new Map(rows.map((row) => [keyOf(row), groupName(grouping, ...group(row), true)]));
  const groups = [...names].map(([key, name]) => ({ key, name }));
  const place = (key: string) => (key.startsWith("\0") ? 1 : 0);
  // Others keep the order of the reply, which ranks them.
  const isOrdered = isPeriod || keys.length > 0 || groups.every(({ key }) => place(key) || /^\d+$/.test(key));
  if (isOrdered) {
    groups.sort(
      (one, other) =>
        place(one.key) - place(other.key) ||
        keys.indexOf(one.key) - keys.indexOf(other.key) ||
        one.key.localeCompare(other.key, "en", { numeric: true }),
    );
  }
  return { isTime: isPeriod || grouping === "hour", keyOf, groups };
}
