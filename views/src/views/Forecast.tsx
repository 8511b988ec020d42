// The forecast: every product as a bar, or one product or style with its history.

import { Bars } from "../charts/Bars";
import { Demand, type Detail } from "../charts/Demand";
import { day, span } from "../dates";
import { counted, named, number, percent, UNKNOWN, words } from "../format";
import { Figure, Folded } from "../parts/Figure";
import { Filters, rememberName } from "../parts/Filters";
import { List } from "../parts/List";
import { Notes } from "../parts/Notes";
import { Page, PartOfRows, type ViewProps } from "../parts/Page";
import { Select } from "../parts/Select";
import { Empty } from "../parts/States";
import { type Tile, Tiles } from "../parts/Tiles";
import type { Replies } from "../replies";
import { type Session, useSession } from "../session";
import { setup } from "../setup";

type DemandForecast = Replies["forecast_demand"];
type Product = DemandForecast["forecasts"][number];
type Style = NonNullable<DemandForecast["styles"]>[number];

const DAYS = [14, 28, 56, 91, 182, 364];

export function Forecast({ first, host }: ViewProps<DemandForecast>) {
  const session = useSession(first, host, {
    paging: { list: () => "forecasts", needsAll: () => false },
    gist: ({ period, forecasts }) => ({
      period,
      firstForecasts: forecasts
        .slice(0, 10)
        .map(({ detail, ...rest }) => ({ ...rest, runsOutOn: detail?.runsOutOn })),
    }),
  });
  const { reply, ask } = session;
  const product = reply.forecasts.find((each) => each.detail);
  const name = product?.productName ?? reply.styles?.find((each) => each.detail)?.style;
  const days = [...new Set([...DAYS, reply.days])].sort((one, other) => one - other);
  const controls = (
    <Select
      label="Days ahead"
      value={`${reply.days}`}
      choices={days.map((each) => [`${each}`, counted(each, "day")])}
      onChange={(each) => ask({ days: +each })}
    />
  );
  return (
    <Page
      session={session}
      title={name ? `${setup.title}: ${name}` : setup.title}
      about={[span(reply.period)]}
      controls={controls}
    >
      <Filters session={session} />
      {reply.styles?.map((style) => (
        <OfStyle key={style.style} style={style} days={reply.days} />
      ))}
      {product?.detail ? (
        <Explained detail={product.detail} tiles={tilesOf(reply, product, product.detail)} />
      ) : (
        <Products session={session} />
      )}
    </Page>
  );
}

function upperTitle({ serviceLevel }: DemandForecast): string {
  return `At most, ${serviceLevel.toLocaleString("en-US", { style: "percent", maximumFractionDigits: 1 })} likely`;
}

function tilesOf(reply: DemandForecast, product: Product, { stock, runsOutOn }: Detail): Tile[] {
  const ahead = { value: runsOutOn ? day(runsOutOn) : "Not in a year", remark: "at the expected demand" };
  const runsOut = stock == null ? { value: UNKNOWN } : stock > 0 ? ahead : { value: "Sold out" };
  return [
    {
      title: `Expected in ${counted(reply.days, "day")}`,
      value: number(product.expectedUnits),
      remark: `${number(product.unitsLast30Days)} sold in the last 30`,
    },
    { title: upperTitle(reply), value: number(product.upperUnits) },
    { title: "In stock", value: number(stock) },
    { title: "Runs out", ...runsOut },
  ];
}

function Explained({ detail, tiles }: { detail: Detail; tiles: Tile[] }) {
  return (
    <>
      <Tiles tiles={tiles} />
      {detail.weeks.length ? (
        <Demand title="Units a week" detail={detail} />
      ) : (
        <Empty title="Nothing to draw">It has no recent sales.</Empty>
      )}
      <Folded title="How it was reached">
        <Notes notes={detail.method} label="Steps" />
      </Folded>
    </>
  );
}

function OfStyle({ style, days }: { style: Style; days: number }) {
  const tiles = [
    { title: `Expected in ${counted(days, "day")}`, value: number(style.expectedUnits) },
    { title: "Sold in the last 30 days", value: number(style.unitsLast30Days) },
  ];
  return (
    <>
      {style.detail && <Explained detail={style.detail} tiles={tiles} />}
      <List
        title={`Sizes of ${named(style.style)}`}
        isOpen
        rows={style.sizes}
        columns={[
          {
            title: "Size",
            cell: ({ size }) => (style.missingSizes.includes(size) ? `${size} (missing)` : size),
          },
          { title: "Share", cell: (size) => percent(size.sharePercent) },
          { title: "Expected", cell: (size) => number(size.expectedUnits) },
          { title: "In stock", cell: (size) => number(size.stock) },
        ]}
      />
    </>
  );
}

function Products({ session }: { session: Session<DemandForecast> }) {
  const { reply, host, ask } = session;
  if (!reply.forecasts.length) return <Empty title="No product to forecast" />;
  const title = `Units expected in ${counted(reply.days, "day")}`;
  const facts: [string, (product: Product) => string][] = [
    ["Expected", (product) => number(product.expectedUnits)],
    [upperTitle(reply), (product) => number(product.upperUnits)],
    ["Sold in the last 30 days", (product) => number(product.unitsLast30Days)],
    ["Basis", (product) => words(product.basis)],
  ];

  function open({ productId, productName }: Product) {
    rememberName("sku", productId, productName);
    ask({ sku: productId, style: undefined, category: undefined, limit: undefined });
  }

  return (
    <Figure
      title={title}
      legend={[
        ["now", "Expected"],
        ["earlier", upperTitle(reply)],
      ]}
      rows={reply.forecasts}
      columns={[
        { title: "Product", cell: (product) => named(product.productName) },
        { title: "SKU", cell: (product) => product.sku, isText: true },
        ...facts.map(([title, cell]) => ({ title, cell })),
      ]}
    >
      <Bars
        label={title}
        bars={reply.forecasts.map((product) => ({
          title: named(product.productName),
          facts: facts.map(([name, of]) => [name, of(product)]),
          text: number(product.expectedUnits),
          value: product.expectedUnits,
          beneath: product.upperUnits,
          pick: host && (() => open(product)),
        }))}
      />
      <PartOfRows session={session} noun="products" />
    </Figure>
  );
}
