import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { CampaignProgress, DocumentInfo } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { interfaceLanguage, t } from "../messages";
import { Meter } from "../parts/Meter";
import { Problem, Warnings } from "../parts/Problem";
import { useAsyncAction } from "../parts/useAsyncAction";
import { BATCH_EXTENSION } from "../state/annotation";
import { CampaignForm } from "./CampaignForm";
import { importLabelFiles, withBatchExtension } from "./labelFiles";
import { TASKS } from "./wording";

interface Props {
  document: DocumentInfo;
  onLabel: (campaign: string, annotator: string) => void;
}

/** The lead's list of the project's campaigns, with each annotator's progress. */
export function Campaigns({ document, onLabel }: Props): JSX.Element {
  const [isCreating, setIsCreating] = useState(false);
  const [warnings, setWarnings] = useState<string[]>([]);
  const merging = useAsyncAction();
  const { value: all, error } = useQuery(backend.campaignProgress, `${isCreating} ${merging.isBusy}`);
  if (isCreating)
    return (
      <CampaignForm
        document={document}
        onClose={(warnings) => {
          setWarnings(warnings);
          setIsCreating(false);
        }}
      />
    );
  return (
    <main className="sheet campaigns">
      <section>
        <h2>{t("Campaigns")}</h2>
        <p className="hint">
          {t(
            "A campaign compares systems on the same segments. Annotators never see which system wrote a translation, and nothing about the campaign can change once it is made.",
          )}
        </p>
        <p className="inline">
          <button className="primary" onClick={() => setIsCreating(true)}>
            {t("New campaign")}
          </button>
          {all && all.length > 0 && (
            <button
              disabled={merging.isBusy}
              onClick={() => merging.run(() => importLabelFiles(t("Merge batches"), backend.mergeBatch))}
            >
              {t("Merge batches")}
            </button>
          )}
        </p>
        {error !== undefined && <Problem message={error} />}
        <Warnings warnings={warnings} />
        {merging.outcome}
      </section>
      {[...(all ?? [])].reverse().map((progress) => (
        <CampaignCard key={progress.campaign.name} progress={progress} onLabel={onLabel} />
      ))}
    </main>
  );
}

function CampaignCard({
  progress: { campaign, annotators, complete },
  onLabel,
}: { progress: CampaignProgress } & Pick<Props, "onLabel">): JSX.Element {
  const { name, systems, segments, protocol } = campaign;
  const exporting = useAsyncAction();
  const exportBatch = async (annotator: string): Promise<string[]> => {
    const defaultPath = `${name}-${annotator}.${BATCH_EXTENSION}`.replace(/[/\\]/g, "-");
    const chosen = await save({ title: t("Export a batch"), defaultPath });
    if (chosen === null) return [];
    const path = withBatchExtension(chosen);
    const questions = await backend.exportCampaignBatch(name, annotator, path);
    return [
      t("Wrote {questions, plural, one {# question} other {# questions}} to {path}", { questions, path }),
    ];
  };
  return (
    <section className="campaign" aria-label={name}>
      <h2>
        <bdi>{name}</bdi>{" "}
        <span className="badge">
          {complete === segments
            ? t("Complete")
            : t("{complete} of {segments, plural, one {# item} other {# items}} complete", {
                complete,
                segments,
              })}
        </span>
      </h2>
      <p className="hint">
        {t(
          "Task: {task}. Systems: {systems}. {judges, plural, one {One annotator judges} other {# annotators judge}} each item.",
          {
            task: TASKS[protocol.task].name,
            systems: new Intl.ListFormat(interfaceLanguage()).format(systems),
            judges: protocol.annotators_per_item,
          },
        )}
      </p>
      <ul>
        {annotators.map(({ name: annotator, done, assigned }) => (
          <li key={annotator} data-annotator={annotator}>
            <strong>
              <bdi>{annotator}</bdi>
            </strong>
            <Meter label={t("Progress of {annotator}", { annotator })} solid={done / (assigned || 1)} />
            <span>{t("{done} of {assigned}", { done, assigned })}</span>
            <button disabled={assigned === 0} onClick={() => onLabel(name, annotator)}>
              {t("Label here")}
            </button>
            <button
              disabled={done === assigned || exporting.isBusy}
              onClick={() => exporting.run(() => exportBatch(annotator))}
            >
              {t("Export a batch")}
            </button>
          </li>
        ))}
      </ul>
      {exporting.outcome}
    </section>
  );
}
