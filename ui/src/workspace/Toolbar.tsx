import {
  BookOpenText,
  ChartLine,
  ChevronLeft,
  Columns3,
  Command,
  Download,
  Gauge,
  Redo2,
  SlidersHorizontal,
  Tags,
  Undo2,
} from "lucide-react";
import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { Opened } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { LanguageButton } from "../language/LanguageButton";
import { rich, t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { Meter } from "../parts/Meter";
import { ThemeButton } from "../parts/ThemeButton";
import { languagePair } from "../parts/wording";
import { openAnnotation } from "../state/annotation";
import { showDialog } from "../state/app";
import { undoOrRedo } from "../state/editing";
import { checkAndExport, closeProject, showOtherDocument } from "../state/files";
import { runInBackground } from "../state/notices";
import { countOf, showsSideBySide, toggleLinguist, toggleSideBySide, useWorkspace } from "../state/workspace";

export function Toolbar({ opened }: { opened: Opened }): JSX.Element {
  const { document } = opened;
  const isSideBySide = useWorkspace(showsSideBySide);
  const isLinguist = useWorkspace((workspace) => workspace.isLinguist);
  const undoOrRedoAndFocus = (direction: "undo" | "redo"): void => {
    undoOrRedo(direction);
    focusEditor();
  };
  return (
    <header className="toolbar">
      <IconButton
        icon={ChevronLeft}
        label={t("All projects")}
        onClick={() => runInBackground(closeProject())}
      />
      <div className="title">
        {opened.documents.length > 1 ? (
          <DocumentMenu opened={opened} />
        ) : (
          <h1>
            <bdi>{document.name}</bdi>
          </h1>
        )}
        <span className="hint">
          {opened.client === null
            ? languagePair(document)
            : rich("{languages}, for {client}", {
                languages: languagePair(document),
                client: <bdi>{opened.client}</bdi>,
              })}
        </span>
      </div>
      <Progress />
      <IconButton icon={Undo2} label={t("Undo")} keys="Ctrl+Z" onClick={() => undoOrRedoAndFocus("undo")} />
      <IconButton
        icon={Redo2}
        label={t("Redo")}
        keys="Ctrl+Shift+Z"
        onClick={() => undoOrRedoAndFocus("redo")}
      />
      <IconButton
        icon={Command}
        label={t("All commands")}
        keys="Ctrl+P"
        onClick={() => showDialog({ kind: "palette" })}
      />
      <LanguageButton />
      <ThemeButton />
      <IconButton
        icon={ChartLine}
        label={t("Open the Lab")}
        onClick={() => runInBackground(backend.openLab())}
      />
      <button
        aria-pressed={isSideBySide}
        title="F2"
        onClick={() => {
          toggleSideBySide();
          focusEditor();
        }}
      >
        <Columns3 /> {t("Side by side")}
      </button>
      <button
        aria-pressed={isLinguist}
        title="F3"
        onClick={() => {
          toggleLinguist();
          focusEditor();
        }}
      >
        <BookOpenText />
        {t("Linguist")}
      </button>
      <button title="F4" onClick={() => runInBackground(openAnnotation())}>
        <Tags />
        {t("Label")}
      </button>
      <button onClick={() => showDialog({ kind: "scores" })}>
        <Gauge /> {t("Scores")}
      </button>
      <button onClick={() => showDialog({ kind: "settings" })}>
        <SlidersHorizontal /> {t("Models")}
      </button>
      <button className="primary" title="Ctrl+E" onClick={() => runInBackground(checkAndExport())}>
        <Download /> {t("Export")}
      </button>
    </header>
  );
}

function DocumentMenu({ opened }: { opened: Opened }): JSX.Element {
  return (
    <select
      aria-label={t("Document")}
      value={opened.document.id}
      onChange={({ target }) => runInBackground(showOtherDocument(() => target.selectedIndex))}
    >
      {opened.documents.map(({ id, name, to }) => (
        <option key={id} value={id}>
          {opened.documents.some((other) => other.id < id && other.name === name)
            ? t("{name} ({language}), document {id}", { name, language: to.tag, id })
            : `${name} (${to.tag})`}
        </option>
      ))}
    </select>
  );
}

function Progress(): JSX.Element {
  const outline = useWorkspace((workspace) => workspace.outline);
  const confirmed = countOf(outline, "c");

  const all = countOf(outline, "umec");
  return (
    <div className="progress">
      <span className="hint">
        {confirmed === all
          ? t("All confirmed")
          : t("{confirmed, number} of {all, number} confirmed", { confirmed, all })}
      </span>
      <Meter label={t("Confirmed")} solid={confirmed / (all || 1)} />
    </div>
  );
}
