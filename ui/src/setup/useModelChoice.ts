import { useCallback, useState } from "react";

import { backend } from "../backend/commands";
import type { Model } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";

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
  const ask = useCallback(async () => {
    if (from === "" || to === "") return undefined;
    return backend.models([(await backend.language(from)).tag, (await backend.language(to)).tag]);
  }, [from, to]);
  const { value, error, isStale } = useAnswer(ask);
  const models = isStale ? undefined : value;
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
    downloadMegabytes: needed.reduce((sum, model) => sum + (model.is_downloaded ? 0 : model.download_mb), 0),
  };
}
