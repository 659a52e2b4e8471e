import { useState } from "react";

import type { Model } from "../backend/types";
import { megabytesToDownload, useModelList } from "../models/useModelList";

export interface ModelChoice {
  /** Absent until the pair is known to be a real one. */
  models?: Model[];
  error?: string;
  arms: string[];
  setArms: (arms: string[]) => void;
  downloadMegabytes: number;
}

/** The models for a language pair, and those that are ticked: at first `initial`, or the recommended ones. */
export function useModelChoice(from: string, to: string, initial: string[]): ModelChoice {
  const pair = `${from} ${to}`;
  const { value, error, isStale } = useModelList(from, to);
  const models = isStale || from === "" || to === "" ? undefined : value;
  const [ticked, setTicked] = useState(initial.length > 0 ? { pair, arms: initial } : null);
  const recommended = models?.filter((model) => model.is_recommended).map((model) => model.id) ?? [];
  const arms = ticked?.pair === pair ? ticked.arms : recommended;
  const needed =
    models?.filter(({ id, is_encoder }) => arms.includes(id) || (is_encoder && arms.length > 0)) ?? [];
  return {
    models,
    error,
    arms,
    setArms: (chosen) => setTicked({ pair, arms: chosen }),
    downloadMegabytes: megabytesToDownload(needed),
  };
}
