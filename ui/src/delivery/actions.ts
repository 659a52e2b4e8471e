// What is done to a whole job, or to many of its segments.

import { open, save } from "@tauri-apps/plugin-dialog";

import { backend } from "../backend/commands";
import type { BilingualFormat, BulkAction } from "../backend/types";
import { t } from "../messages";
import { fileName } from "../parts/wording";
import { showDialog } from "../state/app";
import { afterSaving } from "../state/editing";
import { redraft } from "../state/learning";
import { reload } from "../state/loading";
import { notify } from "../state/notices";
import { useWorkspace } from "../state/workspace";

const BULK_REPORTS: Record<BulkAction, (n: number) => string> = {
  confirm: (n) => t("Confirmed {n, plural, one {# segment} other {# segments}}", { n }),
  lock: (n) => t("Locked {n, plural, one {# segment} other {# segments}}", { n }),
  unlock: (n) => t("Unlocked {n, plural, one {# segment} other {# segments}}", { n }),
};
const BILINGUAL_NAMES: Record<BilingualFormat, { title: string; ending: string }> = {
  "review-docx": { title: t("Export for review"), ending: "review.docx" },
  xliff: { title: t("Export for review"), ending: "review.xlf" },
  tmx: { title: t("Export the job’s memory"), ending: "tmx" },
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
    warnings.push(...done.warnings.map((warning) => t("In {name}, {warning}", { name, warning })));
  }
  if (matches === 0) return { matches, messages: [t("The memory has no exact match for an empty segment")] };
  await afterSaving(reload);
  const summary = t(
    "Filled {matches, plural, one {# segment} other {# segments}} from the memory{inContext, plural, =0 {} other {, # of them with a context match}}",
    { matches, inContext },
  );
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
  notify("success", BULK_REPORTS[action](changed));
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
  return [t("Exported {n, plural, one {# file} other {# files}} to {path}", { n: documents.length, path })];
}

/** Asks for the reviewer's file, and shows its changes. */
export async function takeReviewBack(): Promise<void> {
  const filters = [
    { name: t("Reviews"), extensions: ["docx", "xlf", "xliff", "xml"] },
    { name: t("All files"), extensions: ["*"] },
  ];
  const path = await open({ title: t("Open the reviewer’s file"), filters });
  if (path === null) return;
  const { changes, comments, warnings } = await afterSaving(() => backend.importReview(path));
  await afterSaving(reload);
  showReview();
  notify(
    "success",
    t(
      "{file} has {changes, plural, one {# new change} other {# new changes}} and {comments, plural, one {# new comment} other {# new comments}}",
      { file: fileName(path), changes, comments },
    ),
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
  const parent = await open({
    title: t("Choose where the folder {name} goes", { name: jobName() }),
    directory: true,
  });
  if (parent === null) return [];
  const folder = `${parent}${parent.includes("\\") ? "\\" : "/"}${jobName()}`;
  const { documents, copied, warnings } = await afterSaving(() => backend.deliver(folder));

  return [
    t(
      "Delivered {n, plural, one {# translated file} other {# translated files}}{copied, plural, =0 {} one { and # other file} other { and # other files}} to {folder}",
      { n: documents.length, copied, folder },
    ),
    ...documents.flatMap(([name, exported]) =>
      exported.warnings.map((warning) => t("In {name}, {warning}", { name, warning })),
    ),
    ...warnings,
  ];
}
