import { Period } from "../../parts/Period";
import { type Choice, Select } from "../../parts/Select";
import type { Session } from "../../session";
import { setup } from "../../setup";
import { regrouped } from "./drill";
import type { Report } from "./report";

export const COMPARISONS: Choice[] = [
  ["previous_period", "Previous period"],
  ["previous_year", "Previous year"],
];

export function Controls({ session: { args, reply, ask } }: { session: Session<Report> }) {
  const groupings = Object.entries(setup.dimensions).map(([name, { title }]): Choice => [name, title]);
  const none: Choice = ["", "Nothing"];
  return (
    <>
      <Period args={args} dates={reply.period} ask={ask} />
      <Select
        label="Group by"
        value={reply.groupBy ?? ""}
        choices={[none, ...groupings]}
        onChange={(name) => ask(regrouped(reply, name || undefined))}
      />
      {reply.groupBy && (
        <Select
          label="Then by"
          value={reply.thenBy ?? ""}
          choices={[none, ...groupings.filter(([name]) => name !== reply.groupBy)]}
          onChange={(name) =>
            ask({ ...regrouped(reply, reply.groupBy ?? undefined), then_by: name || undefined })
          }
        />
      )}
      {reply.period.from && (
        <Select
          label="Compare with"
          value={reply.comparison?.basis ?? ""}
          choices={[none, ...COMPARISONS]}
          onChange={(basis) =>
            ask({
              compare: basis || undefined,
              ...(!basis && reply.sortBy === "change" && { sort_by: undefined }),
            })
          }
        />
      )}
    </>
  );
}
