import { ChevronLeft } from "lucide-react";
import { type JSX, useCallback, useEffect, useMemo, useState } from "react";

import { backend } from "../backend/commands";
import type { Assignment, DocumentInfo, Sheet } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { Problem } from "../parts/Problem";
import { ThemeButton } from "../parts/ThemeButton";
import { fileName } from "../parts/wording";
import { keysOf } from "../shortcuts";
import { closeAnnotation } from "../state/annotation";
import { changePreferences, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { AssignmentForm } from "./AssignmentForm";
import { Campaigns } from "./Campaigns";
import { Files } from "./Files";
import { Labelling } from "./Labelling";
import { Log } from "./Log";
import { Results } from "./Results";

const TABS = ["label", "results", "log", "files", "campaigns"] as const;
type Tab = (typeof TABS)[number];
const TAB_NAMES: Record<Tab, string> = {
  label: t("Label"),
  results: t("Results"),
  log: t("Log"),
  files: t("Files"),
  campaigns: t("Campaigns"),
};

/** An annotator at work in a campaign. */
interface Seat {
  sheet: Sheet;
  assignment: Assignment;
}

/** The assignment of a campaign's annotator. The campaign has its own task and checks. */
function assignmentOf(annotator: string): Assignment {
  return { annotator, task: "score", has_checks: false, is_random: false, seed: 0 };
}

/** The annotator's desk. A batch has no document and no tabs, and someone who labels in a campaign has no tabs either. */
export function AnnotationView({ sheet, document }: { sheet: Sheet; document?: DocumentInfo }): JSX.Element {
  const [assignment, setAssignment] = useState(useStartup().preferences.assignment);
  const [tab, setTab] = useState<Tab>("label");
  const [isLabelling, setIsLabelling] = useState(false);
  const [chosenSeat, setChosenSeat] = useState<Seat>();
  // A campaign's batch knows its annotator, so nobody is asked for a name.
  const batch = useQuery(
    useCallback(
      async () => ("batch" in sheet ? (await backend.labelTurn(sheet, assignmentOf(""))).campaign : null),
      [sheet],
    ),
  );
  const batchSeat = useMemo(
    () => batch.value && { sheet, assignment: assignmentOf(batch.value.annotator) },
    [batch.value, sheet],
  );
  const seat = chosenSeat ?? batchSeat;
  const hasTabs = document !== undefined && !seat;
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const chosen =
        keysOf(event) === "Ctrl+1…9" && hasTabs ? TABS[Number(event.code.at(-1)) - 1] : undefined;
      if (chosen) setTab(chosen);
      if (event.key === "F4") runInBackground(closeAnnotation());
      const isWriting =
        event.target instanceof HTMLTextAreaElement ||
        (event.target instanceof HTMLInputElement && event.target.name === "comment");
      if (event.key === "Escape" && !isWriting) setIsLabelling(false);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [hasTabs]);
  const start = (chosen: Assignment): void => {
    setAssignment(chosen);
    setIsLabelling(true);
    runInBackground(changePreferences({ assignment: chosen }));
  };
  const content = (): JSX.Element | undefined => {
    if (seat) return <Labelling sheet={seat.sheet} assignment={seat.assignment} />;
    if (batch.error !== undefined)
      return (
        <main className="sheet">
          <Problem message={batch.error} />
        </main>
      );
    if (!document && batch.value === undefined) return undefined;
    if (!document || tab === "label")
      return isLabelling ? (
        <Labelling sheet={sheet} assignment={assignment} onChange={() => setIsLabelling(false)} />
      ) : (
        <AssignmentForm last={assignment} isBatch={!document} onStart={start} />
      );
    switch (tab) {
      case "results":
        return <Results document={document} reviewer={assignment.annotator} />;
      case "log":
        return <Log document={document} />;
      case "files":
        return <Files document={document} last={assignment} />;
      case "campaigns":
        return (
          <Campaigns
            document={document}
            onLabel={(campaign, annotator) =>
              setChosenSeat({ sheet: { campaign }, assignment: assignmentOf(annotator) })
            }
          />
        );
    }
  };
  const shown = seat?.sheet ?? sheet;
  return (
    <div className="desk">
      <header className="toolbar">
        <IconButton
          icon={ChevronLeft}
          label={t("Leave the desk")}
          keys="F4"
          onClick={() => runInBackground(closeAnnotation())}
        />
        <div className="title">
          <h1>
            <bdi>
              {"batch" in shown
                ? fileName(shown.batch)
                : "campaign" in shown
                  ? shown.campaign
                  : document?.name}
            </bdi>
          </h1>
          <span className="hint">
            {!document && t("Each answer is saved in this file. Send it back when you are done.")}
            {document &&
              (seat
                ? t("Each answer is saved at once.")
                : t("{from} → {to}", { from: document.from.name, to: document.to.name }))}
          </span>
        </div>
        {hasTabs &&
          TABS.map((name, index) => (
            <button
              key={name}
              aria-pressed={name === tab}
              title={`Ctrl+${index + 1}`}
              onClick={() => setTab(name)}
            >
              {TAB_NAMES[name]}
            </button>
          ))}
        <ThemeButton />
      </header>
      {content()}
    </div>
  );
}
