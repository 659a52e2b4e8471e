import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, Opened, ReviewChange } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Panel } from "../panels/Panel";
import { Problem, Warnings } from "../parts/Problem";
import { visit } from "../state/files";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";
import { settleChanges, showReview, takeReviewBack } from "./actions";

const ELEMENTS = { same: "span", removed: "del", added: "ins" } as const;
const MAX_LISTED = 200;

/** The reviewer's open changes in all files, each as a difference to accept or reject. */
export function ReviewPanel({ opened }: { opened: Opened }): JSX.Element {
  const version = useWorkspace((workspace) => workspace.changes);
  const { value: changes, error } = useQuery(backend.reviewChanges, version);
  const plain = (changes ?? []).filter(({ caution }) => caution === null).map(({ id }) => id);
  const tools = (
    <>
      <span className="hint space">
        {changes && t("{n, plural, one {# open change} other {# open changes}}", { n: changes.length })}
      </span>
      <button onClick={() => runInBackground(takeReviewBack())}>{t("Take a review back")}</button>
      <button
        disabled={plain.length === 0}
        title={t("All but those with a warning")}
        onClick={() => runInBackground(settleChanges(plain, "accept"))}
      >
        {plain.length === changes?.length
          ? t("Accept all")
          : t("Accept the {n, number} without a warning", { n: plain.length })}
      </button>
    </>
  );
  return (
    <Panel title={t("The reviewer’s changes")} tools={tools}>
      {error !== undefined && <Problem message={error} />}
      {changes?.length === 0 && <p className="hint">{t("No change is waiting for your verdict.")}</p>}
      {changes?.slice(0, MAX_LISTED).map((change) => (
        <ChangeLine
          key={change.id}
          change={change}
          document={opened.documents.find(({ id }) => id === change.document) ?? opened.document}
          namesFile={opened.documents.length > 1}
        />
      ))}
    </Panel>
  );
}

interface Props {
  change: ReviewChange;
  document: DocumentInfo;
  namesFile: boolean;
}

function ChangeLine({ change, document, namesFile }: Props): JSX.Element {
  const { id, segment, reviewer, source, differences, comments, caution } = change;
  const show = (): void =>
    runInBackground(visit({ document: document.id, number: segment }).then(showReview));
  return (
    <div className="line change" tabIndex={-1}>
      <div>
        <button className="quiet" title={t("Go to the segment")} onClick={show}>
          {t("Segment {number}", { number: segment })}
        </button>
        {namesFile && <bdi className="hint">{document.name}</bdi>}
        <bdi className="hint">{reviewer}</bdi>
      </div>
      <p className="text" lang={document.from.tag} dir={document.from.direction}>
        {source}
      </p>
      <div>
        <p className="text differences" lang={document.to.tag} dir={document.to.direction}>
          {differences.map(({ change: kind, text }, at) => {
            const Element = ELEMENTS[kind];
            return <Element key={at}>{text}</Element>;
          })}
        </p>
        {comments.map((comment, at) => (
          <p key={at} className="hint" dir="auto">
            {comment}
          </p>
        ))}
        <Warnings warnings={caution === null ? [] : [caution]} />
      </div>
      <div className="inline">
        <button onClick={() => runInBackground(settleChanges([id], "accept"))}>{t("Accept")}</button>
        <button onClick={() => runInBackground(settleChanges([id], "reject"))}>{t("Reject")}</button>
      </div>
    </div>
  );
}
