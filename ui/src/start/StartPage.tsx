import { BookOpen, Boxes, CircleHelp, Columns2, FilePlus2, FolderOpen, FolderTree } from "lucide-react";
import type { JSX } from "react";

import icon from "../../../assets/icons/icon.svg";
import { openGuide } from "../guide/state";
import { LanguageButton } from "../language/LanguageButton";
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
          {t(
            "Several models translate on this computer. You edit, and Tarjuman learns which of them to trust.",
          )}
        </p>
        <nav>
          <button className="primary" onClick={() => runInBackground(chooseFile())}>
            <FilePlus2 /> {t("Open a file to translate")}
          </button>
          <button onClick={() => runInBackground(chooseFolder())}>
            <FolderTree /> {t("Open a folder to translate")}
          </button>
          <button onClick={() => runInBackground(chooseProject())}>
            <FolderOpen /> {t("Open a project or a batch")}
          </button>
          <button onClick={() => runInBackground(openSample())}>
            <BookOpen /> {t("Try the sample")}
          </button>
          <button onClick={() => showDialog({ kind: "alignment" })}>
            <Columns2 /> {t("Align an old translation")}
          </button>
          <button onClick={() => showDialog({ kind: "models" })}>
            <Boxes /> {t("Models")}
          </button>
          <button name="guide" title="F1" onClick={openGuide}>
            <CircleHelp /> {t("Guide")}
          </button>
        </nav>
        <p className="hint">{t("You can also drop a file or a folder anywhere on this window.")}</p>
      </section>
      {hasPair ? <RecentProjects /> : <FirstStart />}
      {!isCovered && <ModelJob />}
      <TrainingBar />
      <div className="corner">
        <LanguageButton />
        <ThemeButton />
      </div>
    </main>
  );
}
