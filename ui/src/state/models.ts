// Downloads and checks. They belong to no project, and go on behind any page.

import { create } from "zustand";

import { backend, type Listener } from "../backend/commands";
import type { Pair } from "../backend/pair";
import type { ModelCheck, Server } from "../backend/types";
import { t } from "../messages";
import { activity } from "../parts/wording";
import { refreshStartup } from "./app";
import { notify } from "./notices";

interface Models {
  job: { text: string; share?: number } | null;
  /** What went wrong last, and how to try it again. */
  failure: { message: string; retry: () => Promise<boolean> } | null;
  checks: ModelCheck[];
  /** The last report on this computer, as text. */
  report: string | null;
  /** A counter that grows whenever the list of models may have changed. */
  changes: number;
}

export const useModels = create<Models>(() => ({
  job: null,
  failure: null,
  checks: [],
  report: null,
  changes: 0,
}));

/** Runs a download or a check, and resolves to whether it succeeded. */
async function run(text: string, operation: (listen: Listener) => Promise<unknown>): Promise<boolean> {
  useModels.setState({ job: { text }, failure: null });
  try {
    await operation((event) => {
      if (event.kind === "warning") notify("warning", event.message);
      else useModels.setState(({ job }) => ({ job: job && activity(event) }));
    });
    return true;
  } catch (error) {
    if (error !== "cancelled")
      useModels.setState({ failure: { message: String(error), retry: () => run(text, operation) } });
    return false;
  } finally {
    useModels.setState(({ changes }) => ({ job: null, changes: changes + 1 }));
  }
}

export function dismissFailure(): void {
  useModels.setState({ failure: null });
}

export function downloadModels(names: string[]): Promise<boolean> {
  return run(t("Starting the download"), async (listen) => {
    await backend.downloadModels(names, listen);
    notify("success", t("The download is complete"));
  });
}

/** Checks and times every model, for a report on this computer. */
export async function reportOnMachine(): Promise<void> {
  await run(t("Checking and timing the models"), async (listen) => {
    useModels.setState({ report: await backend.machineReport(listen) });
  });
}

export function addModel(name: string): Promise<boolean> {
  return run(t("Reading {name}", { name }), (listen) => backend.addModel(name, listen));
}

export function addServer(server: Server): Promise<boolean> {
  return run(t("Adding {name}", { name: server.name }), () => backend.addServer(server).then(refreshStartup));
}

export function removeModel(name: string): Promise<boolean> {
  useModels.setState(({ checks }) => ({ checks: checks.filter(({ model }) => model !== name) }));
  return run(t("Removing {name}", { name }), () => backend.removeModel(name).then(refreshStartup));
}

export function checkModel(name: string, pair: Pair | null): Promise<boolean> {
  return run(t("Checking {name}", { name }), async (listen) => {
    const results = await backend.checkModel(name, pair, listen);
    useModels.setState(({ checks }) => ({
      checks: [...checks.filter(({ model }) => model !== name), ...results],
    }));
  });
}
