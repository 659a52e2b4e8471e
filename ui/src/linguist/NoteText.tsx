import type { JSX } from "react";

import type { CulturalNote, DocumentInfo, NoteUse } from "../backend/types";
import { t } from "../messages";
import { shortName } from "../parts/wording";
import { MEANS, STRATEGIES } from "./wording";

export function NoteText({ note, document }: { note: CulturalNote; document: DocumentInfo }): JSX.Element {
  const { name, about } = STRATEGIES[note.strategy];
  return (
    <div className="note-text">
      <p>
        <strong>
          <bdi lang={document.from.tag}>{note.concept}</bdi>
        </strong>
        <span className="badge" title={about}>
          {name}
        </span>
        {note.is_unreviewed && (
          <span className="badge unreviewed" title={t("No person has approved it yet")}>
            {t("Model-written, unreviewed")}
          </span>
        )}
      </p>
      <p>
        <bdi>{note.knowledge}</bdi>
      </p>
      {note.rendering && (
        <p>
          <span className="hint">{t("Rendering")}</span> <bdi lang={document.to.tag}>{note.rendering}</bdi>
        </p>
      )}
      {note.paraphrase && (
        <p>
          <span className="hint">{t("Paraphrase")}</span>{" "}
          <bdi lang={document.from.tag}>{note.paraphrase}</bdi>
        </p>
      )}
    </div>
  );
}

export function Uses({ uses }: { uses: NoteUse[] }): JSX.Element | null {
  if (uses.length === 0) return null;
  return <p className="hint uses">{uses.map(({ arm, means }) => MEANS[means](shortName(arm))).join(" ")}</p>;
}
