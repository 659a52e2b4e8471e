import { type JSX, useCallback, useState } from "react";

import { backend, type Listener } from "../backend/commands";
import type { DocumentInfo, NoteHit, Segment, Trace } from "../backend/types";
import { selected } from "../editor/handle";
import { useInspection } from "../inspector/useInspection";
import { t } from "../messages";
import { Marked } from "../parts/Marked";
import { Problem } from "../parts/Problem";
import { useJob } from "../parts/useJob";
import { showDialog } from "../state/app";
import { writeNote } from "../state/resources";
import { useWorkspace } from "../state/workspace";
import { Alignment } from "./Alignment";
import { Contrast } from "./Contrast";
import { HitCard } from "./HitCard";
import { showHitList } from "./notesPage";
import { Tokens } from "./Tokens";

export function LinguistView({ document }: { document: DocumentInfo }): JSX.Element {
  const { value, error, isPrevious } = useInspection();
  return (
    <aside className="inspector side-by-side linguist" aria-label={t("Linguist")} inert={isPrevious}>
      {error !== undefined && <Problem message={error} />}
      {value && (
        <Examined key={value.segment.id} segment={value.segment} trace={value.trace} document={document} />
      )}
    </aside>
  );
}

interface Props {
  segment: Segment;
  trace: Trace | null;
  document: DocumentInfo;
}

function Examined({ segment, trace, document }: Props): JSX.Element {
  const noteChanges = useWorkspace((workspace) => workspace.noteChanges);
  const { id, source, target } = segment;
  // The links hold only for the text that they were made for.
  const examine = useCallback(
    async (listen: Listener) => ({ ...(await backend.examine(id, listen)), target: target.text }),
    [id, target.text],
  );
  const { value, status } = useJob("examine", examine, noteChanges);
  const [picked, setPicked] = useState<string>();
  const hit: NoteHit | undefined = value?.hits.find(({ concept }) => concept === picked) ?? value?.hits[0];
  // The order is by score alone, so that a verdict leaves every card where it is.
  const cards = value?.hits.toSorted((a, b) => b.score - a.score);
  return (
    <>
      <div>
        <section aria-label={t("Notes found")}>
          <h3>
            {t("Notes found")}
            <span>
              <button
                className="quiet"
                title={t("Make a note from the selection (Ctrl+Shift+N)")}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => writeNote(selected().elsewhere, selected().target)}
              >
                {t("New note")}
              </button>
              <button className="quiet" title="Ctrl+N" onClick={() => showDialog({ kind: "notes" })}>
                {t("All notes")}
              </button>
              <button className="quiet" onClick={showHitList}>
                {t("All hits")}
              </button>
            </span>
          </h3>
          <Marked text={source.text} language={document.from} spans={[hit?.span ?? null]} />
          {value?.hits.length === 0 && (
            <p className="empty">
              {t("No note was found. Under “All notes” you can import yours, or add the starter set.")}
            </p>
          )}
          {value &&
            cards?.map((one) => (
              <HitCard
                key={one.concept}
                hit={one}
                verdict={value.verdicts.find(({ concept }) => concept === one.concept) ?? null}
                formula={value.formula}
                uses={trace?.cultural_notes.find(({ concept }) => concept === one.concept)?.uses ?? []}
                segment={id}
                document={document}
                isPicked={one === hit}
                onPick={() => setPicked(one.concept)}
              />
            ))}
          {hit && (
            <p className="hint">
              {t(
                "“Words” says how well the concept’s words match, and “meaning” how near the note is to the sentence. “Average” is the meaning of all notes for this sentence. The translator sees only the hits that are shown.",
              )}
            </p>
          )}
          {status}
        </section>
      </div>
      <div>
        {hit && (
          <Contrast
            key={`${hit.concept} ${noteChanges}`}
            segment={segment}
            concept={hit.concept}
            language={document.to}
          />
        )}
        {value && (
          <Alignment source={source.text} target={value.target} links={value.links} document={document} />
        )}
      </div>
      {/* The tokens have no control that would let the keyboard scroll them. */}
      <div tabIndex={0}>
        <Tokens segment={segment} document={document} />
      </div>
    </>
  );
}
