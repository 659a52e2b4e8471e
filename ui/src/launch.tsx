// Starts the window, once `main.tsx` has set its language.

import { getCurrentWindow } from "@tauri-apps/api/window";
import { createRoot } from "react-dom/client";

import { keepCorrections, resumeCorrections } from "./alignment/unfinished";
import { App } from "./App";
import { backend } from "./backend/commands";
import type { Launch } from "./backend/types";
import { replaceContextMenu } from "./editor/contextMenu";
import { rememberSourceSelections } from "./editor/selections";
import { resumeAfterRestart } from "./language/restart";
import { t } from "./messages";
import { listenForShortcuts } from "./shortcuts";
import { refreshStartup, useApp } from "./state/app";
import { saveAll } from "./state/editing";
import { openPaths, openSample } from "./state/files";
import { notify, runInBackground } from "./state/notices";

function followTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    const theme = useApp.getState().startup?.preferences.theme ?? "system";
    document.documentElement.classList.toggle("dark", theme === "system" ? system.matches : theme === "dark");
  };
  system.addEventListener("change", apply);
  useApp.subscribe(apply);
  apply();
}

async function listenToWindow(): Promise<void> {
  let wasWarned = false;
  await getCurrentWindow().onCloseRequested(async (request) => {
    const areKept = await keepCorrections().then(
      () => true,
      () => false,
    );
    if (((await saveAll()) && areKept) || wasWarned) return;
    wasWarned = true;
    request.preventDefault();
    notify("error", t("Your last edit could not be saved. Close the window again to quit without it."));
  });
  await getCurrentWindow().onDragDropEvent(({ payload }) => {
    if (payload.type === "drop") runInBackground(openPaths(payload.paths));
  });
}

/** Opens what is double-clicked on macOS, before the window has started or after. */
async function listenForFiles(): Promise<void> {
  const open = async (): Promise<void> => openPaths(await backend.takeOpenedFiles());
  await getCurrentWindow().listen("files-opened", () => runInBackground(open()));
  await open();
}

async function openFirstFile(launch: Launch): Promise<void> {
  if (await resumeAfterRestart()) return;
  if (launch.sample) await openSample();
  else if (launch.path !== null) await openPaths([launch.path]);
}

/** `languageProblem` says why the chosen translation of the window could not be read. */
export function launchWindow(languageProblem: string | null): void {
  followTheme();
  listenForShortcuts();
  replaceContextMenu();
  rememberSourceSelections();
  runInBackground(listenToWindow());
  createRoot(document.getElementById("root") ?? document.body).render(<App />);
  if (languageProblem !== null)
    notify(
      "warning",
      t(
        "The window is in English, as its translation cannot be read. Choose it again under the globe. {cause}",
        { cause: languageProblem },
      ),
    );
  refreshStartup().then(
    ({ launch }) => {
      runInBackground(openFirstFile(launch));
      runInBackground(listenForFiles());
      runInBackground(resumeCorrections());
    },
    (error: unknown) => useApp.setState({ failure: String(error) }),
  );
}
