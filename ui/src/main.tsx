import "./styles/index.css";

import { getCurrentWindow } from "@tauri-apps/api/window";
import { createRoot } from "react-dom/client";

import { App } from "./App";
import { backend } from "./backend/commands";
import { replaceContextMenu } from "./editor/contextMenu";
import { rememberSourceSelections } from "./editor/selections";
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
    if ((await saveAll()) || wasWarned) return;
    wasWarned = true;
    request.preventDefault();
    notify("error", "Your last edit could not be saved. Close the window again to quit without it.");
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

followTheme();
listenForShortcuts();
replaceContextMenu();
rememberSourceSelections();
runInBackground(listenToWindow());
createRoot(document.getElementById("root") ?? document.body).render(<App />);
refreshStartup().then(
  ({ launch }) => {
    if (launch.sample) runInBackground(openSample());
    if (launch.path !== null) runInBackground(openPaths([launch.path]));
    runInBackground(listenForFiles());
  },
  (error: unknown) => useApp.setState({ failure: String(error) }),
);
