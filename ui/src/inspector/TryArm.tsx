import { Plus } from "lucide-react";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { focusEditor } from "../editor/handle";
import { Meter } from "../parts/Meter";
import { activity } from "../parts/wording";
import { attempt } from "../state/notices";
import { receive } from "../state/work";

interface Props {
  segment: number;
  arm: string;
  label: string;
}

/** Runs an arm that the policy skipped. */
export function TryArm({ segment, arm, label }: Props): JSX.Element {
  const [doing, setDoing] = useState<{ text: string; share?: number } | null>(null);
  const run = async (): Promise<void> => {
    setDoing({ text: `Asking ${arm}` });
    focusEditor();
    try {
      await backend.compare(segment, arm, (event) => setDoing((still) => still && activity(event)));
      receive([]);
    } catch (error) {
      if (error !== "cancelled") throw error;
    } finally {
      setDoing(null);
    }
  };
  if (!doing)
    return (
      <button className="try" title={`Translate this segment with ${arm} too`} onClick={() => attempt(run())}>
        <Plus /> {label}
      </button>
    );
  return (
    <button className="try" title="Stop" onClick={() => attempt(backend.cancel("compare"))}>
      {doing.text} <Meter label={doing.text} solid={doing.share} />
    </button>
  );
}
