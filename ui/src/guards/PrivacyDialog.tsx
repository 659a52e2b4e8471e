import { type JSX, useCallback, useState } from "react";

import { backend, type Listener } from "../backend/commands";
import type { DocumentInfo, HiddenSegment, PrivacyPreview, Settings } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Marked } from "../parts/Marked";
import { Modal } from "../parts/Modal";
import { Warnings } from "../parts/Problem";
import { useAsyncAction } from "../parts/useAsyncAction";
import { useJob } from "../parts/useJob";
import { showDialog } from "../state/app";
import { isQueued, translate } from "../state/translating";
import { useWorkspace } from "../state/workspace";

const PAGE_SIZE = 100;

interface Props {
  document: DocumentInfo;
  settings: Settings;
  again: boolean;
}

interface JobPreview extends Omit<PrivacyPreview, "segments"> {
  /** Each segment, with the name of its file if that is not the open one. */
  segments: (HiddenSegment & { file?: string })[];
}

/** Previews the open document, and the others that the job will go on to. */
async function previewJob(document: DocumentInfo, settings: Settings, listen: Listener): Promise<JobPreview> {
  const preview: JobPreview = await backend.previewPrivacy(document.id, settings, listen);
  for (const { id, name } of useWorkspace.getState().opened?.documents ?? []) {
    if (id === document.id || !isQueued(id)) continue;
    const { segments } = await backend.previewPrivacy(id, settings, listen);
    preview.segments = preview.segments.concat(segments.map((segment) => ({ ...segment, file: name })));
  }
  return preview;
}

export function PrivacyDialog({ document, settings, again }: Props): JSX.Element {
  const [round, setRound] = useState(0);
  const [typed, setTyped] = useState("");
  const [shown, setShown] = useState(PAGE_SIZE);
  const preview = useCallback(
    (listen: Listener) => previewJob(document, settings, listen),
    [document, settings],
  );
  const { value, isBusy, status } = useJob("privacy", preview, round);
  const { value: list = [] } = useQuery(backend.privacyList, round);
  const hiding = value?.segments.filter(({ hidden }) => hidden.length > 0).length;
  const asyncAction = useAsyncAction();
  const set = (text: string, isHidden: boolean | null): void =>
    asyncAction.run(async () => {
      await backend.setHidden(text, isHidden);
      setRound((last) => last + 1);
      setTyped("");
      return [];
    });
  const start = (): void => {
    // A text that is still in the box is meant to be hidden, and its effect is shown first.
    if (typed.trim() !== "") {
      set(typed, true);
      return;
    }
    showDialog(null);
    void translate(settings, again);
  };
  return (
    <Modal title={t("What is hidden from the models")} isWide>
      <div className="body privacy">
        <Warnings warnings={value?.warning ? [value.warning] : []} />
        <form
          className="inline"
          onSubmit={(event) => {
            event.preventDefault();
            set(typed, true);
          }}
        >
          <input
            aria-label={t("A text to hide")}
            placeholder={t("A name or any other text to hide")}
            dir="auto"
            data-first
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <button disabled={typed.trim() === ""}>{t("Hide it")}</button>
        </form>
        {list.length > 0 && (
          <p className="chips">
            {list.map(([text, isHidden]) => (
              <button key={text} title={t("Leave it to the rules again")} onClick={() => set(text, null)}>
                <span className="hint">{isHidden ? t("Always hidden") : t("Sent as it is")}</span>{" "}
                <bdi>{text}</bdi> ×
              </button>
            ))}
          </p>
        )}
        {asyncAction.outcome}
        {status}
        {hiding === 0 && <p className="empty">{t("Nothing was found to hide.")}</p>}
        <div className="options">
          {value?.segments.slice(0, shown).map((segment, index) => (
            <Line key={index} segment={segment} document={document} onAllow={(text) => set(text, false)} />
          ))}
          {value && value.segments.length > shown && (
            <button className="quiet" onClick={() => setShown(shown + PAGE_SIZE)}>
              {t("Show more")}
            </button>
          )}
        </div>
      </div>
      <footer>
        <span className="hint">
          {value &&
            (value.name_model
              ? t(
                  "{n, plural, one {# segment} other {# segments}} with something to hide; names found by {model}. It is all put back in the translation.",
                  { n: hiding ?? 0, model: value.name_model },
                )
              : t(
                  "{n, plural, one {# segment} other {# segments}} with something to hide. It is all put back in the translation.",
                  { n: hiding ?? 0 },
                ))}
        </span>
        <button className="primary" disabled={!value || isBusy} onClick={start}>
          {t("Translate with these hidden")}
        </button>
      </footer>
    </Modal>
  );
}

function Line({
  segment,
  document,
  onAllow,
}: {
  segment: JobPreview["segments"][number];
  document: DocumentInfo;
  onAllow: (text: string) => void;
}): JSX.Element {
  return (
    <div className="option">
      <span className="hint">{segment.number}</span>
      <div className="about">
        {segment.file !== undefined && <bdi className="hint">{segment.file}</bdi>}
        <Marked
          text={segment.source}
          language={document.from}
          spans={segment.hidden.map(({ span }) => span)}
        />
        {segment.hidden.length > 0 && (
          <p className="hint sent" lang={document.from.tag} dir={document.from.direction}>
            {segment.sent}
          </p>
        )}
        <p className="chips">
          {segment.hidden.map(({ text, kind, span }) => (
            <button key={span.start} title={t("Send this as it is")} onClick={() => onAllow(text)}>
              <span className="hint">{kind}</span> <bdi>{text}</bdi> ×
            </button>
          ))}
        </p>
      </div>
    </div>
  );
}
