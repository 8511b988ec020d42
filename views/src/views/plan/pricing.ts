// Asks the tool what edited quantities cost. The view multiplies and adds up nothing itself.

import { useLayoutEffect, useState } from "preact/hooks";
import { money } from "../../format";
import { type Args, type Host, messageOf } from "../../host";
import type { Replies } from "../../replies";
import type { Failure } from "../../session";
import type { PlanReply } from "./rows";

export type Pricing = Replies["price_buy_list"];

const TYPING_PAUSE = 250;

/** A server follows the active shop, which may no longer be the one that this list is of. */
export async function price(host: Host, plan: PlanReply, args: Args): Promise<Pricing> {
  const pricing = await host.call<Pricing>("price_buy_list", args);
  if (pricing.shop === plan.shop) return pricing;
  throw new Error(
    `This list is of '${plan.shop}', but the active shop is now '${pricing.shop}'. Ask for a new list.`,
  );
}

/** Only ever of these very arguments, so no total stands beside quantities that it is not of. */
export function usePricing(
  host: Host | undefined,
  plan: PlanReply,
  args: Args | undefined,
): { pricing?: Pricing; failure?: Failure } {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ question: string; pricing?: Pricing; failure?: Failure }>();
  const question = JSON.stringify([args, attempt]);

  useLayoutEffect(() => {
    if (!host || !args) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const found = await price(host, plan, args).then(
        (pricing) => ({ pricing }),
        (error) => ({ failure: { message: messageOf(error), retry: () => setAttempt(attempt + 1) } }),
      );
      if (isWanted) setAnswer({ question, ...found });
    }, TYPING_PAUSE);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [question]);

  return answer?.question === question ? answer : {};
}

/** How the whole list stands against its budget. */
export function againstBudget({ leftInBudget: left, totals, currency }: Pricing): string | undefined {
  if (left == null) return;
  const gap = totals.linesWithoutCost ? ", without the costs that are unknown" : "";
  return `${money(Math.abs(left), currency)} ${left < 0 ? "over" : "left of"} the budget${gap}`;
}
