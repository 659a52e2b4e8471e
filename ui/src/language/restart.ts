// Loads the window again in another language, and returns to the project that was open.

import { closeProject } from "../state/files";
import { useWorkspace } from "../state/workspace";

const KEY = "restart";

interface Restart {
  project: string | null;
}

export async function restart(): Promise<void> {
  const project = useWorkspace.getState().opened?.path ?? null;
  await closeProject();
  sessionStorage.setItem(KEY, JSON.stringify({ project } satisfies Restart));
  location.reload();
}

/** What was open before a restart. `null` means that the program has just started. */
export function lastRestart(): Restart | null {
  return JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Restart | null;
}
