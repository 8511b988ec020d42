// Chooses a period by its name or by its first and last days.

import { useState } from "preact/hooks";
import { type Dates, later, span } from "../dates";
import { words } from "../format";
import type { Args } from "../host";
import { setup } from "../setup";
import { type Choice, Select } from "./Select";

const BY_DAYS = "days";

interface Props {
  args: Args;
  /** As the reply has it. */
  dates: Dates;
  /** A comparison needs a start, which all time lacks. */
  needsStart?: boolean;
  ask(changes: Args): void;
}

export function Period({ args, dates, needsStart, ask }: Props) {
  // Until another answer comes, which has other arguments.
  const [openedFor, openFor] = useState<Args>();
  const name = dates.from || dates.to ? setup.periods.find((each) => each === args.period) : "all_time";
  const value = openedFor === args ? BY_DAYS : (name ?? "");
  const names = setup.periods.filter((each) => !(needsStart && each === "all_time"));
  const choices = names.map((each): Choice => [each, words(each)]);
  if (!name) choices.unshift(["", span(dates)]);
  choices.push([BY_DAYS, "Choose days…"]);

  function choose(period: string) {
    openFor(period === BY_DAYS ? args : undefined);
    if (!period || period === BY_DAYS) return;
    ask({ period, from: undefined, to: undefined, ...(period === "all_time" && { compare: undefined }) });
  }

  return (
    <>
      <Select label="Period" value={value} choices={choices} onChange={choose} />
      {value === BY_DAYS && <Days dates={dates} ask={ask} />}
    </>
  );
}

function Days({ dates, ask }: Pick<Props, "dates" | "ask">) {
  const [days, setDays] = useState({ first: dates.from ?? "", last: dates.to ? later(dates.to, -1) : "" });
  const { first, last } = days;
  const apply = () =>
    ask({ period: undefined, from: first || undefined, to: last ? later(last, 1) : undefined });
  const field = (label: string, end: keyof typeof days) => (
    <label class="field">
      {label}
      <input
        type="date"
        max="2999-12-30"
        value={days[end]}
        onInput={(event) => setDays({ ...days, [end]: event.currentTarget.value })}
        onKeyDown={(event) => event.key === "Enter" && apply()}
      />
    </label>
  );
  return (
    <>
      {field("First day", "first")}
      {field("Last day", "last")}
      <button type="button" class="primary" onClick={apply}>
        Apply
      </button>
    </>
  );
}
