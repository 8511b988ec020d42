// A report's rows: a line for time, bars for a ranking, a heat map for two groupings.

import { useState } from "preact/hooks";
import { Bars } from "../../charts/Bars";
import { Line } from "../../charts/Line";
import type { Datum } from "../../charts/Spots";
import { dateOf, daysOf, periodName, span } from "../../dates";
import { brief, change, figure, money } from "../../format";
import { Figure } from "../../parts/Figure";
import { PartOfRows } from "../../parts/Page";
import { Select } from "../../parts/Select";
import { Empty } from "../../parts/States";
import { toneOf } from "../../parts/Tiles";
import type { Session } from "../../session";
import { dimension, measure } from "../../setup";
import { columnsOf } from "./columns";
import { drill } from "./drill";
import { Pairs } from "./Pairs";
import { fieldsOf, figureIn, measuredOn, type Report, type ReportRow, rowName, shapeOf } from "./report";

interface Props {
  session: Session<Report>;
  /** The measures to draw, unless the rows are ranked by another: the first that is known. */
  usual: string[];
  /** The measure that a row's `change` is of. */
  changing: string;
}

export function Breakdown({ session, usual, changing }: Props) {
  const { args, reply, host, ask, tell } = session;
  const { groupBy, thenBy, comparison, currency } = reply;
  const rows: ReportRow[] = reply.rows;
  const [chosen, choose] = useState<string>();
  if (!groupBy) return null;
  if (!rows.length) return <Empty title="No rows for this question" />;

  const shape = shapeOf(session);
  const fields = fieldsOf(reply);
  const rankedBy =
    reply.sortBy === "change" ? changing : fields.find((each) => measure(each).name === reply.sortBy);
  // Where the view can ask, choosing a measure ranks the rows by it.
  const reranks = host && shape === "bars" && reply.sortBy !== "date";
  const isKnown = (field: string) => rows.some((row) => figureIn(row, field) != null);
  const wanted = [reranks && args.sort_by ? rankedBy : chosen].find((each) => each && fields.includes(each));
  const field = wanted ?? [rankedBy ?? "", ...usual, ...fields].find(isKnown) ?? fields[0] ?? changing;
  const { title, type } = measure(field);
  const text = (figures: object) => figure(figureIn(figures, field), type, currency);
  const previous = (row: ReportRow) => figureIn(row.previous, field);

  function datum(row: ReportRow): Datum {
    const facts: Datum["facts"] = [[title, text(row)]];
    if (row.previous && field in row.previous) {
      facts.push([row.comparedWith ? span(row.comparedWith) : "Earlier", text(row.previous)]);
    }
    if (field === changing && row.change != null) {
      const share = row.changePercent == null ? "" : ` ${change(row.changePercent)}`;
      facts.push([`Change${measuredOn(row.measuredOn)}`, money(row.change, currency, "exceptZero") + share]);
    }
    const closer = host && drill(reply, row);
    return { title: rowName(reply, row), facts, pick: closer && (() => ask(closer)) };
  }

  const groupings = [groupBy, thenBy].flatMap((name) => (name ? dimension(name).title.toLowerCase() : []));
  const label = `${title} by ${groupings.join(" and ")}`;
  const isOverlaid = comparison && shape !== "grid" && rows.some((row) => previous(row) != null);
  const showsChange = shape === "bars" && field === changing;
  const control = fields.length > 1 && (
    <Select
      label="Measure"
      value={field}
      choices={fields.map((each) => [each, measure(each).title])}
      onChange={(each) => {
        choose(each);
        tell({ measureChosen: measure(each).name });
        if (reranks) ask({ sort_by: measure(each).name });
      }}
    />
  );

  return (
    <Figure
      title={label}
      control={control}
      legend={[
        isOverlaid && ["now", span(reply.period)],
        isOverlaid && ["earlier", span(comparison.period)],
        shape === "line" && rows.some((row) => row.partial) && ["hollow", `Part of a ${groupBy}`],
        shape === "grid" && ["scale", "Less to more"],
        shape === "bars" &&
          rankedBy &&
          rankedBy !== field && ["", `Ranked by ${measure(rankedBy).title.toLowerCase()}`],
        showsChange && rows.some((row) => row.measuredOn) && ["", "* Change before returns"],
        comparison &&
          shape !== "grid" &&
          !isOverlaid && ["", "These rows have no earlier figure of this measure"],
      ]}
      columns={columnsOf(reply, field, changing)}
      rows={rows}
    >
      {shape === "grid" && <Pairs label={label} reply={reply} field={field} datum={datum} />}
      {shape === "bars" && (
        <Bars
          label={label}
          bars={rows.map((row) => ({
            ...datum(row),
            value: figureIn(row, field),
            beneath: previous(row),
            text: text(row),
            aside:
              showsChange && row.changePercent != null
                ? {
                    text: change(row.changePercent) + (row.measuredOn ? "*" : ""),
                    tone: toneOf(row.changePercent),
                  }
                : undefined,
          }))}
        />
      )}
      {shape === "line" && (
        <Line
          label={label}
          brief={(value) => brief(value, type, currency)}
          isWhole={type === "count"}
          points={rows
            .map((row) => ({
              ...datum(row),
              at: dateOf(daysOf(groupBy, row.key ?? "").from),
              until: dateOf(daysOf(groupBy, row.key ?? "").to),
              tick: periodName(groupBy, row.key ?? "", true),
              value: figureIn(row, field),
              previous: previous(row),
              isPartial: row.partial ?? false,
            }))
            .sort((one, other) => +one.at - +other.at)}
        />
      )}
      <PartOfRows session={session} />
    </Figure>
  );
}
