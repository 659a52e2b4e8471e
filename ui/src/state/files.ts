// Opening, closing and exporting.

import { open, save } from "@tauri-apps/plugin-dialog";
import { flushSync } from "react-dom";

import { backend, type Import, type Opened } from "../backend/commands";
import type { Segment, Settings } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { count } from "../parts/wording";
import { refreshStartup, showDialog, useApp } from "./app";
import { BATCH_EXTENSION } from "./desk";
import { afterSaving, goTo, saveAll } from "./editing";
import { segmentsAround } from "./loading";
import { notify } from "./notices";
import { importResource } from "./resources";
import { abandon, startTranslating } from "./translating";
import { needsReview, NO_WORK, useWork } from "./work";

const PROJECT_EXTENSION = "tarjuman";

export const PLAIN_IMPORT: Omit<Import, "paths" | "from" | "to"> = {
  lines: false,
  columns: { sources: [], target: null },
  domain: "",
  joins_project: false,
  memories: [],
  glossaries: [],
};

async function saveOrFail(): Promise<void> {
  if (!(await saveAll())) throw new Error("your last edit is not saved yet");
}

/** Shows the document that `find` gives, at its first segment that needs review. */
export async function showDocument(find: () => Promise<Opened>): Promise<void> {
  await saveOrFail();
  const opened = await find();
  abandon();
  const contents = await backend.contents(opened.document.id);
  const outline = Array.from(contents.outline);
  const current = Math.max(0, outline.findIndex(needsReview));
  const segments = await segmentsAround(opened.document.id, current, outline.length);
  useWork.setState({
    ...NO_WORK,
    opened: { ...opened, warnings: [] },
    outline,
    segments,
    settings: contents.settings,
    rows: [...outline.keys()],
    current,
  });
  opened.warnings.forEach((warning) => notify("warning", warning));
  showDialog(null);
  await refreshStartup();
}

/** Without `settings`, no model runs. */
export async function importFile(source: Import, settings: Settings | null): Promise<void> {
  await showDocument(() => backend.import(source));
  if (settings) startTranslating(settings);
}

export async function openPaths(paths: string[]): Promise<void> {
  const [first] = paths;
  if (first === undefined) return;
  const isBatch = first.toLowerCase().endsWith(`.${BATCH_EXTENSION}`);
  await saveOrFail();
  useApp.setState({ sheet: isBatch ? { batch: first } : null });
  if (isBatch) return;
  if (first.toLowerCase().endsWith(`.${PROJECT_EXTENSION}`)) return openProject(first);
  if (useWork.getState().opened && paths.every((path) => /\.(tmx|tbx)$/i.test(path))) {
    for (const path of paths) {
      const messages = await importResource(/\.tmx$/i.test(path) ? "memory" : "glossary", path, false);
      messages.forEach((message, index) => notify(index === 0 ? "success" : "warning", message));
    }
    return;
  }
  for (const path of paths) await backend.checkSource(path);
  showDialog({ kind: "file", paths });
}

export async function showOtherDocument(choose: (index: number) => number): Promise<void> {
  const { opened } = useWork.getState();
  const document =
    opened?.documents[choose(opened.documents.findIndex(({ id }) => id === opened.document.id))];
  if (document) await showDocument(() => Promise.resolve({ ...opened, document }));
}

export function importAgain(): void {
  const path = useWork.getState().opened?.document.path;
  if (path) showDialog({ kind: "file", paths: [path], isAgain: true });
  else notify("warning", "This document did not come from a file.");
}

export async function removeDocument(): Promise<void> {
  const { opened } = useWork.getState();
  if (!opened) return;
  if (opened.documents.length < 2) throw new Error("a project's only file cannot be taken out of it");
  const documents = await afterSaving(() => backend.removeDocument(opened.document.id));
  await showDocument(() =>
    Promise.resolve({ ...opened, documents, document: documents[0] ?? opened.document }),
  );
  notify("success", `${opened.document.name} is out of the project. Adding it again brings its work back.`);
}

export function openProject(path: string): Promise<void> {
  return showDocument(() => backend.openProject(path));
}

export async function openSample(): Promise<void> {
  const { path, from, to, settings } = await backend.sample();
  await importFile({ ...PLAIN_IMPORT, paths: [path], from, to }, settings);
}

export async function chooseFile(): Promise<void> {
  await openPaths((await open({ title: "Open a file to translate", multiple: true })) ?? []);
}

export async function chooseProject(): Promise<void> {
  const filters = [
    { name: "Tarjuman projects and batches", extensions: [PROJECT_EXTENSION, BATCH_EXTENSION] },
    { name: "All files", extensions: ["*"] },
  ];
  const path = await open({ title: "Open a project", filters });
  if (path !== null) await (path.endsWith(`.${BATCH_EXTENSION}`) ? openPaths([path]) : openProject(path));
}

export async function closeProject(): Promise<void> {
  await saveOrFail();
  abandon();
  await backend.closeProject();
  useWork.setState(NO_WORK);
}

/** With any finding, the user sees those first. */
export async function checkAndExport(): Promise<void> {
  const { opened, panel } = useWork.getState();
  if (!opened) return;
  const wasShown = panel?.kind === "checks" && panel.isBeforeExport;
  if (wasShown || (await afterSaving(() => backend.findings(opened.document.id))).length === 0)
    return exportDocument();
  useWork.setState({ panel: { kind: "checks", isBeforeExport: true } });
}

export async function exportDocument(): Promise<void> {
  const document = useWork.getState().opened?.document;
  if (!document) return;
  const defaultPath = (document.path ?? `${document.name}.txt`).replace(
    /(\.[^./\\]*)?$/,
    `.${document.to.tag}$1`,
  );
  const path = await save({ title: "Export the translation", defaultPath });
  if (path === null) return;
  await saveOrFail();
  const { untranslated } = await backend.export(document.id, path);
  if (untranslated === 0) notify("success", `Exported to ${path}`);
  else
    notify(
      "warning",
      `Exported to ${path}, with ${count(untranslated, "segment")} still in ${document.from.name}`,
    );
}

/** Goes to a segment of any of the project's documents. */
export async function visit({ document, number }: Pick<Segment, "document" | "number">): Promise<void> {
  const { opened } = useWork.getState();
  if (opened && opened.document.id !== document)
    await showOtherDocument(() => opened.documents.findIndex(({ id }) => id === document));
  flushSync(() => goTo(number - 1));
  focusEditor();
}
