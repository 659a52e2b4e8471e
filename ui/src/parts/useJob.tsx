import { type JSX, useCallback, useEffect, useRef, useState } from "react";

import { backend, type Listener } from "../backend/commands";
import type { JobKind } from "../backend/types";
import { t } from "../messages";
import { runInBackground } from "../state/notices";
import { Meter } from "./Meter";
import { Problem, Warnings } from "./Problem";
import { activity } from "./wording";

type Start<T> = (listen: Listener) => Promise<T>;

interface State<T> {
  /** The last result, which stays while the next job runs. */
  value?: T;
  progress?: { text: string; share?: number };
  error?: string;
  warnings: string[];
}

interface Job<T> {
  value?: T;
  isBusy: boolean;
  /** The job's progress with a button to stop it, or the reason why it failed. */
  status: JSX.Element;
  run: (start: Start<T>) => void;
}

/** Runs jobs of one kind, and ignores all but the newest. `automatic` runs whenever it or `version` changes. */
export function useJob<T>(kind: JobKind, automatic?: Start<T>, version?: unknown): Job<T> {
  const [{ value, progress, error, warnings }, setState] = useState<State<T>>({ warnings: [] });
  const newest = useRef<Start<T>>(null);
  const run = useCallback((start: Start<T>): void => {
    const own = (newest.current = (listen: Listener): Promise<T> => start(listen));
    const change = (next: (state: State<T>) => State<T>): void => {
      if (newest.current === own) setState(next);
    };
    setState(({ value }) => ({ value, progress: { text: t("Working") }, warnings: [] }));
    own((event) =>
      change((state) =>
        event.kind === "warning"
          ? { ...state, warnings: [...state.warnings, event.message] }
          : { ...state, progress: state.progress && activity(event) },
      ),
    ).then(
      (value) => change(({ warnings }) => ({ value, warnings })),
      (error: unknown) =>
        change(({ warnings }) => ({ warnings, error: error === "cancelled" ? undefined : String(error) })),
    );
  }, []);
  useEffect(() => {
    // Stepping through segments starts no job for those that are passed over.
    const timer = setTimeout(() => automatic && run(automatic), 60);
    return () => clearTimeout(timer);
  }, [automatic, version, run]);
  const status = (
    <>
      {progress && (
        <div className="inline hint job-progress" role="status">
          <span>{progress.text}</span>
          <Meter label={progress.text} solid={progress.share} />
          <button type="button" className="quiet" onClick={() => runInBackground(backend.cancel(kind))}>
            {t("Stop")}
          </button>
        </div>
      )}
      <Warnings warnings={warnings} />
      {error !== undefined && <Problem message={error} />}
    </>
  );
  return { value, isBusy: progress !== undefined, status, run };
}
