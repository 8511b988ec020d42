// One supplier's rows, with a field for each size's quantity.

import { useState } from "preact/hooks";
import { day } from "../../dates";
import { counted, money, named, number } from "../../format";
import { Worded } from "../../parts/Notes";
import type { Session } from "../../session";
import { setup } from "../../setup";
import type { Draft } from "./draft";
import { Ordering } from "./Ordering";
import { againstBudget } from "./pricing";
import { Quantity } from "./Quantity";
import type { PlanReply, Row, Supplier } from "./rows";

interface Props {
  session: Session<PlanReply>;
  draft: Draft;
  supplier: Supplier;
  /** Among the suppliers. */
  place: number;
}

const ROWS_AT_FIRST = 6;

export function SupplierCard({ session, draft, supplier, place }: Props) {
  const { currency } = session.reply;
  const { name, totals: planned, rows } = supplier;
  const [isOrdering, setOrdering] = useState(false);
  const [showsAll, setShowsAll] = useState(!!setup.saved);
  const rowsAbove = draft.suppliers.slice(0, place).flatMap((each) => each.rows).length;
  const [isOpen, setOpen] = useState(rowsAbove <= ROWS_AT_FIRST || !!setup.saved);
  const isEdited = (row: Row) =>
    draft.isEditable && row.sizes.some((size) => draft.editOf(size).quantity !== size.quantity);
  const priced = draft.pricing?.orders[place];
  const totals = priced ?? (rows.some(isEdited) ? undefined : planned);
  const costOf = (these: Row[], cost: number | null) =>
    cost == null ? "cost unknown" : money(cost, currency) + (draft.lacksCost(these) ? " + unknown" : "");
  const made = draft.madeFor(supplier);
  const terms = [
    planned?.orderBy && `Order by ${day(planned.orderBy)}`,
    planned?.minOrderValue && `Minimum ${money(planned.minOrderValue, currency)}`,
    planned?.freeFreightFrom && `Free freight from ${money(planned.freeFreightFrom, currency)}`,
    !rows.some(isEdited) && planned?.terms,
  ].filter(Boolean);
  // The budget's meter may have scrolled out of sight.
  const standing = draft.isValid
    ? draft.pricing && againstBudget(draft.pricing)
    : "A quantity is not a number from 0 to a million.";
  const isFine = draft.isValid && (draft.pricing?.leftInBudget ?? 0) >= 0;
  const shown = showsAll ? rows : rows.slice(0, ROWS_AT_FIRST);

  return (
    <details class="supplier" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <h2>
          <bdi>{named(name ?? "No supplier")}</bdi>
        </h2>
        <span>
          {made && <span class="rise">{made.purchaseOrder.id} · </span>}
          {totals && (
            <>
              {counted(totals.units, "unit")} · <b>{costOf(rows, totals.cost)}</b>
            </>
          )}
        </span>
      </summary>
      {terms.length > 0 && <p class="about">{terms.join(" · ")}</p>}
      <ul>
        {shown.map((row, line) => {
          const cost = priced ? priced.rowCosts[line] : isEdited(row) ? undefined : row.cost;
          return (
            <li key={row.sizes[0]?.productId} class={row.sizes[0]?.size ? "line sized" : "line"}>
              <h3>
                <bdi>{named(row.style)}</bdi>
              </h3>
              <p>
                <Worded text={row.reason} />
              </p>
              <div class="sizes">
                {row.sizes.map((size) => (
                  <Quantity
                    key={size.productId}
                    row={row}
                    size={size}
                    draft={draft}
                    isLocked={isOrdering || !!made}
                  />
                ))}
              </div>
              <b>{cost === undefined ? "…" : costOf([row], cost)}</b>
            </li>
          );
        })}
      </ul>
      {shown.length < rows.length && (
        <button type="button" class="more" onClick={() => setShowsAll(true)}>
          Show all {number(rows.length)} rows
        </button>
      )}
      {draft.isEditable && (
        <div class="actions">
          {rows.some(isEdited) && !made && !isOrdering && (
            <>
              <p class={isFine ? "standing" : "standing fall"}>{standing}</p>
              <button type="button" onClick={() => draft.undo(supplier)}>
                Undo changes
              </button>
            </>
          )}
          {setup.mayOrder && (
            <Ordering
              session={session}
              draft={draft}
              supplier={supplier}
              isOpen={isOrdering}
              setOpen={setOrdering}
            />
          )}
        </div>
      )}
    </details>
  );
}
