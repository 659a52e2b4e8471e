import { type JSX, useState } from "react";

import { backend, type Listener } from "../backend/commands";
import type { CampaignSystem, DocumentInfo, Protocol } from "../backend/types";
import { t } from "../messages";
import { useJob } from "../parts/useJob";
import { TaskChoice } from "./AssignmentForm";
import { SystemFields } from "./SystemFields";
import { MQM_CATEGORIES } from "./wording";

interface Props {
  document: DocumentInfo;
  /** Called when the form is done with, with any warnings about the campaign that it made. */
  onClose: (warnings: string[]) => void;
}

type Choices = Omit<Protocol, "annotators" | "annotators_per_item" | "categories">;

const DEFAULTS: Choices = {
  task: "spans",
  guidelines: "",
  has_checks: true,
  has_tutorial: true,
  has_prefilled_spans: false,
};

/** The names in a text that parts them by commas or lines. */
function namesIn(typed: string): string[] {
  return typed
    .split(/[,،\n]/)
    .map((name) => name.trim())
    .filter((name) => name !== "");
}

/** The lead's choices for a new campaign. */
export function CampaignForm({ document, onClose }: Props): JSX.Element {
  const [name, setName] = useState("");
  const [systems, setSystems] = useState<CampaignSystem[]>([]);
  const [segments, setSegments] = useState("");
  const [annotators, setAnnotators] = useState("");
  const [perItem, setPerItem] = useState("");
  const [categories, setCategories] = useState(MQM_CATEGORIES.join(", "));
  const [choices, setChoices] = useState(DEFAULTS);
  const { isBusy, status, run } = useJob("campaign");
  const team = namesIn(annotators);
  const isSpans = choices.task === "spans";
  const create = async (listen: Listener): Promise<void> => {
    const protocol: Protocol = {
      ...choices,
      annotators: team,
      annotators_per_item: perItem === "" ? team.length : Number(perItem),
      categories: isSpans ? namesIn(categories) : [],
      has_prefilled_spans: isSpans && choices.has_prefilled_spans,
    };
    const warnings: string[] = [];
    await backend.createCampaign(document.id, { name, systems, segments, protocol }, (event) => {
      if (event.kind === "warning") warnings.push(event.message);
      listen(event);
    });
    onClose(warnings);
  };
  const option = (
    field: "has_checks" | "has_tutorial" | "has_prefilled_spans",
    text: string,
  ): JSX.Element => (
    <label className="check">
      <input
        type="checkbox"
        name={field}
        checked={choices[field]}
        onChange={({ target }) => setChoices({ ...choices, [field]: target.checked })}
      />
      {text}
    </label>
  );
  return (
    <main className="sheet">
      <form
        className="campaign-form"
        aria-label={t("New campaign")}
        onSubmit={(event) => {
          event.preventDefault();
          run(create);
        }}
      >
        <div>
          <label>
            {t("Name of the campaign")}
            <input
              name="name"
              autoFocus
              required
              dir="auto"
              maxLength={100}
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          </label>
          <SystemFields document={document} systems={systems} onChange={setSystems} />
          <label>
            {t("Segments")}
            <input
              name="segments"
              placeholder={t("All {segments}, or numbers such as 1-20, 25", { segments: document.segments })}
              value={segments}
              onChange={({ target }) => setSegments(target.value)}
            />
          </label>
          <div className="team">
            <label>
              {t("Annotators")}
              <input
                name="annotators"
                required
                dir="auto"
                placeholder={t("Their names, with commas between them")}
                value={annotators}
                onChange={({ target }) => setAnnotators(target.value)}
              />
            </label>
            <label>
              {t("Annotators per item")}
              <input
                name="per_item"
                type="number"
                min={1}
                max={Math.max(1, team.length)}
                placeholder={t("All")}
                value={perItem}
                onChange={({ target }) => setPerItem(target.value)}
              />
            </label>
          </div>
        </div>
        <div>
          <TaskChoice task={choices.task} onChange={(task) => setChoices({ ...choices, task })} />
          <label>
            {t("Guidelines for the annotators")}
            <textarea
              name="guidelines"
              rows={3}
              dir="auto"
              value={choices.guidelines}
              onChange={({ target }) => setChoices({ ...choices, guidelines: target.value })}
            />
          </label>
          {isSpans && (
            <label>
              {t("Error categories, with commas between them")}
              <textarea
                name="categories"
                rows={2}
                required
                dir="auto"
                value={categories}
                onChange={({ target }) => setCategories(target.value)}
              />
            </label>
          )}
          <div className="field">
            {option("has_tutorial", t("Begin with a short tutorial that checks its answers"))}
            {option(
              "has_checks",
              t("Check attention: now and then, add a damaged copy of a sound translation"),
            )}
            {isSpans &&
              option(
                "has_prefilled_spans",
                t("Mark likely errors beforehand, for the annotators to keep or remove"),
              )}
          </div>
        </div>
        <footer>
          {status}
          <p className="inline">
            <button className="primary" disabled={isBusy}>
              {t("Create the campaign")}
            </button>
            <button type="button" disabled={isBusy} onClick={() => onClose([])}>
              {t("Cancel")}
            </button>
            <span className="hint">{t("None of this can be changed afterwards.")}</span>
          </p>
        </footer>
      </form>
    </main>
  );
}
