// The buy list: its totals against the budget, and a card for each supplier.

import { counted, type Figure, money, number } from "../../format";
import { PartOfRows } from "../../parts/Page";
import { Alert, Empty } from "../../parts/States";
import { type Tile, Tiles } from "../../parts/Tiles";
import type { Session } from "../../session";
import type { Draft } from "./draft";
import { againstBudget } from "./pricing";
import type { PlanReply } from "./rows";
import { SupplierCard } from "./SupplierCard";

interface Props {
  session: Session<PlanReply>;
  draft: Draft;
}

export function BuyList({ session, draft }: Props) {
  const { reply } = session;
  const { suppliers, isEdited, isValid, pricing, failure } = draft;
  if (!suppliers.length)
    return (
      <Empty title="The buy list is empty">The notes below say if any products could not be planned.</Empty>
    );

  // The plan's totals are not those of an edited list, so until it is priced it has none.
  const totals = isEdited ? pricing?.totals : reply.totals;
  const lacksCost = suppliers.some(({ rows }) => draft.lacksCost(rows));
  const earlier = draft.madeEarlier.map(
    ({ purchaseOrder: { id, cost, currency } }) => `${id} (${money(cost, currency)})`,
  );
  const tiles: Tile[] = [
    {
      title: "Cost",
      value: totals ? money(totals.cost, reply.currency) : "…",
      remark: totals?.cost != null && lacksCost && "and more that is unknown",
    },
    {
      title: "Units",
      value: totals ? number(totals.units) : "…",
      remark: totals ? `of ${counted(totals.productsToOrder, "product")}` : "…",
    },
    {
      title: "Sales at risk",
      value: money(reply.totals.salesAtRisk, reply.currency),
      remark: "if nothing is ordered",
    },
  ];
  return (
    <div class="buy-list" aria-busy={isEdited && isValid && !pricing && !failure}>
      <Tiles tiles={tiles} />
      {reply.budget != null && (
        <Meter
          budget={reply.budget}
          cost={totals?.cost}
          left={pricing && againstBudget(pricing)}
          currency={reply.currency}
        />
      )}
      {earlier.length > 0 && reply.budget != null && (
        <p class="part">This budget is on top of {earlier.join(", ")}, which you ordered here.</p>
      )}
      {failure && <Alert {...failure} />}
      <PartOfRows session={session} />
      {suppliers.map((supplier, place) => (
        <SupplierCard
          key={`${supplier.name}`}
          session={session}
          draft={draft}
          supplier={supplier}
          place={place}
        />
      ))}
    </div>
  );
}

function Meter({
  budget,
  cost,
  left,
  currency,
}: {
  budget: number;
  cost: Figure;
  left: string | undefined;
  currency: string;
}) {
  const isOver = (cost ?? 0) > budget;
  return (
    <div class={isOver ? "budget over" : "budget"} role="status">
      <p>
        <span>Budget {money(budget, currency)}</span>
        <b>{left}</b>
      </p>
      <div>
        <i style={{ width: `${isOver ? 100 : (100 * (cost ?? 0)) / (budget || 1)}%` }} />
      </div>
    </div>
  );
}
