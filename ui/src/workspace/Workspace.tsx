import type { JSX } from "react";

import type { Opened } from "../backend/commands";
import { SideBySide } from "../ensemble/SideBySide";
import { Inspector } from "../inspector/Inspector";
import { showsSideBySide, useWork } from "../state/work";
import { Grid } from "./Grid";
import { JobBar } from "./JobBar";
import { ReviewBar } from "./ReviewBar";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";

export function Workspace({ opened }: { opened: Opened }): JSX.Element {
  const isSideBySide = useWork(showsSideBySide);
  return (
    <div className={isSideBySide ? "workspace stacked" : "workspace"}>
      <Toolbar opened={opened} />
      <main>
        <ReviewBar />
        <Grid document={opened.document} />
        <JobBar />
      </main>
      {isSideBySide ? <SideBySide document={opened.document} /> : <Inspector document={opened.document} />}
      <StatusBar path={opened.path} />
    </div>
  );
}
