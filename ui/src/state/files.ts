// Opening, closing and exporting.

import { open, save } from "@tauri-apps/plugin-dialog";
import { flushSync } from "react-dom";

import { backend } from "../backend/commands";
import type {
  Backup,
  DocumentInfo,
  Format,
  Intake,
  Opened,
  Segment,
  VersionQuestion,
} from "../backend/types";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { fileName } from "../parts/wording";
import { BATCH_EXTENSION } from "./annotation";
import { refreshStartup, showDialog, useApp } from "./app";
import { afterSaving, goTo, saveAll } from "./editing";
import { areAllShown } from "./findings";
import { segmentsAround } from "./loading";
import { dismissAll, notify } from "./notices";
import { importResource } from "./resources";
import { abandon, isQueued, startTranslating, translate } from "./translating";
import { EMPTY_WORKSPACE, needsReview, useWorkspace } from "./workspace";

const PROJECT_EXTENSION = "tarjuman";
/** The formats whose translation is another kind of file. */
const OUTPUT_EXTENSIONS: Partial<Record<Format, string>> = { pdf: ".docx", trados: ".sdlrpx" };

export const PLAIN_INTAKE: Omit<Intake, "paths" | "from" | "to"> = {
  lines: false,
  columns: { sources: [], target: null, sheets: [] },
  encodings: {},
  domain: "",
  client: null,
  replaces: null,
  answers: {},
  memories: [],
  glossaries: [],
};

async function saveOrFail(): Promise<void> {
  if (!(await saveAll())) throw new Error(t("your last edit is not saved yet"));
}

/** Shows the document that `find` gives, at the next segment to review from where the work stopped. */
export async function showDocument(find: () => Promise<Opened>): Promise<void> {
  await saveOrFail();
  const opened = await find();
  abandon();
  const contents = await backend.contents(opened.document.id);
  const outline = Array.from(contents.outline);
  const last = ((await backend.lastEdited(opened.document.id)) ?? 1) - 1;
  const next = outline.findIndex((letter, index) => index >= last && needsReview(letter));
  const current = [next, outline.findIndex(needsReview), last].find((index) => index >= 0) ?? 0;
  const segments = await segmentsAround(opened.document.id, current, outline.length);
  const before = useWorkspace.getState();
  if (before.opened && before.opened.path !== opened.path) dismissAll();
  useWorkspace.setState({
    ...EMPTY_WORKSPACE,
    openings: before.openings + 1,
    opened: { ...opened, warnings: [] },
    outline,
    segments,
    settings: contents.settings,
    startingSettings: contents.starting_settings,
    rows: [...outline.keys()],
    current,
  });
  opened.warnings.forEach((warning) => notify("warning", warning));
  showDialog(null);
  await refreshStartup();
}

/** Imports files. It resolves to a question if the user must answer one before anything is imported. */
export async function importFiles(intake: Intake, joinsProject: boolean): Promise<VersionQuestion | null> {
  await saveOrFail();
  const outcome = await backend.import(intake, joinsProject);
  if ("question" in outcome) return outcome.question;
  await showDocument(() => Promise.resolve(outcome.opened));
  return null;
}

/** Opens files. With `joins`, documents are offered for the open project. Otherwise they may be another client's. */
export async function openPaths(paths: string[], joins = false): Promise<void> {
  const [first] = paths;
  if (first === undefined) return;
  const isBatch = first.toLowerCase().endsWith(`.${BATCH_EXTENSION}`);
  await saveOrFail();
  useApp.setState({ sheet: isBatch ? { batch: first } : null });
  if (isBatch) return;
  if (first.toLowerCase().endsWith(`.${PROJECT_EXTENSION}`)) return openProject(first);
  if (useWorkspace.getState().opened && paths.every((path) => /\.(tmx|tbx)$/i.test(path))) {
    for (const path of paths) {
      const messages = await importResource(/\.tmx$/i.test(path) ? "memory" : "glossary", path, false);
      messages.forEach((message, index) => notify(index === 0 ? "success" : "warning", message));
    }
    return;
  }
  for (const path of paths) await backend.checkSource(path);
  showDialog({ kind: "file", paths, joins });
}

function isInSamePair(one: DocumentInfo, other: DocumentInfo): boolean {
  return one.from.tag === other.from.tag && one.to.tag === other.to.tag;
}

export async function showOtherDocument(choose: (index: number) => number): Promise<void> {
  const { opened } = useWorkspace.getState();
  const document =
    opened?.documents[choose(opened.documents.findIndex(({ id }) => id === opened.document.id))];
  if (!document) return;
  const { job, settings } = useWorkspace.getState();
  await showDocument(() => Promise.resolve({ ...opened, document }));
  // Drafting all files goes on, and the one that is shown comes first.
  if (
    job &&
    job.kind !== "stopping" &&
    settings &&
    opened.documents.some(({ id }) => isQueued(id)) &&
    isInSamePair(document, opened.document)
  )
    void translate(settings);
}

/** Asks for the file that is the open document's new version. */
export async function importAgain(): Promise<void> {
  const document = useWorkspace.getState().opened?.document;
  if (!document) return;
  const path = await open({ title: t("Choose the changed source"), defaultPath: document.path ?? undefined });
  if (path === null) return;
  await backend.checkSource(path);
  showDialog({ kind: "file", paths: [path], joins: true, replaces: document.id });
}

export async function removeDocument(): Promise<void> {
  const { opened } = useWorkspace.getState();
  if (!opened) return;
  if (opened.documents.length < 2) throw new Error(t("a project’s only file cannot be taken out of it"));
  const documents = await afterSaving(() => backend.removeDocument(opened.document.id));
  await showDocument(() =>
    Promise.resolve({ ...opened, documents, document: documents[0] ?? opened.document }),
  );
  notify(
    "success",
    t("{name} is out of the project. Adding it again brings its work back.", { name: opened.document.name }),
  );
}

/** Opens a project, or offers its backups if it cannot be opened. */
export async function openProject(path: string): Promise<void> {
  await saveOrFail();
  let opened: Opened;
  try {
    opened = await backend.openProject(path);
  } catch (problem) {
    if ((await backend.backups(path)).length === 0) throw problem;
    showDialog({ kind: "backups", path, problem: String(problem) });
    return;
  }
  await showDocument(() => Promise.resolve(opened));
}

export function showBackups(): void {
  const path = useWorkspace.getState().opened?.path;
  if (path !== undefined) showDialog({ kind: "backups", path });
}

/** Restores a backup and opens it. A library has no document, so then the project that was open is reopened. */
export async function restoreBackup(path: string, backup: Backup): Promise<void> {
  const next = backup.documents.length > 0 ? path : useWorkspace.getState().opened?.path;
  await closeProject();
  const kept = await backend.restore(path, backup.path);
  notify(
    "success",
    kept === null
      ? t("Restored {file}", { file: fileName(path) })
      : t("Restored {file}. The file that it replaced is {kept}", { file: fileName(path), kept }),
  );
  showDialog(null);
  if (next !== undefined) await openProject(next);
}

export async function openSample(): Promise<void> {
  const { path, from, to, settings, correction } = await backend.sample();
  await importFiles({ ...PLAIN_INTAKE, paths: [path], from, to, answers: { [path]: true } }, false);
  useWorkspace.setState({ sampleCorrection: correction, isSideBySide: false });
  startTranslating(settings);
}

export async function chooseFile(joins = false): Promise<void> {
  const paths = await open({ title: t("Open a file to translate"), multiple: true });
  await openPaths(paths ?? [], joins && useWorkspace.getState().opened !== null);
}

export async function chooseFolder(): Promise<void> {
  const path = await open({ title: t("Open a folder to translate"), directory: true });
  if (path !== null) await openPaths([path]);
}

export async function chooseProject(): Promise<void> {
  const filters = [
    { name: t("Tarjuman projects and batches"), extensions: [PROJECT_EXTENSION, BATCH_EXTENSION] },
    { name: t("All files"), extensions: ["*"] },
  ];
  const path = await open({ title: t("Open a project"), filters });
  if (path !== null) await (path.endsWith(`.${BATCH_EXTENSION}`) ? openPaths([path]) : openProject(path));
}

export async function closeProject(): Promise<void> {
  await saveOrFail();
  abandon();
  await backend.closeProject();
  dismissAll();
  useWorkspace.setState(EMPTY_WORKSPACE);
}

/** Exports the document. If the check has any finding, the user sees that first. */
export async function checkAndExport(): Promise<void> {
  const { opened, panel } = useWorkspace.getState();
  if (!opened) return;
  const findings = await afterSaving(() => backend.findings(opened.document.id));
  const isListed = panel?.kind === "checks" && panel.isBeforeExport;
  if (findings.length === 0 || (isListed && areAllShown(findings))) return exportDocument();
  useWorkspace.setState({ panel: { kind: "checks", isBeforeExport: true } });
}

export async function exportDocument(): Promise<void> {
  const document = useWorkspace.getState().opened?.document;
  if (!document) return;
  const extension = OUTPUT_EXTENSIONS[document.format] ?? "$1";
  const defaultPath = (document.path ?? `${document.name}.txt`).replace(
    /(\.[^./\\]*)?$/,
    `.${document.to.tag}${extension}`,
  );
  const path = await save({ title: t("Export the translation"), defaultPath });
  if (path === null) return;
  await saveOrFail();
  const { warnings, findings } = await backend.export(document.id, path);
  const summary = t(
    "Exported to {path}{n, plural, =0 {} one {, with # finding in its translations} other {, with # findings in its translations}}",
    { path, n: findings.length },
  );
  dismissAll();
  if (warnings.length === 0) notify("success", summary);
  warnings.forEach((warning) => notify("warning", t("Exported to {path}, but {warning}", { path, warning })));
}

/** Goes to a segment of any of the project's documents. */
export async function visit({ document, number }: Pick<Segment, "document" | "number">): Promise<void> {
  const { opened } = useWorkspace.getState();
  if (opened && opened.document.id !== document)
    await showOtherDocument(() => opened.documents.findIndex(({ id }) => id === document));
  flushSync(() => goTo(number - 1));
  focusEditor();
}
