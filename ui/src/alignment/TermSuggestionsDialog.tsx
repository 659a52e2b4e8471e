import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { PrivateField } from "../parts/PrivateField";
import { Problem } from "../parts/Problem";
import { useWorkspace } from "../state/workspace";
import { SuggestedTerm } from "./SuggestedTerm";

const MIN_COUNTS = [2, 3, 5, 10];
const USUAL_MIN_COUNT = 3;

/** Lists the words and phrases that recur in the open job, so that their translations can be settled first. */
export function TermSuggestionsDialog(): JSX.Element | null {
  const document = useWorkspace((workspace) => workspace.opened?.document);
  const [minCount, setMinCount] = useState(USUAL_MIN_COUNT);
  const [isPrivate, setIsPrivate] = useState(false);
  // The list is not loaded again when a term is added, as that would move the rows that are being filled in.
  const [from, to] = document ? pairOf(document) : [];
  const load = useCallback(
    async () => (from && to ? backend.suggestTerms([from, to], minCount) : []),
    [from, to, minCount],
  );
  const { value: suggestions, error, isStale } = useQuery(load);
  if (!document) return null;
  return (
    <Modal title={t("Terms in this job")} isWide>
      <div className="body suggested-terms">
        <div className="inline">
          <p className="hint">{t("These recur in the job, and are not in the glossary yet.")}</p>
          <label className="check">
            {t("In at least")}
            <select value={minCount} onChange={({ target }) => setMinCount(Number(target.value))}>
              {MIN_COUNTS.map((count) => (
                <option key={count} value={count}>
                  {t("{n, plural, one {# segment} other {# segments}}", { n: count })}
                </option>
              ))}
            </select>
          </label>
        </div>
        {error !== undefined && <Problem message={error} />}
        {isStale && (
          <p className="hint" role="status">
            {t("Looking for terms…")}
          </p>
        )}
        {!isStale && suggestions?.length === 0 && (
          <p>{t("No new term is in {n, number} or more segments.", { n: minCount })}</p>
        )}
        <div>
          {suggestions?.map((suggestion) => (
            <SuggestedTerm
              key={suggestion.source}
              suggestion={suggestion}
              document={document}
              isPrivate={isPrivate}
            />
          ))}
        </div>
      </div>
      <footer>
        <span className="hint">
          {t(
            "Give the dictionary forms. A translation from the memory is a guess, so check it before you add it.",
          )}
        </span>
        <PrivateField isPrivate={isPrivate} onChange={setIsPrivate} />
      </footer>
    </Modal>
  );
}
