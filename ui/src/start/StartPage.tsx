import { BookOpen, FilePlus2, FolderOpen } from "lucide-react";
import type { JSX } from "react";

import icon from "../../../assets/icons/icon.svg";
import { ThemeButton } from "../parts/ThemeButton";
import { chooseFile, chooseProject, openSample } from "../state/files";
import { attempt } from "../state/notices";
import { RecentProjects } from "./RecentProjects";

export function StartPage(): JSX.Element {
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
          <button className="primary" onClick={() => attempt(chooseFile())}>
            <FilePlus2 /> Open a file to translate
          </button>
          <button onClick={() => attempt(chooseProject())}>
            <FolderOpen /> Open a project
          </button>
          <button onClick={() => attempt(openSample())}>
            <BookOpen /> Try the sample
          </button>
        </nav>
        <p className="hint">You can also drop a file anywhere on this window.</p>
      </section>
      <RecentProjects />
      <div className="corner">
        <ThemeButton />
      </div>
    </main>
  );
}
