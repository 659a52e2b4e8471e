import { Fragment, type JSX } from "react";

import type { Candidate, DocumentInfo, Segment, TaggedText } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { Explained } from "../parts/Explained";
import { Warnings } from "../parts/Problem";
import { Reward } from "../parts/Reward";
import { Score } from "../parts/Score";
import { ScorerNote } from "../scores/ScorerNote";
import { replace } from "../state/editing";
import { useWorkspace } from "../state/workspace";
import { Arm, useTint } from "./Arm";
import { differences, take } from "./spans";

interface Props {
  segment: Segment;
  candidates: Candidate[];
  document: DocumentInfo;
}

/** The candidates, each marked where it differs from the translation as it now is. */
export function CandidateDiffs({ segment, candidates, document }: Props): JSX.Element {
  const { target, arm: startedFrom } =
    useWorkspace((workspace) => workspace.drafts.get(segment.id)) ?? segment;
  const tint = useTint();
  const scorer = candidates[0]?.quality?.scorer;
  const use = (text: TaggedText, arm: string | null): void => {
    replace(text, arm);
    focusEditor();
  };
  return (
    <section className="rivals">
      <h3>
        {t("What they wrote")} <span>{t("Click a difference to take it")}</span>
      </h3>
      {candidates.map(({ arm, text, tags, quality, reward, own_estimate, warnings }, index) => (
        <article key={arm} className="candidate" style={tint(arm)} aria-current={text === target.text}>
          <header>
            <strong>
              <Arm name={arm} />
            </strong>
            {reward !== null && <Reward reward={reward} />}
            {own_estimate !== null && (
              <span className="hint">
                <Explained
                  about={t(
                    "What this model thinks of its own translation. It cannot be compared with another model’s.",
                  )}
                >
                  {t("own estimate {estimate}", { estimate: own_estimate.toFixed(2) })}
                </Explained>
              </span>
            )}
            {quality && <Score estimate={quality} document={document} isLabelled />}
            <button
              className="quiet"
              disabled={text === target.text}
              onClick={() => use({ text, tags }, arm)}
            >
              {text === target.text ? t("In use") : t("Use")} {index < 9 && <kbd>Ctrl+{index + 1}</kbd>}
            </button>
          </header>
          <p className="text" lang={document.to.tag} dir={document.to.direction}>
            {differences(target.text, text).map(({ text: words, replaces }, place) => (
              <Fragment key={place}>
                {replaces ? (
                  <>
                    <mark
                      role="button"
                      title={
                        words === ""
                          ? t("Leave the words here out, as this model does")
                          : t("Take these words")
                      }
                      onClick={() => use(take(target, replaces, words), startedFrom)}
                    >
                      {words.trim() || "−"}
                    </mark>{" "}
                  </>
                ) : (
                  words
                )}
              </Fragment>
            ))}
          </p>
          <Warnings warnings={warnings} />
        </article>
      ))}
      {scorer !== undefined && <ScorerNote scorer={scorer} document={document} isDetailed />}
    </section>
  );
}
