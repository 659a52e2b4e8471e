import type { JSX } from "react";

import type { DocumentInfo, Segment, Trace } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { Warnings } from "../parts/Problem";
import { Score } from "../parts/Score";
import { SegmentText } from "../parts/SegmentText";
import { shortName } from "../parts/wording";
import { Reasons } from "../scores/Reasons";
import { ScorerNote } from "../scores/ScorerNote";
import { replace } from "../state/editing";
import { isBlank, useWorkspace } from "../state/workspace";
import { TryArm } from "./TryArm";

interface Props {
  segment: Segment;
  trace: Trace | null;
  document: DocumentInfo;
}

export function Candidates({ segment, trace, document }: Props): JSX.Element {
  const fused = trace?.fusion ? [trace.fusion.candidate] : [];
  const candidates = [...fused, ...(trace?.candidates ?? [])];
  const arms = useWorkspace((workspace) => workspace.settings?.arms) ?? [];
  const untried = arms.filter(
    (arm) => !isBlank(segment.source) && !candidates.some((one) => one.arm === arm),
  );
  const scorers = new Set(candidates.flatMap(({ quality }) => quality?.scorer ?? []));
  return (
    <section className="candidates">
      {candidates.length > 0 && <h3>{t("Candidates")}</h3>}
      {candidates.map(({ arm, text, tags, quality, warnings }, index) => (
        <article key={arm} className="candidate" aria-current={arm === segment.arm}>
          <header>
            <strong title={arm}>{shortName(arm)}</strong>
            {text === segment.target.text && arm === segment.arm ? (
              <span className="hint">{t("in use")}</span>
            ) : (
              <button
                className="quiet"
                title={`Ctrl+${index + 1 - fused.length}`}
                onClick={() => {
                  replace({ text, tags }, arm);
                  focusEditor();
                }}
              >
                {t("Use")}
              </button>
            )}
            {quality && <Score estimate={quality} document={document} isLabelled />}
          </header>
          <SegmentText
            content={{ text, tags }}
            language={document.to}
            placeholders={segment.placeholders}
            marks={{ doubtful: quality?.doubtful }}
          />
          <Warnings warnings={warnings} />
          {quality && <Reasons estimate={quality} source={segment.source.text} />}
        </article>
      ))}
      {untried.map((arm) => (
        <TryArm
          key={arm}
          segment={segment.id}
          arm={arm}
          label={t("Compare with {model}", { model: shortName(arm) })}
        />
      ))}
      {[...scorers].map((scorer) => (
        <ScorerNote key={scorer} scorer={scorer} document={document} />
      ))}
    </section>
  );
}
