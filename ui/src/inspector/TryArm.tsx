import { Plus } from "lucide-react";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { Meter } from "../parts/Meter";
import { activity } from "../parts/wording";
import { runInBackground } from "../state/notices";
import { storeSegments } from "../state/workspace";

interface Props {
  segment: number;
  arm: string;
  label: string;
  /** Whether there is room for no more than a word. */
  isNarrow?: boolean;
}

/** Runs an arm that the policy skipped. */
export function TryArm({ segment, arm, label, isNarrow }: Props): JSX.Element {
  const [progress, setProgress] = useState<{ text: string; share?: number } | null>(null);
  const run = async (): Promise<void> => {
    setProgress({ text: t("Asking {model}", { model: arm }) });
    focusEditor();
    try {
      await backend.compare(segment, arm, (event) => setProgress((still) => still && activity(event)));
      storeSegments([]);
    } catch (error) {
      if (error !== "cancelled") throw error;
    } finally {
      setProgress(null);
    }
  };
  if (!progress)
    return (
      <button
        className="try"
        title={t("Translate this segment with {model} too", { model: arm })}
        onClick={() => runInBackground(run())}
      >
        <Plus /> {label}
      </button>
    );
  return (
    <button className="try" title={t("Stop")} onClick={() => runInBackground(backend.cancel("compare"))}>
      {isNarrow ? t("Stop") : progress.text} <Meter label={progress.text} solid={progress.share} />
    </button>
  );
}
