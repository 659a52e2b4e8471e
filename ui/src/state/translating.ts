// The job that fills in the open document.

import { backend, type JobEvent } from "../backend/commands";
import type { DocumentInfo, Segment, Settings, Summary } from "../backend/types";
import { sentence } from "../parts/wording";
import { remoteHosts, showDialog, useApp } from "./app";
import { storeNewDrafts } from "./learning";
import { dismissAbout, notify, runInBackground } from "./notices";
import { currentSegment, useWorkspace } from "./workspace";

/** The token of the running job. The events of any other job are ignored. */
let running: symbol | null = null;

/** The warnings of the last job, which the next one outdates. */
let warnings: string[] = [];

/** The files of a project that are drafted one after the other, the open one first. */
let queue: { path?: string; documents: number[] } = { documents: [] };

/** Has the next job go on to those of `documents` that are in the open one's languages and lack translations. */
export function queueDocuments(documents: DocumentInfo[]): void {
  const { opened } = useWorkspace.getState();
  const isDue = ({ from, to, translated, segments }: DocumentInfo): boolean =>
    from.tag === opened?.document.from.tag && to.tag === opened.document.to.tag && translated < segments;
  queue = { path: opened?.path, documents: documents.filter(isDue).map(({ id }) => id) };
}

export function isQueued(document: number): boolean {
  return queue.path === useWorkspace.getState().opened?.path && queue.documents.includes(document);
}

export async function translate(settings: Settings, again = false): Promise<void> {
  const workspace = useWorkspace.getState();
  if (!workspace.opened) return;
  const job = (running = Symbol());
  warnings.forEach((warning) => dismissAbout(sentence(warning)));
  warnings = [];
  const storeDrafts = (segments: Segment[]): void => {
    if (useWorkspace.getState().opened?.path === workspace.opened?.path) storeNewDrafts(segments);
  };
  const listen = (event: JobEvent): void => {
    if (event.kind === "warning") {
      warnings.push(event.message);
      notify("warning", event.message);
    } else if (running === job && useWorkspace.getState().job?.kind !== "stopping")
      useWorkspace.setState({ job: event });
  };
  useWorkspace.setState({ settings, job: { kind: "starting" }, jobFailure: null, failedDownloads: [] });
  const cursor = currentSegment(workspace)?.id ?? 0;
  const draft = async (document: number, redoes: boolean): Promise<Summary> => {
    const request = { settings, again: redoes, skip_scores: false };
    const summary = await backend.translate(document, request, cursor, storeDrafts, listen);
    if (!summary.is_cancelled) queue.documents = queue.documents.filter((other) => other !== document);
    // The lines of a `file:` model are those of one document.
    const next = settings.arms.some((arm) => arm.startsWith("file:"))
      ? undefined
      : queue.documents.find(isQueued);
    return summary.is_cancelled || running !== job || next === undefined ? summary : draft(next, false);
  };
  const ending = await draft(workspace.opened.document.id, again).then(
    (summary) => ({
      backend: summary.backend || workspace.backend,
      failedDownloads: summary.failed_downloads,
    }),
    (error: unknown) => ({ jobFailure: String(error) }),
  );
  if (running !== job) return;
  running = null;
  useWorkspace.setState({ job: null, ...ending });
  for (const { cause } of useWorkspace.getState().failedDownloads) dismissAbout(cause);
}

/** Tells the project if the user has changed whether it hides personal data. Nothing else turns that off. */
export async function choosePrivacy(before: Settings, { pseudonymize }: Settings): Promise<void> {
  if (!pseudonymize && !before.pseudonymize) return;
  await backend.setPseudonymize(pseudonymize);
  useWorkspace.setState(({ settings, startingSettings }) => ({
    settings: settings && { ...settings, pseudonymize },
    startingSettings: startingSettings && { ...startingSettings, pseudonymize },
  }));
}

/** Starts a translation. Any data that is to be hidden is previewed first, and the job starts from there. */
export function startTranslating(settings: Settings, again = false): void {
  const isRemote = remoteHosts(useApp.getState().startup, [...settings.arms, settings.enhancer]).length > 0;
  const hides = settings.pseudonymize || (isRemote && !settings.trusts_servers);
  showDialog(hides ? { kind: "privacy", settings, again } : null);
  if (!hides) void translate(settings, again);
}

export function stop(): void {
  if (!running) return;
  useWorkspace.setState({ job: { kind: "stopping" } });
  runInBackground(backend.cancel("translate"));
}

/** Lets go of the running job, when another document takes the window. */
export function abandon(): void {
  stop();
  running = null;
}
