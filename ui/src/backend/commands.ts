// The Rust side of each call is in src-tauri/src/commands. A failure rejects with a message for the user.

import { Channel, invoke } from "@tauri-apps/api/core";

import type * as T from "./types";

export interface Startup {
  launch: { path: string | null; sample: boolean };
  preferences: T.Preferences;
  languages: T.LanguageInfo[];
  devices: T.Device[];
  best_backend: string;
  defaults: T.Settings;
  usual_memory_mb: number;
  remote_servers: [name: string, host: string][];
}

export interface Opened {
  path: string;
  documents: T.DocumentInfo[];
  document: T.DocumentInfo;
}

export interface Import {
  path: string;
  from: string;
  to: string;
  lines: boolean;
  domain: string;
}

export type JobKind = "translate" | "compare" | "train" | "models";
export type Pair = [from: string, to: string];
export type Listener = (event: T.JobEvent) => void;

export const backend = {
  startup: (): Promise<Startup> => invoke("startup"),
  savePreferences: (preferences: T.Preferences): Promise<T.Preferences> =>
    invoke("save_preferences", { preferences }),
  language: (tag: string): Promise<T.LanguageInfo> => invoke("language", { tag }),
  recentProjects: (): Promise<T.RecentProject[]> => invoke("recent_projects"),
  forgetProject: (path: string): Promise<void> => invoke("forget_project", { path }),
  sample: (): Promise<T.Sample> => invoke("sample"),
  checkSource: (path: string): Promise<void> => invoke("check_source", { path }),
  import: (source: Import): Promise<Opened> => invoke("import", { ...source }),
  openProject: (path: string): Promise<Opened> => invoke("open_project", { path }),
  closeProject: (): Promise<void> => invoke("close_project"),

  models: (pair: Pair | null): Promise<T.Model[]> => invoke("models", { pair }),
  downloadModels: (names: string[], listen: Listener): Promise<void> =>
    invoke("download_models", { names, events: new Channel(listen) }),
  addModel: (name: string, listen: Listener): Promise<string> =>
    invoke("add_model", { name, events: new Channel(listen) }),
  checkModel: (name: string, pair: Pair | null, listen: Listener): Promise<T.ModelCheck[]> =>
    invoke("check_model", { name, pair, events: new Channel(listen) }),
  addServer: (server: T.Server): Promise<void> => invoke("add_server", { server }),
  removeModel: (name: string): Promise<void> => invoke("remove_model", { name }),

  contents: (document: number): Promise<{ segments: T.Segment[]; settings: T.Settings | null }> =>
    invoke("contents", { document }),
  save: (edit: T.Edit): Promise<T.Saved> => invoke("save", { edit }),
  undo: (document: number): Promise<T.Segment | null> => invoke("undo", { document }),
  redo: (document: number): Promise<T.Segment | null> => invoke("redo", { document }),
  trace: (segment: number): Promise<T.Trace | null> => invoke("trace", { segment }),
  history: (segment: number): Promise<T.EditRecord[]> => invoke("history", { segment }),
  standings: (document: number): Promise<T.Standing[]> => invoke("standings", { document }),
  export: (document: number, path: string): Promise<T.Exported> => invoke("export", { document, path }),

  measured: (scorer: string, from: string, to: string): Promise<T.Measured | null> =>
    invoke("measured", { scorer, from, to }),
  optionalScorers: (pair: Pair | null): Promise<T.Model[]> => invoke("optional_scorers", { pair }),
  scoreReport: (document: number): Promise<T.ScoreReport> => invoke("score_report", { document }),
  scoreAgainst: (document: number, path: string): Promise<T.Figure[]> =>
    invoke("score_against", { document, path }),
  trainRewardModel: (document: number, listen: Listener): Promise<T.RewardTraining> =>
    invoke("train_reward_model", { document, events: new Channel(listen) }),

  translate: (
    document: number,
    request: T.TranslateRequest,
    cursor: number,
    listen: Listener,
  ): Promise<T.Summary> => invoke("translate", { document, request, cursor, events: new Channel(listen) }),
  compare: (segment: number, arm: string, listen: Listener): Promise<T.Trace> =>
    invoke("compare", { segment, arm, events: new Channel(listen) }),
  openLab: (): Promise<void> => invoke("open_lab"),
  cancel: (kind: JobKind): Promise<void> => invoke("cancel", { kind }),
  focus: (segment: number): Promise<void> => invoke("focus", { segment }),
};
