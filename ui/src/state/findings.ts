// Dismissing findings. A dismissal holds for as long as the segment's translation stays as it is.

import { backend } from "../backend/commands";
import { afterSaving } from "./editing";
import { currentSegment, receive, useWork } from "./work";

export async function dismissFinding(document: number, number: number, message: string): Promise<void> {
  await afterSaving(async () => {
    for (const { id } of await backend.segments(document, [number]))
      receive([await backend.dismiss(id, message)]);
  });
}

export async function restoreFindings(): Promise<void> {
  const segment = currentSegment(useWork.getState());
  if (segment) receive([await afterSaving(() => backend.restoreFindings(segment.id))]);
}
