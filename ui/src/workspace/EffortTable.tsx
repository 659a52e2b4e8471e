import type { JSX } from "react";

import type { Editing, Effort } from "../backend/types";
import { t } from "../messages";
import { Meter } from "../parts/Meter";

function EffortRow({ name, editing }: { name: string; editing: Editing }): JSX.Element {
  const edited = editing.edits / Math.max(1, editing.words);
  const plain = editing.plain_edits / Math.max(1, editing.words);
  return (
    <tr>
      <th>{name}</th>
      <td>
        <Meter label={t("Edits")} solid={Math.min(1, edited)} lighter={Math.min(1, plain) - edited} />
      </td>
      <td>{Math.round(100 * edited)}</td>
      <td>{Math.round(100 * plain)}</td>
    </tr>
  );
}

/** How much of the drafts was edited as the job went on, beside what the plain drafts would have needed. */
export function EffortTable({ effort: { parts, total } }: { effort: Effort }): JSX.Element {
  if (total.segments === 0)
    return <p className="hint">{t("Editing effort shows here once you have confirmed a draft.")}</p>;
  const saved = total.plain_edits - total.edits;
  const before = (index: number): number =>
    parts.slice(0, index).reduce((sum, part) => sum + part.segments, 0);
  return (
    <section className="effort">
      <h3>{t("Editing effort")}</h3>
      <p>
        {t(
          "You made {edits, plural, one {# edit} other {# edits}} in {segments, plural, one {# draft} other {# drafts}}.",
          { edits: total.edits, segments: total.segments },
        )}{" "}
        {saved > 0 &&
          t("Learning from you saved {saved, plural, one {# edit} other {# edits}}, or {percent}%.", {
            saved,
            percent: Math.round((100 * saved) / total.plain_edits),
          })}
        {saved < 0 && t("The plain drafts would have needed {n} fewer.", { n: -saved })}
      </p>
      <table className="figures">
        <thead>
          <tr>
            {["", "", t("Edits in 100 words"), t("Without learning")].map((name, column) => (
              <th key={column}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {parts.length > 1 &&
            parts.map((part, index) => (
              <EffortRow
                key={index}
                name={t("Confirmations {first} to {last}", {
                  first: before(index) + 1,
                  last: before(index + 1),
                })}
                editing={part}
              />
            ))}
          <EffortRow name={t("Whole job")} editing={total} />
        </tbody>
      </table>
      <p className="hint">{t("An edit is a word or a mark that you added, deleted or replaced.")}</p>
    </section>
  );
}
