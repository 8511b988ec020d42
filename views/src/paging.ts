// A reply holds a page of rows. These fetch the next pages and join them.

import type { Answer, Args, Host, Reply } from "./host";
import { setup } from "./setup";

export interface Paging<R extends Reply> {
  /** The reply's field that goes on in the next page. */
  list(answer: Answer<R>): keyof R & string;
  /** Whether a part of the rows would mislead, as half a line does. */
  needsAll(answer: Answer<R>): boolean;
  /** Other arguments, where those would give the rows in the form that the view draws. */
  instead?(answer: Answer<R>): Args | undefined;
}

// Each is a tool call, which a host may count or ask about.
const PAGES_AT_ONCE = 12;
const PAGE_NOTE = /^Rows [\d,]+ to [\d,]+ of /;

export function isPartial({ count = 0, totalMatches = 0 }: Reply): boolean {
  return count < totalMatches;
}

export async function withMoreRows<R extends Reply>(
  answer: Answer<R>,
  host: Host,
  paging: Paging<R>,
): Promise<Answer<R>> {
  const instead = paging.instead?.(answer);
  const { cursor, limit: _, ...args } = { ...answer.args, ...instead };
  const page = (cursor?: string) => host.call<R>(setup.tool, cursor ? { ...args, cursor } : args);
  // The model may have asked for a later page.
  let reply = cursor || instead ? await page() : answer.reply;
  const pages = paging.needsAll(answer) ? PAGES_AT_ONCE : 1;
  for (let turn = 0; turn < pages && reply.nextCursor; turn++) {
    const next = await page(reply.nextCursor);
    const list = paging.list({ args, reply });
    reply = belongTogether(reply, next, list) ? joined(reply, next, list) : await page();
  }
  return { args, reply };
}

/** An old conversation's rows must not go on with today's, nor any with those from after a change. */
function belongTogether<R extends Reply>(first: R, next: R, list: keyof R): boolean {
  const frame = (reply: R) =>
    Object.entries(reply).filter(([name]) => ![list, "notes", "count", "nextCursor"].includes(name));
  const isChanged = next.notes.some((note) => note.startsWith("The shop changed since the last page"));
  return !isChanged && isAlike(Object.fromEntries(frame(first)), Object.fromEntries(frame(next)));
}

/** A host may put a reply's fields in another order, or leave out the null ones. */
export function isAlike(one: unknown, other: unknown): boolean {
  if (!(one instanceof Object && other instanceof Object)) return (one ?? null) === (other ?? null);
  return Object.keys({ ...one, ...other }).every((key) =>
    isAlike(Reflect.get(one, key), Reflect.get(other, key)),
  );
}

function joined<R extends Reply>(first: R, next: R, list: keyof R): R {
  return {
    ...next,
    [list]: [first[list], next[list]].flat(),
    count: (first.count ?? 0) + (next.count ?? 0),
    notes: [...new Set([...first.notes, ...next.notes])].filter((note) => !PAGE_NOTE.test(note)),
  };
}
