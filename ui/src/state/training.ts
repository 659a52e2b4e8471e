// The run of the trainer, which goes on while its dialog is closed.

import { create } from "zustand";

import { backend, type JobEvent } from "../backend/commands";
import type { Trained, TrainingRequest } from "../backend/types";
import { t } from "../messages";
import { useApp } from "./app";
import { notify } from "./notices";
import { useWorkspace } from "./workspace";

interface Training {
  /** The path of the project that the run learns from. The run goes on when the user leaves that project. */
  project?: string;
  /** The last request, to start again from. */
  request?: TrainingRequest;
  /** The run's latest event. It is absent when nothing runs. */
  progress?: JobEvent;
  notices: string[];
  trained?: Trained;
  failure?: string;
  isStopped?: boolean;
}

export const useTraining = create<Training>(() => ({ notices: [] }));

export async function train(request: TrainingRequest): Promise<void> {
  useTraining.setState(
    {
      project: useWorkspace.getState().opened?.path,
      request,
      notices: [],
      progress: { kind: "notice", message: t("Reading the pairs") },
    },
    true,
  );
  const listen = (event: JobEvent): void =>
    useTraining.setState(({ notices, progress }) =>
      event.kind === "notice" || event.kind === "warning"
        ? { notices: [...notices, event.message] }
        : { progress: progress && event },
    );
  const ending: Partial<Training> = await backend.trainModel(request, listen).then(
    (trained) => ({ trained }),
    (cause: unknown) => (cause === "cancelled" ? { isStopped: true } : { failure: String(cause) }),
  );
  useTraining.setState({ progress: undefined, ...ending });
  if (ending.failure !== undefined && useApp.getState().dialog?.kind !== "training")
    notify("error", t("Training failed: {failure}", { failure: ending.failure }));
}

export function dismissResult(): void {
  useTraining.setState({ trained: undefined, notices: [] });
}

/** Whether the run belongs to the open project. Its form and its result are offered in no other. */
export function useIsOwnTraining(): boolean {
  const open = useWorkspace((workspace) => workspace.opened?.path);
  return useTraining(({ project }) => project === open);
}
