import { type JSX, useCallback, useState } from "react";

import { backend, type Listener } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { BothWays, DocumentInfo, NoteVerdict, ProjectHit } from "../backend/types";
import { useJob } from "../parts/useJob";
import { afterSaving } from "../state/editing";
import { changeResources } from "../state/resources";

interface ProjectHits {
  /** Undefined until the first search has ended. */
  hits?: ProjectHit[];
  isBusy: boolean;
  searchStatus: JSX.Element;
  contrastStatus: JSX.Element;
  judge: (row: ProjectHit, isRight: boolean | null, comment: string | null) => Promise<void>;
  /** Translates with and without the note, for those of the rows that lack it. */
  contrast: (rows: ProjectHit[]) => void;
}

/** A verdict holds for a sentence wherever it occurs. */
function verdictKey({ source, hit }: ProjectHit): string {
  return JSON.stringify([source, hit.concept]);
}

export function hitKey({ segment, hit }: ProjectHit): string {
  return `${segment} ${hit.concept}`;
}

/** The project's hits. A verdict changes its rows in place, as a new search of every segment would take long. */
export function useProjectHits(document: DocumentInfo, withHeldBack: boolean): ProjectHits {
  const [verdicts, setVerdicts] = useState(new Map<string, NoteVerdict>());
  const [translations, setTranslations] = useState(new Map<string, BothWays | null>());
  const [withdrawals, setWithdrawals] = useState(0);
  const find = useCallback(
    async (listen: Listener) => {
      await afterSaving(() => Promise.resolve());
      return backend.projectHits(pairOf(document), withHeldBack, listen);
    },
    [document, withHeldBack],
  );
  const search = useJob("occurrences", find, withdrawals);
  const contrasts = useJob("contrast");

  const judge = async (row: ProjectHit, isRight: boolean | null, comment: string | null): Promise<void> => {
    const verdict = await changeResources(() =>
      backend.judgeNote(row.segment, row.hit.concept, isRight, comment),
    );
    setVerdicts((known) => {
      const next = new Map(known);
      if (verdict) next.set(verdictKey(row), verdict);
      else next.delete(verdictKey(row));
      return next;
    });
    // Only a search can tell what becomes of a hit without a verdict, or of a draft that followed a wrong note.
    const followsNote = isRight === false && row.target === row.translations?.with;
    if (!verdict || followsNote) setWithdrawals((count) => count + 1);
  };
  const contrast = (rows: ProjectHit[]): void =>
    contrasts.run(async (listen) => {
      const done = await backend.contrastHits(rows, listen);
      setTranslations(
        (known) => new Map([...known, ...done.map((row) => [hitKey(row), row.translations] as const)]),
      );
    });
  const current = (row: ProjectHit): ProjectHit => {
    const verdict = verdicts.get(verdictKey(row));
    return {
      ...row,
      hit: verdict ? { ...row.hit, verdict: verdict.is_right, is_confident: verdict.is_right } : row.hit,
      verdict: verdict ?? row.verdict,
      translations: row.translations ?? translations.get(hitKey(row)) ?? null,
    };
  };
  return {
    hits: search.value?.map(current),
    isBusy: search.isBusy || contrasts.isBusy,
    searchStatus: search.status,
    contrastStatus: contrasts.status,
    judge,
    contrast,
  };
}
