// The run of the trainer, which goes on while its dialog is closed.

import { create } from "zustand";

import { backend } from "../backend/commands";
import type { JobEvent, Trained, TrainingRequest } from "../backend/types";
import { useApp } from "./app";
import { notify } from "./notices";

interface Training {
  /** The last one, to start again from. */
  request?: TrainingRequest;
  /** While it runs. */
  doing?: JobEvent;
  notices: string[];
  trained?: Trained;
  failure?: string;
  isStopped?: boolean;
}

export const useTraining = create<Training>(() => ({ notices: [] }));

export async function train(request: TrainingRequest): Promise<void> {
  useTraining.setState(
    { request, notices: [], doing: { kind: "notice", message: "Reading the pairs" } },
    true,
  );
  const listen = (event: JobEvent): void =>
    useTraining.setState(({ notices, doing }) =>
      event.kind === "notice" || event.kind === "warning"
        ? { notices: [...notices, event.message] }
        : { doing: doing && event },
    );
  const ending: Partial<Training> = await backend.trainModel(request, listen).then(
    (trained) => ({ trained }),
    (cause: unknown) => (cause === "cancelled" ? { isStopped: true } : { failure: String(cause) }),
  );
  useTraining.setState({ doing: undefined, ...ending });
  if (ending.failure !== undefined && useApp.getState().dialog?.kind !== "training")
    notify("error", `Training failed: ${ending.failure}`);
}

export function dismissResult(): void {
  useTraining.setState({ trained: undefined, notices: [] });
}
