// The whole job in the order of its steps, from the quote to the delivery.

import { type JSX, type ReactNode, useState } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, Opened } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { AuthorField } from "../parts/AuthorField";
import { Confirmation } from "../parts/Confirmation";
import { Modal } from "../parts/Modal";
import { useAsyncAction } from "../parts/useAsyncAction";
import { showDialog } from "../state/app";
import { afterSaving } from "../state/editing";
import { showOtherDocument } from "../state/files";
import { runInBackground } from "../state/notices";
import { queueDocuments, startTranslating } from "../state/translating";
import { useWorkspace } from "../state/workspace";
import { deliver, exportBilingual, fillFromMemory, showReview, takeReviewBack } from "./actions";

interface Flagged {
  document: DocumentInfo;
  findings: number;
  unconfirmed: number;
}

async function flaggedFiles(): Promise<Flagged[]> {
  const flagged = [];
  for (const document of await afterSaving(backend.documents)) {
    const all = await backend.findings(document.id);
    const unconfirmed = all.filter(({ check }) => check === "unconfirmed").length;
    if (all.length > 0) flagged.push({ document, findings: all.length - unconfirmed, unconfirmed });
  }
  return flagged;
}

function describeFlagged({ document, findings, unconfirmed }: Flagged): string {
  return t(
    "{file} has {findings, plural, =0 {no finding} one {# finding} other {# findings}} and {unconfirmed, plural, =0 {no unconfirmed segment} one {# unconfirmed segment} other {# unconfirmed segments}}.",
    { file: document.name, findings, unconfirmed },
  );
}

export function JobDialog({ opened }: { opened: Opened }): JSX.Element {
  const changes = useWorkspace((workspace) => workspace.changes);
  const settings = useWorkspace((workspace) => workspace.settings);
  const { value: documents = [] } = useQuery(backend.documents, changes);
  const { value: open = [] } = useQuery(backend.reviewChanges, changes);
  const { isBusy, outcome, run } = useAsyncAction();
  const [flagged, setFlagged] = useState<Flagged[]>([]);
  const show = (id: number): Promise<void> =>
    showOtherDocument(() => opened.documents.findIndex((document) => document.id === id));
  const showFindings = async (id: number): Promise<void> => {
    await show(id);
    useWorkspace.setState({ panel: { kind: "checks", isBeforeExport: false } });
  };
  const checkAndDeliver = async (): Promise<string[]> => {
    const found = await flaggedFiles();
    setFlagged(found);
    return found.length > 0 ? [] : deliver();
  };
  const deliverAnyway = (): void => {
    setFlagged([]);
    run(deliver);
  };
  const translateAll = (): void => {
    queueDocuments(documents);
    if (settings) startTranslating(settings);
    else showDialog({ kind: "settings" });
  };
  return (
    <Modal title={t("The job")}>
      <div className="body job-steps">
        <ul className="job-files">
          {documents.map(({ id, name, segments, translated, confirmed }) => (
            <li key={id}>
              <button className="quiet" onClick={() => runInBackground(show(id))}>
                <bdi>{name}</bdi>
              </button>
              <span className="hint">
                {t(
                  "{segments, plural, one {# segment} other {# segments}}, {translated, number} translated, {confirmed, number} confirmed",
                  { segments, translated, confirmed },
                )}
              </span>
            </li>
          ))}
        </ul>
        <Step name={t("Prepare")}>
          <button onClick={() => showDialog({ kind: "quote" })}>{t("Make a quote")}</button>
          <button onClick={() => showDialog({ kind: "term-suggestions" })}>{t("Suggest terms")}</button>
        </Step>
        <Step name={t("Translate")}>
          <button disabled={isBusy} onClick={() => run(async () => (await fillFromMemory()).messages)}>
            {t("Fill from the memory")}
          </button>
          <button onClick={translateAll}>{t("Draft all files")}</button>
        </Step>
        <Step name={t("Review")}>
          <button disabled={isBusy} onClick={() => run(() => exportBilingual("review-docx"))}>
            {t("Export a Word table")}
          </button>
          <button disabled={isBusy} onClick={() => run(() => exportBilingual("xliff"))}>
            {t("Export XLIFF")}
          </button>
          <button disabled={isBusy} onClick={() => run(() => takeReviewBack().then(() => []))}>
            {t("Take the review back")}
          </button>
          {open.length > 0 && (
            <button onClick={showReview}>
              {t("Show {n, plural, one {# open change} other {# open changes}}", { n: open.length })}
            </button>
          )}
        </Step>
        <Step name={t("Deliver")}>
          <button className="primary" disabled={isBusy} onClick={() => run(checkAndDeliver)}>
            {t("Check and deliver all files")}
          </button>
          <button disabled={isBusy} onClick={() => run(() => exportBilingual("tmx"))}>
            {t("Export the job’s TMX")}
          </button>
        </Step>
        {flagged[0] && (
          <Confirmation text={flagged.map(describeFlagged).join(" ")}>
            <button onClick={() => runInBackground(showFindings(flagged[0]?.document.id ?? 0))}>
              {t("Show them")}
            </button>
            <button onClick={deliverAnyway}>{t("Deliver anyway")}</button>
          </Confirmation>
        )}
        {outcome}
        <label>
          {t("Your name, which signs your translations, comments and quotes")}
          <AuthorField />
        </label>
      </div>
    </Modal>
  );
}

function Step({ name, children }: { name: string; children: ReactNode }): JSX.Element {
  return (
    <section aria-label={name}>
      <h3>{name}</h3>
      <div className="inline">{children}</div>
    </section>
  );
}
