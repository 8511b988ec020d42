// The frame of every view: what it is about, its controls, how much of the rows it has, and the notes.

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { day } from "../dates";
import { named, number } from "../format";
import type { Answer, Host, Reply } from "../host";
import { isPartial } from "../paging";
import type { Session } from "../session";
import { Notes } from "./Notes";
import { Busy } from "./Select";
import { Alert } from "./States";

export interface ViewProps<R extends Reply = Reply> {
  first: Answer<R>;
  host: Host | undefined;
}

interface Props<R extends Reply> {
  session: Session<R>;
  title: string;
  /** Such as the period. */
  about: (string | false | null | undefined)[];
  /** Shown only where the view can ask its tool. */
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Page<R extends Reply>({ session, title, about, controls, children }: Props<R>) {
  const { reply, args, host, back, failure, isBusy } = session;
  const heading = useRef<HTMLHeadingElement>(null);
  const opened = useRef(args);

  // Drilling down removes the element that had the keyboard's focus.
  useEffect(() => {
    const isLost = document.hasFocus() && document.activeElement === document.body;
    if (args !== opened.current && isLost) heading.current?.focus();
    opened.current = args;
  }, [args]);

  return (
    <article aria-busy={isBusy}>
      <header>
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {named(title)}
          </h1>
          <p class="about">
            <bdi>{reply.shop}</bdi> · {about.filter(Boolean).join(" · ")}
          </p>
        </div>
        {back && (
          <button type="button" onClick={back}>
            ← Back
          </button>
        )}
      </header>
      <Busy.Provider value={isBusy}>
        {host && controls && <div class="controls">{controls}</div>}
        {failure && <Alert {...failure} />}
        <div class="content">{children}</div>
      </Busy.Provider>
      <Notes notes={reply.notes} />
      <footer>
        Tango
        {reply.currency !== "XXX" && ` · amounts in ${reply.currency}`}
        {reply.asOf && ` · data as of ${day(reply.asOf)}`}
      </footer>
    </article>
  );
}

/** Goes with whatever draws a paged reply's rows. */
export function PartOfRows<R extends Reply>({
  session,
  noun = "rows",
}: {
  session: Session<R>;
  noun?: string;
}) {
  const { reply, host, loadMore, isBusy } = session;
  return isPartial(reply) ? (
    <Part shown={reply.count ?? 0} of={reply.totalMatches ?? 0} noun={noun}>
      {host && (
        <button type="button" onClick={() => isBusy || loadMore()}>
          {isBusy ? "Loading…" : "Load more"}
        </button>
      )}
    </Part>
  ) : null;
}

export function Part(props: { shown: number; of: number; noun: string; children?: ComponentChildren }) {
  return props.shown < props.of ? (
    <p class="part" role="status">
      <span>
        Showing only {number(props.shown)} of {number(props.of)} {props.noun}.
      </span>
      {props.children}
    </p>
  ) : null;
}
