import type { JSX } from "react";

import type { Opened } from "../backend/commands";
import { Inspector } from "../inspector/Inspector";
import { Grid } from "./Grid";
import { JobBar } from "./JobBar";
import { ReviewBar } from "./ReviewBar";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";

export function Workspace({ opened }: { opened: Opened }): JSX.Element {
  return (
    <div className="workspace">
      <Toolbar opened={opened} />
      <main>
        <ReviewBar />
        <Grid document={opened.document} />
        <JobBar />
      </main>
      <Inspector document={opened.document} />
      <StatusBar path={opened.path} />
    </div>
  );
}
