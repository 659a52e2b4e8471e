import { type JSX, useCallback } from "react";

import { backend, type Listener } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo } from "../backend/types";
import { rich, t } from "../messages";
import { Marked } from "../parts/Marked";
import { useJob } from "../parts/useJob";
import { visit } from "../state/files";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";
import { Panel } from "./Panel";

const MAX_LISTED = 300;

export function Occurrences({ document, concept }: { document: DocumentInfo; concept: string }): JSX.Element {
  const noteChanges = useWorkspace((workspace) => workspace.noteChanges);
  const search = useCallback(
    (listen: Listener) => backend.noteOccurrences(pairOf(document), concept, listen),
    [document, concept],
  );
  const { value: found, status } = useJob("occurrences", search, noteChanges);
  const tools = (
    <span className="space">
      <bdi lang={document.from.tag}>{concept}</bdi>{" "}
      <span className="hint">
        {found &&
          t(
            "in {n, plural, one {# segment} other {# segments}} of the project, not counting hits that are held back or judged wrong",
            { n: found.length },
          )}
      </span>
    </span>
  );
  return (
    <Panel title={t("Occurrences")} tools={tools}>
      {status}
      {found?.slice(0, MAX_LISTED).map(({ segment, span, rendered, document: name }) => (
        <button key={segment.id} className="line concordance" onClick={() => runInBackground(visit(segment))}>
          <Marked text={segment.source.text} language={document.from} spans={[span]} />
          <Marked text={segment.target.text} language={document.to} spans={rendered} />
          <span className="hint">
            {rich("{name}, {number}", { name: <bdi>{name}</bdi>, number: segment.number })}
          </span>
        </button>
      ))}
    </Panel>
  );
}
