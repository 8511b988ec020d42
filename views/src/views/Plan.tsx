// The purchase plan: the buy list, and the lists that go with it.

import { useState } from "preact/hooks";
import { day } from "../dates";
import { counted } from "../format";
import { Filters } from "../parts/Filters";
import { Worded } from "../parts/Notes";
import { Page, type ViewProps } from "../parts/Page";
import { type Choice, Select } from "../parts/Select";
import { type Session, useSession } from "../session";
import { setup } from "../setup";
import { BuyList } from "./plan/BuyList";
import { useDraft } from "./plan/draft";
import { OtherLists } from "./plan/OtherLists";
import { listOf, PLAN, type PlanReply } from "./plan/rows";

const LISTS: Choice[] = [
  ["lines", "Buy list"],
  ["transfers", "Transfers"],
  ["cash", "Cash by month"],
  ["overstock", "Overstock"],
];

export function Plan({ first, host }: ViewProps<PlanReply>) {
  const session = useSession(first, host, PLAN);
  const draft = useDraft(session);
  const { reply, ask } = session;
  const list = listOf(session);
  const about = [
    `next order in ${counted(reply.coverDays, "day")}`,
    reply.stockAsOf && `stock counted ${day(reply.stockAsOf)}`,
  ];
  const controls = (
    <>
      <Select
        label="Show"
        value={list}
        choices={LISTS}
        onChange={(show) => ask({ show, limit: undefined })}
      />
      <Budget key={reply.budget} session={session} />
    </>
  );
  return (
    <Page session={session} title={setup.title} about={about} controls={controls}>
      <Filters session={session} />
      {reply.outOfDate && (
        <p class="part" role="status">
          <span>
            <Worded text={reply.notes[0] ?? ""} />
          </span>
        </p>
      )}
      {list === "lines" && <BuyList session={session} draft={draft} />}
      <OtherLists session={session} />
    </Page>
  );
}

function Budget({ session: { reply, ask } }: { session: Session<PlanReply> }) {
  const [text, setText] = useState(`${reply.budget ?? ""}`);
  const [isValid, setValid] = useState(true);
  const apply = () => isValid && ask({ budget: text ? +text : undefined });
  return (
    <>
      <label class="field">
        Budget
        <input
          type="number"
          min="0"
          step="any"
          placeholder="None"
          value={text}
          aria-invalid={!isValid}
          onInput={({ currentTarget }) => {
            setText(currentTarget.value);
            setValid(currentTarget.validity.valid);
          }}
          onKeyDown={(event) => event.key === "Enter" && apply()}
        />
      </label>
      {text !== `${reply.budget ?? ""}` && (
        <button type="button" class="primary" disabled={!isValid} onClick={apply}>
          Plan again
        </button>
      )}
    </>
  );
}
