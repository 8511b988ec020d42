// Makes one supplier's purchase order, after a confirmation that shows what the tool says it comes to.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { day } from "../../dates";
import { counted, money, named, number } from "../../format";
import { messageOf } from "../../host";
import { isAlike } from "../../paging";
import { Notes } from "../../parts/Notes";
import { Alert } from "../../parts/States";
import { Table } from "../../parts/Table";
import type { Session } from "../../session";
import type { Draft, Purchased } from "./draft";
import { againstBudget, type Pricing, price } from "./pricing";
import type { PlanReply, Row, Supplier } from "./rows";

interface Props {
  session: Session<PlanReply>;
  draft: Draft;
  supplier: Supplier;
  /** From the first press until it is made or cancelled. The quantities are locked meanwhile. */
  isOpen: boolean;
  setOpen(isOpen: boolean): void;
}

export function Ordering({ session: { host, reply: plan }, draft, supplier, isOpen, setOpen }: Props) {
  const [review, setReview] = useState<Pricing>();
  const [failure, setFailure] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const panel = useRef<HTMLDivElement>(null);
  const isTouched = useRef(false);
  const made = draft.madeFor(supplier);
  const order = draft.orderTo(supplier);
  const lines = order.rows.flat();
  const name = supplier.name ?? "No supplier";

  // Each step removes the button that was pressed. The focus never lands on the one that orders.
  useLayoutEffect(() => {
    if (isTouched.current) panel.current?.focus();
  }, [review, made]);
  // A confirmation is of one plan.
  useLayoutEffect(() => {
    isTouched.current = false;
    close();
  }, [plan]);

  function close() {
    setOpen(false);
    setReview(undefined);
    setFailure(undefined);
  }

  /** Prices the order, and makes it only if that is still what was `confirmed`. */
  async function step(confirmed?: Pricing) {
    if (!host || isBusy) return;
    isTouched.current = true;
    setOpen(true);
    setBusy(true);
    setFailure(undefined);
    try {
      const now = await price(host, plan, { orders: [order], review: true });
      if (confirmed && isAlike(now, confirmed)) {
        draft.record(
          supplier,
          await host.call<Purchased>("create_purchase_order", { supplier: name, lines }),
        );
        close();
      } else {
        setReview(now);
        if (confirmed) setFailure("The shop has changed since this was shown. Check it again.");
      }
    } catch (error) {
      setFailure(messageOf(error));
      if (!confirmed) setOpen(false);
    }
    setBusy(false);
  }

  const quantities = ({ sizes }: Row) =>
    sizes
      .filter((size) => draft.editOf(size).quantity)
      .map((size) => [number(draft.editOf(size).quantity), size.size].filter(Boolean).join("\u00a0×\u00a0"))
      .join(", ");
  const [priced] = review?.orders ?? [];
  return (
    <div class={made || priced ? "ordering open" : "ordering"} ref={panel} tabIndex={-1} aria-busy={isBusy}>
      {made ? (
        <Made made={made} />
      ) : review && priced && isOpen ? (
        <section class="confirm" aria-label="Confirm the order">
          <h3>
            Order {counted(priced.units, "unit")} of {counted(priced.productsToOrder, "product")}
            {supplier.name && (
              <>
                {" "}
                from <bdi>{named(supplier.name)}</bdi>
              </>
            )}
            {priced.cost == null ? ", at an unknown cost?" : ` for ${money(priced.cost, review.currency)}?`}
          </h3>
          <Table
            title="Lines of the order"
            rows={supplier.rows
              .map((row, line) => ({ ...row, cost: priced.rowCosts[line] ?? null }))
              .filter((row) => quantities(row))}
            columns={[
              { title: "Product", cell: (row) => named(row.style) },
              { title: "Quantity", cell: quantities, isText: true },
              { title: "Cost", cell: (row) => money(row.cost, review.currency) },
            ]}
          />
          <Notes label="Check first" notes={warnings(plan, review, draft)} />
          <p class="about">Tango records it and counts it as on order. Nothing is sent to the supplier.</p>
          <div>
            <button type="button" disabled={isBusy} onClick={close}>
              Cancel
            </button>
            {!priced.repeats && (
              <button type="button" class="primary" disabled={isBusy} onClick={() => step(review)}>
                Confirm order
              </button>
            )}
          </div>
        </section>
      ) : (
        <button
          type="button"
          class="primary"
          disabled={!lines.length || !draft.isValid}
          onClick={() => step()}
        >
          Create purchase order…
        </button>
      )}
      {failure && <Alert message={failure} />}
    </div>
  );
}

function warnings(plan: PlanReply, { orders: [order], notes, asOf }: Pricing, { pricing }: Draft): string[] {
  return [
    order?.repeats && `${order.repeats} of today has exactly these lines, so it is not made again.`,
    plan.outOfDate && "The plan is out of date, so these quantities may be far from what you need.",
    (asOf ?? null) !== (plan.asOf ?? null) && "The shop has newer data than this list was made from.",
    pricing && (pricing.leftInBudget ?? 0) < 0 && `The whole list is ${againstBudget(pricing)}.`,
    order?.cost != null &&
      order.linesWithoutCost &&
      `That leaves out ${counted(order.linesWithoutCost, "product")} whose cost is unknown.`,
    ...notes,
  ].filter((each) => typeof each === "string");
}

function Made({ made: { created, notes, purchaseOrder: order } }: { made: Purchased }) {
  return (
    <div role="status">
      <h3 class="rise">
        ✓ {order.id} {created ? "is recorded" : "was already recorded"}: {counted(order.units, "unit")}
        {order.cost != null && `, ${money(order.cost, order.currency)}`}, expected {day(order.expectedOn)}
      </h3>
      <Notes label="About the order" notes={notes} />
    </div>
  );
}
