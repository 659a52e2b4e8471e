// What holds for the whole window, whichever project is open.

import { create } from "zustand";

import { backend } from "../backend/commands";
import type { CulturalNote, Preferences, Settings, Sheet, Startup } from "../backend/types";

export type Dialog =
  | { kind: "file"; paths: string[]; joins?: boolean; replaces?: number; from?: string }
  | { kind: "backups"; path: string; problem?: string }
  | { kind: "term"; source: string; target: string }
  /** The note editor. Without `isNew`, the note is one of the project's. `isFromList` leads back to the list. */
  | { kind: "note"; note: CulturalNote; isNew: boolean; isFromList: boolean }
  | { kind: "entries"; resource: "memory" | "glossary" }
  | { kind: "privacy"; settings: Settings; again: boolean }
  | {
      kind:
        | "settings"
        | "shortcuts"
        | "language"
        | "models"
        | "scores"
        | "palette"
        | "resources"
        | "statistics"
        | "notes"
        | "safety"
        | "training"
        | "job"
        | "quote"
        | "alignment"
        | "term-suggestions"
        | "split"
        | "comments";
    };

interface App {
  startup: Startup | null;
  /** Why the window could not start. */
  failure: string | null;
  dialog: Dialog | null;
  /** What the annotator's desk works on, while that has the window. */
  sheet: Sheet | null;
  /** Whether a model offers the rest of a sentence as the user types. */
  completes: boolean;
}

export const useApp = create<App>(() => ({
  startup: null,
  failure: null,
  dialog: null,
  sheet: null,
  completes: true,
}));

/** The start-up data, for components that show only once the window has started. */
export function useStartup(): Startup {
  const startup = useApp((app) => app.startup);
  if (!startup) throw new Error("the window has not started");
  return startup;
}

export function showDialog(dialog: Dialog | null): void {
  useApp.setState({ dialog });
}

export async function refreshStartup(): Promise<Startup> {
  const startup = await backend.startup();
  useApp.setState({ startup });
  return startup;
}

let lastChange: Promise<unknown> = Promise.resolve();

/** Changes are saved in turn, or an earlier one could land after a later one. */
export function changePreferences(change: Partial<Preferences>): Promise<void> {
  const saved = lastChange.then(async () => {
    const startup = await backend.startup();
    const preferences = await backend.savePreferences({ ...startup.preferences, ...change });
    useApp.setState({ startup: { ...startup, preferences } });
  });
  lastChange = saved.catch(() => undefined);
  return saved;
}

/** The other computers that these models would send text to. */
export function remoteHosts(startup: Startup | null, arms: (string | null)[]): string[] {
  const isUsed = (name: string): boolean => arms.some((arm) => arm?.toLowerCase() === name.toLowerCase());
  return [...new Set(startup?.remote_servers.filter(([name]) => isUsed(name)).map(([, host]) => host))];
}
