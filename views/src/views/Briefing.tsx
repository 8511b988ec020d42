// The briefing: the day and the week, and what needs a look.

import { Days } from "../charts/Days";
import { later, span } from "../dates";
import { counted, figure, money, named } from "../format";
import type { Host } from "../host";
import { Page, type ViewProps } from "../parts/Page";
import { type Tile, Tiles } from "../parts/Tiles";
import type { Replies } from "../replies";
import { useSession } from "../session";
import { setup } from "../setup";

type Reply = Replies["get_briefing"];
type Stretch = NonNullable<Reply["day"]>;

const VERDICTS = { above: "Unusually high", below: "Unusually low", as_expected: "Within the usual range" };

export function Briefing({ first, host }: ViewProps<Reply>) {
  const session = useSession(first, host, { gist: ({ headline, items }) => ({ headline, items }) });
  const { reply } = session;
  const { day, week } = reply;
  const stretches = [day, week].filter((each) => each != null);
  const days = day && span({ from: day.firstDay, to: later(day.lastDay, 1) });
  return (
    <Page session={session} title={setup.title} about={[days ? `up to ${days}` : "no orders yet"]}>
      <p class="headline">{named(reply.headline)}</p>
      {stretches.length > 0 && <Tiles tiles={stretches.map((each) => tileOf(each, reply))} />}
      {reply.items.length > 0 && <Items reply={reply} host={host} />}
      <Days briefing={reply} />
    </Page>
  );
}

function tileOf(stretch: Stretch, { judgedOn, currency }: Reply): Tile {
  const orders = counted(stretch.orders, "order");
  const expected = figure(stretch.expected, judgedOn === "sales" ? "money" : "count", currency);
  const remarks = [
    judgedOn === "sales" && orders,
    stretch.expected != null && `${expected} expected`,
    stretch.verdict && VERDICTS[stretch.verdict],
  ];
  return {
    title: stretch.title,
    value: judgedOn === "sales" ? money(stretch.sales, currency) : orders,
    remark: remarks.filter(Boolean).join(" · "),
  };
}

function Items({ reply, host }: { reply: Reply; host: Host | undefined }) {
  return (
    <ol class="items" aria-label="What needs a look">
      {reply.items.map((item, place) => (
        <li key={item.title}>
          <div>
            <h2>{named(item.title)}</h2>
            <p>{named(item.detail)}</p>
            <p>
              <b>Next:</b> {named(item.nextStep)}
            </p>
          </div>
          <div class="stake">
            {item.moneyAtStake != null && (
              <p>
                <b>{money(item.moneyAtStake, reply.currency)}</b> at stake
              </p>
            )}
            {host?.say && (
              // By its number: a product's name must not reach the model as the merchant's own words.
              <button
                type="button"
                onClick={() => host.say?.(`Look into item ${place + 1} of the briefing.`)}
              >
                Look into it
              </button>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
