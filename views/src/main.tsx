// Starts the view that the page names.

import { type ComponentType, render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { type Listener, messageOf } from "./host";
import type { ViewProps } from "./parts/Page";
import { Failed, Loading } from "./parts/States";
import { setup } from "./setup";
import { Briefing } from "./views/Briefing";
import { Change } from "./views/Change";
import { Customers } from "./views/Customers";
import { Forecast } from "./views/Forecast";
import { Plan } from "./views/Plan";
import { Profit } from "./views/Profit";
import { Sales } from "./views/Sales";

declare const tangoBridge: typeof import("./bridge");

const VIEWS = {
  get_briefing: Briefing,
  sales_report: Sales,
  profit_report: Profit,
  explain_sales_change: Change,
  customer_report: Customers,
  forecast_demand: Forecast,
  plan_purchases: Plan,
};
// The server gives each view its own tool's reply.
const View = VIEWS[setup.tool as keyof typeof VIEWS] as ComponentType<
  ViewProps<never>
> as ComponentType<ViewProps>;

function Guarded(props: ViewProps) {
  const [error] = useErrorBoundary();
  return error ? <Failed message="This reply could not be drawn. Ask again." /> : <View {...props} />;
}

// Until a host names its own.
document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches
  ? "dark"
  : "light";

const root = document.body.appendChild(document.createElement("main"));
let answers = 0;
const listener: Listener = {
  answered: (first, host) => render(<Guarded key={++answers} first={first} host={host} />, root),
  failed: (message) => render(<Failed message={message} />, root),
};

if (setup.saved) {
  root.className = "saved";
  document.title = `${setup.title}: ${setup.saved.reply.shop}`;
  listener.answered(setup.saved);
} else {
  render(<Loading />, root);
  tangoBridge.connect(setup.version, listener).catch((error) => listener.failed(messageOf(error)));
}
