// Loads the window again in another language, and returns to the project that was open.

import { closeProject, openProject, showOtherDocument } from "../state/files";
import { useWorkspace } from "../state/workspace";

const KEY = "restart";

/** What was open before a restart. The start page has neither. */
interface Place {
  project?: string;
  document?: number;
}

export async function restart(): Promise<void> {
  const { opened } = useWorkspace.getState();
  const place: Place = { project: opened?.path, document: opened?.document.id };
  await closeProject();
  sessionStorage.setItem(KEY, JSON.stringify(place));
  location.reload();
}

/** Opens what was open before a restart. Returns false if there was none, as the program has just started. */
export async function resumeAfterRestart(): Promise<boolean> {
  const stored = sessionStorage.getItem(KEY);
  if (stored === null) return false;
  const { project, document } = JSON.parse(stored) as Place;
  if (project !== undefined) await openProject(project);
  const { opened } = useWorkspace.getState();
  const index = opened?.documents.findIndex(({ id }) => id === document) ?? -1;
  if (index >= 0 && opened?.document.id !== document) await showOtherDocument(() => index);
  return true;
}
