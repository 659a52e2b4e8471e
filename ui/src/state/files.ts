// Opening, closing and exporting.

import { open, save } from "@tauri-apps/plugin-dialog";

import { backend, type Import, type Opened } from "../backend/commands";
import type { Settings } from "../backend/types";
import { count } from "../parts/wording";
import { refreshStartup, showDialog } from "./app";
import { saveAll } from "./editing";
import { notify } from "./notices";
import { abandon, translate } from "./translating";
import { needsReview, NO_WORK, useWork } from "./work";

const PROJECT_EXTENSION = "tarjuman";

async function saveOrFail(): Promise<void> {
  if (!(await saveAll())) throw new Error("your last edit is not saved yet");
}

/** Shows the document that `find` gives, at its first segment that needs review. */
export async function showDocument(find: () => Promise<Opened>): Promise<void> {
  await saveOrFail();
  const opened = await find();
  abandon();
  const { segments, settings } = await backend.contents(opened.document.id);
  useWork.setState({
    ...NO_WORK,
    opened,
    segments,
    settings,
    rows: [...segments.keys()],
    current: Math.max(0, segments.findIndex(needsReview)),
  });
  showDialog(null);
  await refreshStartup();
}

/** Without `settings`, no model runs. */
export async function importFile(source: Import, settings: Settings | null): Promise<void> {
  await showDocument(() => backend.import(source));
  if (settings) void translate(settings);
}

export async function openPath(path: string): Promise<void> {
  if (path.toLowerCase().endsWith(`.${PROJECT_EXTENSION}`)) return openProject(path);
  await backend.checkSource(path);
  showDialog({ kind: "file", path });
}

export function openProject(path: string): Promise<void> {
  return showDocument(() => backend.openProject(path));
}

export async function openSample(): Promise<void> {
  const { path, from, to, settings } = await backend.sample();
  await importFile({ path, from, to, lines: false, domain: "" }, settings);
}

export async function chooseFile(): Promise<void> {
  const path = await open({ title: "Open a file to translate" });
  if (path !== null) await openPath(path);
}

export async function chooseProject(): Promise<void> {
  const filters = [
    { name: "Tarjuman projects", extensions: [PROJECT_EXTENSION] },
    { name: "All files", extensions: ["*"] },
  ];
  const path = await open({ title: "Open a project", filters });
  if (path !== null) await openProject(path);
}

export async function closeProject(): Promise<void> {
  await saveOrFail();
  abandon();
  await backend.closeProject();
  useWork.setState(NO_WORK);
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
