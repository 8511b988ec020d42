// The frame of the sales and profit views.

import type { ComponentChildren } from "preact";
import { Filters } from "../../parts/Filters";
import { Page } from "../../parts/Page";
import { Empty } from "../../parts/States";
import type { Session } from "../../session";
import { setup } from "../../setup";
import { Controls } from "./Controls";
import { covered, type Report } from "./report";
import { Totals } from "./Totals";

export function ReportPage({ session, children }: { session: Session<Report>; children: ComponentChildren }) {
  const { period, comparison } = session.reply;
  const about = [covered(period), comparison && `against ${covered(comparison.period)}`];
  return (
    <Page session={session} title={setup.title} about={about} controls={<Controls session={session} />}>
      <Filters session={session} />
      {period.coverage === "none" ? (
        <Empty title="No sales data for this period" />
      ) : (
        <>
          {children}
          <Totals reply={session.reply} />
        </>
      )}
    </Page>
  );
}
