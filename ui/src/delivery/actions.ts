// What is done to a whole job, or to many of its segments.

import { open, save } from "@tauri-apps/plugin-dialog";

import { backend } from "../backend/commands";
import type { BilingualFormat, BulkAction } from "../backend/types";
import { count, fileName } from "../parts/wording";
import { showDialog } from "../state/app";
import { afterSaving } from "../state/editing";
import { redraft } from "../state/learning";
import { reload } from "../state/loading";
import { notify } from "../state/notices";
import { useWorkspace } from "../state/workspace";

const BULK_VERBS: Record<BulkAction, string> = { confirm: "Confirmed", lock: "Locked", unlock: "Unlocked" };
const BILINGUAL_NAMES: Record<BilingualFormat, { title: string; ending: string }> = {
  "review-docx": { title: "Export for review", ending: "review.docx" },
  xliff: { title: "Export for review", ending: "review.xlf" },
  tmx: { title: "Export the job’s memory", ending: "tmx" },
};

/** The name of the open project without its extension, such as `letter.de`. */
export function jobName(): string {
  return fileName(useWorkspace.getState().opened?.path ?? "").replace(/\.[^.]*$/, "");
}

export function togglePreview(): void {
  useWorkspace.setState(({ panel }) => ({ panel: panel?.kind === "preview" ? null : { kind: "preview" } }));
}

export function showReview(): void {
  showDialog(null);
  useWorkspace.setState({ panel: { kind: "review" } });
}

/** Fills all files with the memory's exact matches, and resolves to the messages for the user. */
export async function fillFromMemory(): Promise<{ matches: number; messages: string[] }> {
  let matches = 0;
  let inContext = 0;
  const warnings: string[] = [];
  for (const { id, name } of await afterSaving(backend.documents)) {
    const done = await backend.pretranslate(id);
    matches += done.matches;
    inContext += done.context_matches;
    warnings.push(...done.warnings.map((warning) => `In ${name}, ${warning}`));
  }
  if (matches === 0) return { matches, messages: ["The memory has no exact match for an empty segment"] };
  await afterSaving(reload);
  const summary = `Filled ${count(matches, "segment")} from the memory, ${inContext} of them with a context match`;
  return { matches, messages: [summary, ...warnings] };
}

/** Pre-translates, and says what came of it. With `isQuiet`, nothing is said if there is no match. */
export async function pretranslate(isQuiet = false): Promise<void> {
  if (!useWorkspace.getState().opened) return;
  const { matches, messages } = await fillFromMemory();
  if (matches === 0 && isQuiet) return;
  messages.forEach((message, index) => notify(index === 0 ? "success" : "warning", message));
}

/** Confirms, locks or unlocks the segments that the grid shows. */
export async function changeShown(action: BulkAction): Promise<void> {
  const { opened, rows } = useWorkspace.getState();
  if (!opened) return;
  const numbers = rows.map((index) => index + 1);
  const { changed, warnings } = await afterSaving(() =>
    backend.changeAll(opened.document.id, numbers, action),
  );
  await afterSaving(reload);
  notify("success", `${BULK_VERBS[action]} ${count(changed, "segment")}`);
  warnings.forEach((warning) => notify("warning", warning));
  if (action === "confirm") void redraft("nearby");
}

/** Exports the files of the open one's language pair in both languages. */
export async function exportBilingual(format: BilingualFormat): Promise<string[]> {
  const current = useWorkspace.getState().opened?.document;
  const { title, ending } = BILINGUAL_NAMES[format];
  const path = current ? await save({ title, defaultPath: `${jobName()}.${ending}` }) : null;
  if (!current || path === null) return [];
  const documents = (await afterSaving(backend.documents))
    .filter(({ from, to }) => from.tag === current.from.tag && to.tag === current.to.tag)
    .map(({ id }) => id);
  await backend.exportBilingual(documents, format, path);
  return [`Exported ${count(documents.length, "file")} to ${path}`];
}

/** Asks for the reviewer's file, and shows its changes. */
export async function takeReviewBack(): Promise<void> {
  const filters = [
    { name: "Reviews", extensions: ["docx", "xlf", "xliff", "xml"] },
    { name: "All files", extensions: ["*"] },
  ];
  const path = await open({ title: "Open the reviewer’s file", filters });
  if (path === null) return;
  const { changes, comments, warnings } = await afterSaving(() => backend.importReview(path));
  await afterSaving(reload);
  showReview();
  notify(
    "success",
    `${fileName(path)} has ${count(changes, "new change")} and ${count(comments, "new comment")}`,
  );
  warnings.forEach((warning) => notify("warning", warning));
}

export async function settleChanges(changes: number[], verdict: "accept" | "reject"): Promise<void> {
  await afterSaving<unknown>(() =>
    verdict === "accept" ? backend.acceptChanges(changes) : backend.rejectChanges(changes),
  );
  await afterSaving(reload);
  if (verdict === "accept") void redraft("nearby");
}

/** Writes all files into a new folder, within one that the user chooses. */
export async function deliver(): Promise<string[]> {
  const parent = await open({ title: `Choose where the folder ${jobName()} goes`, directory: true });
  if (parent === null) return [];
  const folder = `${parent}${parent.includes("\\") ? "\\" : "/"}${jobName()}`;
  const { documents, copied, warnings } = await afterSaving(() => backend.deliver(folder));
  const others = copied > 0 ? ` and ${count(copied, "other file")}` : "";
  return [
    `Delivered ${count(documents.length, "translated file")}${others} to ${folder}`,
    ...documents.flatMap(([name, exported]) => exported.warnings.map((warning) => `In ${name}, ${warning}`)),
    ...warnings,
  ];
}
