import type { JSX } from "react";

import type { Opened } from "../backend/types";
import { PreviewPanel } from "../delivery/PreviewPanel";
import { ReviewPanel } from "../delivery/ReviewPanel";
import { SideBySide } from "../ensemble/SideBySide";
import { Inspector } from "../inspector/Inspector";
import { LinguistView } from "../linguist/LinguistView";
import { Checks } from "../panels/Checks";
import { Concordance } from "../panels/Concordance";
import { Occurrences } from "../panels/Occurrences";
import { showsSideBySide, useWorkspace } from "../state/workspace";
import { TrainingBar } from "../training/TrainingBar";
import { Finder } from "./Finder";
import { Grid } from "./Grid";
import { JobBar } from "./JobBar";
import { ReviewBar } from "./ReviewBar";
import { SampleTour } from "./SampleTour";
import { StatusBar } from "./StatusBar";
import { TermOfferBar } from "./TermOfferBar";
import { Toolbar } from "./Toolbar";

export function Workspace({ opened }: { opened: Opened }): JSX.Element {
  const isSideBySide = useWorkspace(showsSideBySide);
  const isLinguist = useWorkspace((workspace) => workspace.isLinguist);
  const Details = isLinguist ? LinguistView : isSideBySide ? SideBySide : Inspector;
  const isFinding = useWorkspace((workspace) => workspace.isFinding);
  const panel = useWorkspace((workspace) => workspace.panel);
  return (
    <div className={Details === Inspector ? "workspace" : "workspace stacked"}>
      <div className="bars">
        <Toolbar opened={opened} />
        <ReviewBar />
      </div>
      <main>
        {isFinding && <Finder />}
        <Grid document={opened.document} />
        {panel?.kind === "checks" && (
          <Checks document={opened.document} isBeforeExport={panel.isBeforeExport} />
        )}
        {panel?.kind === "concordance" && (
          <Concordance key={panel.text} document={opened.document} opening={panel} />
        )}
        {panel?.kind === "occurrences" && (
          <Occurrences key={panel.concept} document={opened.document} concept={panel.concept} />
        )}
        {panel?.kind === "preview" && <PreviewPanel document={opened.document} />}
        {panel?.kind === "review" && <ReviewPanel opened={opened} />}
        <SampleTour />
        <TermOfferBar document={opened.document} />
        <JobBar />
        <TrainingBar />
      </main>
      <Details document={opened.document} />
      <StatusBar path={opened.path} />
    </div>
  );
}
