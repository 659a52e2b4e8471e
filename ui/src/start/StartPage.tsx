import { BookOpen, Boxes, CircleHelp, Columns2, FilePlus2, FolderOpen, FolderTree } from "lucide-react";
import type { JSX } from "react";

import icon from "../../../assets/icons/icon.svg";
import { openGuide } from "../guide/state";
import { t } from "../messages";
import { ModelJob } from "../models/parts";
import { ThemeButton } from "../parts/ThemeButton";
import { showDialog, useApp, useStartup } from "../state/app";
import { chooseFile, chooseFolder, chooseProject, openSample } from "../state/files";
import { runInBackground } from "../state/notices";
import { TrainingBar } from "../training/TrainingBar";
import { FirstStart } from "./FirstStart";
import { RecentProjects } from "./RecentProjects";

export function StartPage(): JSX.Element {
  const hasPair = useStartup().preferences.to !== null;
  const isCovered = useApp((app) => app.dialog?.kind === "models");
  return (
    <main className="start">
      <section className="welcome">
        <img src={icon} alt="" />
        <h1>
          Tarjuman <span lang="fa">ترجمان</span>
        </h1>
        <p>
          Several models translate on this computer. You edit, and Tarjuman learns which of them to trust.
        </p>
        <nav>
          <button className="primary" onClick={() => runInBackground(chooseFile())}>
            <FilePlus2 /> Open a file to translate
          </button>
          <button onClick={() => runInBackground(chooseFolder())}>
            <FolderTree /> Open a folder to translate
          </button>
          <button onClick={() => runInBackground(chooseProject())}>
            <FolderOpen /> Open a project or a batch
          </button>
          <button onClick={() => runInBackground(openSample())}>
            <BookOpen /> Try the sample
          </button>
          <button onClick={() => showDialog({ kind: "alignment" })}>
            <Columns2 /> Align an old translation
          </button>
          <button onClick={() => showDialog({ kind: "models" })}>
            <Boxes /> Models
          </button>
          <button name="guide" title="F1" onClick={openGuide}>
            <CircleHelp /> {t("Guide")}
          </button>
        </nav>
        <p className="hint">You can also drop a file or a folder anywhere on this window.</p>
      </section>
      {hasPair ? <RecentProjects /> : <FirstStart />}
      {!isCovered && <ModelJob />}
      <TrainingBar />
      <div className="corner">
        <ThemeButton />
      </div>
    </main>
  );
}
