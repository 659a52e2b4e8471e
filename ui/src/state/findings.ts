// Dismissing findings. A dismissal holds for as long as the segment's translation stays as it is.

import { backend } from "../backend/commands";
import type { Finding } from "../backend/types";
import { t } from "../messages";
import { afterSaving } from "./editing";
import { notify } from "./notices";
import { currentSegment, storeSegments, useWorkspace } from "./workspace";

export async function dismissFinding(document: number, number: number, message: string): Promise<void> {
  await afterSaving(async () => {
    for (const { id } of await backend.segments(document, [number]))
      storeSegments([await backend.dismiss(id, message)]);
  });
  notify(
    "success",
    t(
      "Dismissed in segment {number}: {message}. To show it again, press Ctrl+P and choose the command for dismissed findings.",
      { number, message },
    ),
  );
}

let shown = new Set<string>();
const keyOf = ({ segment, message }: Finding): string => `${segment} ${message}`;

/** Records what the check's panel lists, so that an export can tell whether the user has seen every finding. */
export function setShownFindings(findings: Finding[]): void {
  shown = new Set(findings.map(keyOf));
}

export function areAllShown(findings: Finding[]): boolean {
  return findings.every((finding) => shown.has(keyOf(finding)));
}

export async function restoreFindings(): Promise<void> {
  const segment = currentSegment(useWorkspace.getState());
  if (segment) storeSegments([await afterSaving(() => backend.restoreFindings(segment.id))]);
}
