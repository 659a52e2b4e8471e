import type { JSX } from "react";

import type { Segment, Trace } from "../backend/types";
import { t } from "../messages";
import { Warnings } from "../parts/Problem";
import { describeFailure } from "../parts/wording";

/** What the check found in the segment, and what went wrong while it was drafted. */
export function Findings({ segment, trace }: { segment: Segment; trace: Trace | null }): JSX.Element | null {
  const findings = [
    ...segment.warnings,
    ...(trace?.failures.map(describeFailure) ?? []),
    ...(trace?.notes ?? []),
  ];
  if (findings.length === 0) return null;
  return (
    <section className="findings">
      <h3>{t("Findings")}</h3>
      <Warnings warnings={[...new Set(findings)]} />
    </section>
  );
}
