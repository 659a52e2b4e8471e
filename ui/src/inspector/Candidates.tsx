import { Plus } from "lucide-react";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, Segment, Trace } from "../backend/types";
import { focusEditor } from "../editor/TargetEditor";
import { Meter } from "../parts/Meter";
import { Warnings } from "../parts/Problem";
import { Score } from "../parts/Score";
import { SegmentText } from "../parts/SegmentText";
import { activity } from "../parts/wording";
import { Reasons } from "../scores/Reasons";
import { ScorerNote } from "../scores/ScorerNote";
import { replace } from "../state/editing";
import { attempt } from "../state/notices";
import { isBlank, receive, useWork } from "../state/work";

interface Props {
  segment: Segment;
  trace: Trace | null;
  document: DocumentInfo;
}

export function Candidates({ segment, trace, document }: Props): JSX.Element {
  const candidates = trace?.candidates ?? [];
  const arms = useWork((work) => work.settings?.arms) ?? [];
  const untried = arms.filter(
    (arm) => !isBlank(segment.source) && !candidates.some((one) => one.arm === arm),
  );
  const scorers = new Set(candidates.flatMap(({ quality }) => quality?.scorer ?? []));
  return (
    <section className="candidates">
      {candidates.length > 0 && <h3>Candidates</h3>}
      {candidates.map(({ arm, text, tags, quality, warnings, reward }, index) => (
        <article key={arm} className="candidate" aria-current={arm === segment.arm}>
          <header>
            <strong title={arm}>{arm}</strong>
            {text === segment.target.text && arm === segment.arm ? (
              <span className="hint">in use</span>
            ) : (
              <button
                className="quiet"
                title={`Ctrl+${index + 1}`}
                onClick={() => {
                  replace({ text, tags }, arm);
                  focusEditor();
                }}
              >
                Use
              </button>
            )}
            {reward !== null && (
              <span className="hint" title="How the reward model ranks it among these candidates">
                reward {reward.toFixed(2)}
              </span>
            )}
            {quality && <Score estimate={quality} />}
          </header>
          <SegmentText
            content={{ text, tags }}
            language={document.to}
            placeholders={segment.placeholders}
            marks={quality?.doubtful}
          />
          <Warnings warnings={warnings} />
          {quality && <Reasons estimate={quality} source={segment.source.text} />}
        </article>
      ))}
      {untried.map((arm) => (
        <TryArm key={arm} segment={segment.id} arm={arm} />
      ))}
      {[...scorers].map((scorer) => (
        <ScorerNote key={scorer} scorer={scorer} document={document} />
      ))}
    </section>
  );
}

function TryArm({ segment, arm }: { segment: number; arm: string }): JSX.Element {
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
      <button className="try" onClick={() => attempt(run())}>
        <Plus /> Compare with {arm}
      </button>
    );
  return (
    <button className="try" title="Stop" onClick={() => attempt(backend.cancel("compare"))}>
      {doing.text} <Meter label={doing.text} solid={doing.share} />
    </button>
  );
}
