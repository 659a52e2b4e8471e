// What can be done to the current segment, or to all, besides typing.

import { backend } from "../backend/commands";
import type { DocumentInfo, Segment } from "../backend/types";
import { t } from "../messages";
import { afterSaving, replace } from "./editing";
import { reload } from "./loading";
import { notify, runInBackground } from "./notices";
import { currentSegment, storeSegments, useWorkspace } from "./workspace";

function withCurrent(operation: (segment: Segment, document: DocumentInfo) => Promise<void>): void {
  const segment = currentSegment(useWorkspace.getState());
  const document = useWorkspace.getState().opened?.document;
  if (segment && document) runInBackground(afterSaving(() => operation(segment, document)));
}

function isStillCurrent({ id }: Segment): boolean {
  return currentSegment(useWorkspace.getState())?.id === id;
}

function report(changed: Segment[]): void {
  storeSegments(changed);
  notify(
    "success",
    changed.length === 0
      ? t("Nothing had to change.")
      : t("Changed {segments, plural, one {# segment} other {# segments}}.", { segments: changed.length }),
  );
}

export function copySource(): void {
  const segment = currentSegment(useWorkspace.getState());
  if (segment) replace(segment.source, null);
}

/** Makes a candidate the target. Number zero stands for the fused translation. */
export function takeCandidate(number: number): void {
  withCurrent(async (segment) => {
    const trace = await backend.trace(segment.id);
    const candidate = number === 0 ? trace?.fusion?.candidate : trace?.candidates[number - 1];
    if (candidate && isStillCurrent(segment))
      replace({ text: candidate.text, tags: candidate.tags }, candidate.arm);
  });
}

/** Makes the target what the model writes without the memory. */
export function takePlainDraft(): void {
  withCurrent(async (segment) => {
    const plain = await backend.plainDraft(segment.id);
    if (!plain) notify("success", t("Your memory and your corrections have not changed this draft."));
    else if (isStillCurrent(segment)) replace({ text: plain.text, tags: plain.tags }, plain.arm);
  });
}

export function takeMatch(number: number): void {
  withCurrent(async (segment) => {
    const match = (await backend.matches(segment.id))[number - 1];
    if (match && isStillCurrent(segment)) replace(match.repaired ?? match.target, null);
  });
}

/** Splits the current segment at a code point of its source. */
export function split(at: number): void {
  withCurrent(({ id }) => backend.split(id, at).then(reload));
}

export function merge(): void {
  withCurrent(({ id }) => backend.merge(id).then(reload));
}

export function toggleLock(): void {
  withCurrent(async ({ id, is_locked }) => storeSegments(await backend.lock([id], !is_locked)));
}

export function tidyPersian(where: "here" | "everywhere"): void {
  withCurrent(async ({ id }, document) =>
    report(await backend.tidyPersian(document.id, where === "here" ? [id] : null)),
  );
}

export function replaceFound(where: "here" | "everywhere", replacement: string): void {
  const { query } = useWorkspace.getState().review;
  withCurrent(async ({ id }, document) =>
    report(await backend.replace(document.id, where === "here" ? [id] : null, query, replacement)),
  );
}
