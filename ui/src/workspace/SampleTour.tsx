import { X } from "lucide-react";
import type { JSX } from "react";

import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { listOf } from "../parts/wording";
import { confirm, goTo, write } from "../state/editing";
import { notify } from "../state/notices";
import { showsSideBySide, toggleSideBySide, useWorkspace, type WorkspaceState } from "../state/workspace";

/** The index of the segment that the sample's correction is for. */
const CORRECTED = 1;

interface Step {
  text: string;
  action?: { label: string; run: () => void };
}

/** Leads a new user through the sample: a correction, the drafts that take it up, and the models side by side. */
export function SampleTour(): JSX.Element | null {
  const correction = useWorkspace((workspace) => workspace.sampleCorrection);
  return correction === null ? null : <TourBar correction={correction} />;
}

function TourBar({ correction }: { correction: string }): JSX.Element {
  const { text, action } = stepOf(useWorkspace(), correction);
  return (
    <div className="job tour" role="status">
      <span>{text}</span>
      {action && (
        <button className="primary" onClick={action.run}>
          {action.label}
        </button>
      )}
      <IconButton icon={X} label={t("End the tour")} onClick={endTour} />
    </div>
  );
}

function stepOf(workspace: WorkspaceState, correction: string): Step {
  const letter = workspace.outline[CORRECTED];
  if (letter === "u") return { text: t("The first drafts come as soon as the smallest model has arrived.") };
  if (letter !== "c") {
    const correct = (): void => {
      goTo(CORRECTED);
      write({ text: correction, tags: [] });
      confirm();
    };
    return {
      text: t(
        "The drafts call a market stall “Stall”, which is German for a stable. Write “Stand” for it in segment 2, and press Ctrl+Enter.",
      ),
      action: { label: t("Do it for me"), run: correct },
    };
  }
  const taught = workspace.segments.flatMap((segment) =>
    segment?.status === "machine" && /\bStand\b/.test(segment.target.text) ? [segment.number] : [],
  );
  const [first] = taught;
  if (first === undefined)
    return { text: t("Watch the rows below, which learn from what you have confirmed.") };
  if (!showsSideBySide(workspace)) {
    const compare = (): void => {
      goTo(first - 1);
      toggleSideBySide();
    };
    return {
      text: t(
        "{count, plural, one {Segment {numbers} has} other {Segments {numbers} have}} taken up your word. The row that you are in only offers its new draft, so that nothing changes as you type. Next, press F2 to see how a draft was chosen.",
        { count: taught.length, numbers: listOf(taught.map(String)) },
      ),
      action: { label: t("Compare the models"), run: compare },
    };
  }
  return {
    text:
      workspace.job === null
        ? t(
            "Below, you see which models were asked, what each one wrote, and the result. F2 closes this view.",
          )
        : t(
            "Below, you see what each model wrote. The second model and the scores follow once they are downloaded.",
          ),
    action: { label: t("Finish"), run: finish },
  };
}

function finish(): void {
  endTour();
  toggleSideBySide();
  notify("success", t("Press Ctrl+O to translate a file of your own, or F1 for the guide."));
}

function endTour(): void {
  useWorkspace.setState({ sampleCorrection: null });
}
