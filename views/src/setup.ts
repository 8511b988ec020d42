// What Python wrote into the page: see tango_desktop/views/pages.py.

import type { Answer } from "./host";

export interface Measure {
  /** As an argument spells it. */
  name: string;
  title: string;
  type: "money" | "percent" | "count" | "quantity";
}

interface Dimension {
  title: string;
  isPeriod: boolean;
  /** In their own order, where it has a fixed few. */
  keys: string[];
}

interface Setup {
  tool: string;
  title: string;
  version: string;
  mayOrder: boolean;
  /** By their names in a reply. */
  measures: Record<string, Measure>;
  dimensions: Record<string, Dimension>;
  periods: string[];
  /** Of the currencies that do not have two decimals. */
  digits: Record<string, number>;
  /** Only in a page that `--html` wrote. */
  saved?: Answer;
}

export const setup: Setup = JSON.parse(document.getElementById("setup")?.textContent ?? "");

export function measure(field: string): Measure {
  return setup.measures[field] ?? { name: field, title: field, type: "count" };
}

export function dimension(name: string): Dimension {
  return setup.dimensions[name] ?? { title: name, isPeriod: false, keys: [] };
}
