// The products, countries and customers behind a change.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Bar, Bars } from "../charts/Bars";
import { money, named, words } from "../format";
import { Figure } from "../parts/Figure";
import { rememberName } from "../parts/Filters";
import { Select } from "../parts/Select";
import type { Replies } from "../replies";
import type { Session } from "../session";
import { setup } from "../setup";
import { measuredOn } from "./report/report";

const KINDS = {
  products: { filter: "product", unranked: "Not goods" },
  countries: { filter: "country", unranked: "No country" },
  customers: { filter: "customer", unranked: "No known customer" },
};

type Kind = keyof typeof KINDS;

interface Props {
  session: Session<Replies["explain_sales_change"]>;
}

export function Drivers({ session }: Props) {
  const kinds = Object.keys(KINDS) as Kind[];
  const [kind, setKind] = useState<Kind>("products");
  // Nothing can be chosen on paper, so a saved page has them all.
  if (setup.saved)
    return (
      <>
        {kinds.map((each) => (
          <OfKind key={each} session={session} kind={each} />
        ))}
      </>
    );
  return (
    <OfKind session={session} kind={kind}>
      <Select
        label="Show"
        value={kind}
        choices={kinds.map((each) => [each, words(each)])}
        onChange={(each) => setKind(each as Kind)}
      />
    </OfKind>
  );
}

function OfKind({ session, kind, children }: Props & { kind: Kind; children?: ComponentChildren }) {
  const { reply, host, ask } = session;
  const { top, others, unranked } = reply[kind];
  const { filter } = KINDS[kind];
  const facts = [`Change${measuredOn(reply.measuredOn)}`, "Earlier net sales", "Net sales"];

  function bar(title: string, change: number, ...sales: number[]): Bar {
    const text = money(change, reply.currency, "exceptZero");
    const texts = [text, ...sales.map((amount) => money(amount, reply.currency))];
    return { title, value: change, text, facts: texts.map((each, place) => [facts[place] ?? "", each]) };
  }

  function narrow(key: string, label: string) {
    rememberName(filter, key, label);
    ask({ [filter]: key });
  }

  const bars = [
    ...top.map(({ key, label, change, previousNetSales, netSales }) => ({
      ...bar(named(label), change, previousNetSales, netSales),
      pick: host && (() => narrow(key, label)),
    })),
    ...[bar("All others", others), bar(KINDS[kind].unranked, unranked)].filter((each) => each.value),
  ];
  const title = `The ${kind} behind it`;
  const columns = [
    { title: words(filter), cell: (each: Bar) => each.title },
    ...facts.map((title, place) => ({ title, cell: (each: Bar) => each.facts[place]?.[1] })),
  ];
  return (
    <Figure title={title} control={children} columns={columns} rows={bars}>
      {bars.length ? (
        <Bars label={title} bars={bars} rising="var(--rise)" />
      ) : (
        <p class="about">None changed.</p>
      )}
    </Figure>
  );
}
