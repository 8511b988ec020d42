// What a reply was narrowed to. Where the view can ask, each can be taken off.

import { named, words } from "../format";
import type { Args, Reply } from "../host";
import type { Session } from "../session";

export interface Condition {
  field: string;
  op: string;
  values: string[];
}

interface Filtered extends Reply {
  filters: object;
  where?: Condition[] | null;
}

const OPS: Record<string, string> = {
  in: ":",
  not_in: " is not",
  contains: " contains",
  gte: " at least",
  lte: " at most",
};

/** The names of the rows that were drilled into, whose keys may be ids. */
const names = new Map<string, string>();

export function rememberName(field: string, key: string, name: string): void {
  names.set(`${field} ${key}`, name);
}

export function Filters<R extends Filtered>({ session: { reply, host, ask } }: { session: Session<R> }) {
  const where = reply.where ?? [];
  const chips: [text: string, without: Args][] = [
    ...Object.entries(reply.filters)
      .filter(([, value]) => value != null)
      .map(([field, value]): [string, Args] => [
        sentence({ field, op: "in", values: [value] }),
        { [field]: undefined },
      ]),
    ...where.map((each): [string, Args] => [
      sentence(each),
      { where: where.filter((other) => other !== each) },
    ]),
  ];
  return chips.length ? (
    <ul class="chips" aria-label="Filters">
      {chips.map(([text, without]) => (
        <li key={text}>
          <bdi>{text}</bdi>
          {host && (
            <button type="button" aria-label={`Remove ${text}`} onClick={() => ask(without)}>
              ×
            </button>
          )}
        </li>
      ))}
    </ul>
  ) : null;
}

function sentence({ field, op, values }: Condition): string {
  const shown = values.map((value) => names.get(`${field} ${value}`) ?? (value || "none"));
  return named(`${field === "sku" ? "Product" : words(field)}${OPS[op]} ${shown.join(", ")}`);
}
