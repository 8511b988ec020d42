// A cell of a size grid, or a lone product's quantity.

import { named, number } from "../../format";
import type { Draft } from "./draft";
import type { Row, Size } from "./rows";

export function Quantity({
  row,
  size,
  draft,
  isLocked,
}: {
  row: Row;
  size: Size;
  draft: Draft;
  isLocked: boolean;
}) {
  const { text, quantity } = draft.editOf(size);
  const kinds = [quantity !== size.quantity && "own", quantity === 0 && "none"];
  return (
    <div style={{ "--letters": Math.min(text.length, 12) }}>
      {size.size && <bdi>{size.size}</bdi>}
      {draft.isEditable ? (
        <input
          type="number"
          min="0"
          max="1000000"
          step="any"
          class={kinds.filter(Boolean).join(" ")}
          aria-label={`Quantity of ${named(row.style)} ${size.size}`.trim()}
          aria-invalid={quantity === undefined}
          readOnly={isLocked}
          value={text}
          onInput={({ currentTarget: { value, validity } }) =>
            draft.edit(size, { text: value, quantity: validity.valid ? +value : undefined })
          }
        />
      ) : (
        <data value={text} class={size.quantity ? undefined : "none"}>
          {number(size.quantity)}
        </data>
      )}
      <small class={size.stock > 0 ? undefined : "fall"}>has {number(size.stock)}</small>
    </div>
  );
}
