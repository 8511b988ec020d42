// The merchant's own quantities, what the tool says they cost, and the orders made from them.

import { useLayoutEffect, useState } from "preact/hooks";
import { isPartial } from "../../paging";
import type { Replies } from "../../replies";
import type { Failure, Session } from "../../session";
import { type Pricing, usePricing } from "./pricing";
import { listOf, type PlanReply, type Row, type Size, type Supplier, suppliersOf } from "./rows";

export type Purchased = Replies["create_purchase_order"];

/** What stands in a field, and the quantity that it means, if any. */
interface Edit {
  text: string;
  quantity: number | undefined;
}

type Edits = Record<string, Edit>;

/** A purchase order, with the plan and the quantities that it was made from. */
interface Made {
  plan: PlanReply;
  name: string | null;
  order: Purchased;
  edits: Edits;
}

export interface Draft {
  suppliers: Supplier[];
  /** Only a whole list can be priced against its budget, or ordered. */
  isEditable: boolean;
  isEdited: boolean;
  isValid: boolean;
  editOf(size: Size): Edit;
  edit(size: Size, edit: Edit): void;
  undo(supplier: Supplier): void;
  /** Whether something is to be ordered that has no cost, and so is in no total. */
  lacksCost(rows: Row[]): boolean;
  /** Of the list as it now stands. Undefined until the tool has answered. */
  pricing: Pricing | undefined;
  failure: Failure | undefined;
  /** A supplier's rows, as the tools take them. */
  orderTo(supplier: Supplier): { supplier: string | null; rows: { sku: string; quantity: number }[][] };
  madeFor(supplier: Supplier): Purchased | undefined;
  /** From another plan in this view, so not out of this one's budget. */
  madeEarlier: Purchased[];
  record(supplier: Supplier, made: Purchased): void;
}

const MOST_EDITS_TOLD = 200;

export function useDraft(session: Session<PlanReply>): Draft {
  const { reply, host, tell } = session;
  // By product. They outlast a new plan, so that changing the budget loses none.
  const [edits, setEdits] = useState<Edits>({});
  const [made, setMade] = useState<Made[]>([]);

  const suppliers = suppliersOf(reply);
  const madeHere = made.filter((each) => each.plan === reply);
  const standing: Edits = Object.assign({}, edits, ...madeHere.map((each) => each.edits));
  const keyOf = (size: Size) => `${reply.shop} ${size.productId}`;
  const editOf = (size: Size) =>
    standing[keyOf(size)] ?? { text: `${size.quantity}`, quantity: size.quantity };
  /** The supplier's, or all the others. */
  const editsOf = ({ rows }: Supplier, all: Edits, areTheirs: boolean): Edits => {
    const keys = new Set(rows.flatMap((row) => row.sizes.map(keyOf)));
    return Object.fromEntries(Object.entries(all).filter(([key]) => keys.has(key) === areTheirs));
  };
  const isEditable = !!host && listOf(session) === "lines" && !isPartial(reply);
  const changes = suppliers
    .flatMap(({ rows }) => rows.flatMap((row) => row.sizes.map((size) => ({ row, size, ...editOf(size) }))))
    .filter(({ size, quantity }) => isEditable && quantity !== size.quantity);
  const isValid = changes.every(({ quantity }) => quantity !== undefined);

  const orderTo = ({ name, rows }: Supplier) => ({
    supplier: name,
    rows: rows.map((row) =>
      row.sizes
        .map((size) => ({ sku: size.productId, quantity: editOf(size).quantity ?? 0 }))
        .filter((line) => line.quantity),
    ),
  });
  const isPriced = changes.length > 0 && isValid;
  const { pricing, failure } = usePricing(
    host,
    reply,
    isPriced ? { orders: suppliers.map(orderTo), budget: reply.budget } : undefined,
  );

  const facts = JSON.stringify({
    quantitiesEdited: changes.length,
    edits: changes.slice(0, MOST_EDITS_TOLD).map(({ row, size, quantity }) => ({
      productId: size.productId,
      name: `${row.style} ${size.size}`.trim(),
      planned: size.quantity,
      quantity,
    })),
    totalsAsEdited: pricing?.totals ?? null,
    leftInBudget: pricing?.leftInBudget ?? null,
    purchaseOrdersMade: made.map(({ order: { changeId, purchaseOrder } }) => ({
      ...purchaseOrder,
      lines: undefined,
      changeId,
    })),
  });
  const [told, setTold] = useState(facts);
  // Once the typing has settled.
  useLayoutEffect(() => {
    if (facts === told || !isValid || (isPriced && !pricing && !failure)) return;
    setTold(facts);
    tell(JSON.parse(facts));
  });

  return {
    suppliers,
    isEditable,
    isEdited: changes.length > 0,
    isValid,
    editOf,
    edit: (size, edit) => setEdits({ ...edits, [keyOf(size)]: edit }),
    lacksCost: (rows) =>
      rows.some((row) => row.sizes.some((size) => size.unitCost == null && editOf(size).quantity)),
    undo: (supplier) => setEdits(editsOf(supplier, edits, false)),
    pricing,
    failure,
    orderTo,
    madeFor: ({ name }) => madeHere.find((each) => each.name === name)?.order,
    madeEarlier: made.filter((each) => each.plan !== reply).map((each) => each.order),
    record(supplier, order) {
      // They leave the edits, or the next plan would offer to order them again.
      setMade((before) => [
        ...before,
        { plan: reply, name: supplier.name, order, edits: editsOf(supplier, edits, true) },
      ]);
      setEdits((now) => editsOf(supplier, now, false));
    },
  };
}
