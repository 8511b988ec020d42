// What a view shows, as the merchant asks for more: the answer, the way back, and what is on its way.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Answer, type Args, type Host, messageOf, type Reply } from "./host";
import { isAlike, isPartial, type Paging, withMoreRows } from "./paging";
import { setup } from "./setup";

export interface Failure {
  message: string;
  retry(): void;
}

export interface Session<R extends Reply> extends Answer<R> {
  /** Absent in a saved page, and in a chat that lets a view call no tool. */
  host: Host | undefined;
  isBusy: boolean;
  failure: Failure | undefined;
  /** Asks the same tool again. An undefined argument is left out. */
  ask(changes: Args): void;
  loadMore(): void;
  /** Tells the model of a change that asks for nothing. It is repeated with every later one. */
  tell(facts: Args): void;
  back: (() => void) | undefined;
}

export interface Behaviour<R extends Reply> {
  paging?: Paging<R>;
  /** What the model is told of a reply that it has not seen. */
  gist(reply: R): Args;
}

export function useSession<R extends Reply>(
  first: Answer<R>,
  host: Host | undefined,
  { paging, gist }: Behaviour<R>,
): Session<R> {
  const [trail, setTrail] = useState([first]);
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  // The arguments on their way. A second change builds on them, and an overtaken reply is dropped.
  const awaited = useRef<Args>(undefined);
  const told = useRef<Args>({});
  const answer = trail.at(-1) ?? first;

  function settle(next?: Answer<R>[]) {
    awaited.current = undefined;
    setBusy(false);
    setFailure(undefined);
    if (next) setTrail(next);
  }

  async function load(args: Args, before: Answer<R>[], fetch: (host: Host) => Promise<Answer<R>>) {
    if (!host) return;
    const mine = { ...args };
    awaited.current = mine;
    setBusy(true);
    try {
      const found = await fetch(host);
      if (awaited.current !== mine) return;
      settle([...before, found]);
      // More rows of an old conversation's reply may come with newer totals.
      if (before.length || !isAlike(gist(found.reply), gist(first.reply))) report(found);
    } catch (error) {
      if (awaited.current !== mine) return;
      settle();
      setFailure({ message: messageOf(error), retry: () => load(args, before, fetch) });
    }
  }

  function report({ args, reply }: Answer<R>) {
    const { shop, currency, notes } = reply;
    const sentence = `The view has changed. The merchant now sees \`${setup.tool}\` with these arguments.`;
    host?.tell(sentence, { arguments: args, shop, currency, ...gist(reply), ...told.current, notes });
  }

  function ask(changes: Args) {
    const wanted = Object.entries({ ...(awaited.current ?? answer.args), cursor: undefined, ...changes });
    const args = Object.fromEntries(wanted.filter(([, value]) => value !== undefined));
    load(args, trail, async (host) => {
      const found = { args, reply: await host.call<R>(setup.tool, args) };
      return paging && wantsMore(found) ? withMoreRows(found, host, paging) : found;
    });
  }

  function wantsMore(found: Answer<R>) {
    if (!paging || found.args.limit || found.args.cursor) return false;
    return paging.instead?.(found) || (isPartial(found.reply) && paging.needsAll(found));
  }

  function loadMore() {
    if (paging) load(answer.args, trail.slice(0, -1), (host) => withMoreRows(answer, host, paging));
  }

  function tell(facts: Args) {
    Object.assign(told.current, facts);
    report(answer);
  }

  function back() {
    settle(trail.slice(0, -1));
    report(trail.at(-2) ?? first);
  }

  useLayoutEffect(() => {
    if (wantsMore(first)) loadMore();
  }, []);

  return { ...answer, host, isBusy, failure, ask, loadMore, tell, back: trail.length > 1 ? back : undefined };
}
