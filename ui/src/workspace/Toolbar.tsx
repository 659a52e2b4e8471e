import {
  ChartLine,
  ChevronLeft,
  Columns3,
  Download,
  Gauge,
  Keyboard,
  Redo2,
  SlidersHorizontal,
  Undo2,
} from "lucide-react";
import type { JSX } from "react";

import { backend, type Opened } from "../backend/commands";
import { focusEditor } from "../editor/TargetEditor";
import { IconButton } from "../parts/IconButton";
import { Meter } from "../parts/Meter";
import { ThemeButton } from "../parts/ThemeButton";
import { showDialog } from "../state/app";
import { retrace } from "../state/editing";
import { closeProject, exportDocument, showDocument } from "../state/files";
import { attempt } from "../state/notices";
import { isBlank, showsSideBySide, toggleSideBySide, useWork } from "../state/work";

export function Toolbar({ opened }: { opened: Opened }): JSX.Element {
  const { document } = opened;
  const isSideBySide = useWork(showsSideBySide);
  const retraceAndType = (direction: "undo" | "redo"): void => {
    retrace(direction);
    focusEditor();
  };
  return (
    <header className="toolbar">
      <IconButton icon={ChevronLeft} label="All projects" onClick={() => attempt(closeProject())} />
      <div className="title">
        {opened.documents.length > 1 ? (
          <DocumentMenu opened={opened} />
        ) : (
          <h1>
            <bdi>{document.name}</bdi>
          </h1>
        )}
        <span className="hint">
          {document.from.name} → {document.to.name}
        </span>
      </div>
      <Progress />
      <IconButton icon={Undo2} label="Undo" keys="Ctrl+Z" onClick={() => retraceAndType("undo")} />
      <IconButton icon={Redo2} label="Redo" keys="Ctrl+Shift+Z" onClick={() => retraceAndType("redo")} />
      <IconButton icon={Keyboard} label="Keys" keys="F1" onClick={() => showDialog({ kind: "shortcuts" })} />
      <ThemeButton />
      <IconButton icon={ChartLine} label="Open the Lab" onClick={() => attempt(backend.openLab())} />
      <button
        aria-pressed={isSideBySide}
        title="F2"
        onClick={() => {
          toggleSideBySide();
          focusEditor();
        }}
      >
        <Columns3 /> Side by side
      </button>
      <button onClick={() => showDialog({ kind: "scores" })}>
        <Gauge /> Scores
      </button>
      <button onClick={() => showDialog({ kind: "settings" })}>
        <SlidersHorizontal /> Models
      </button>
      <button className="primary" title="Ctrl+E" onClick={() => attempt(exportDocument())}>
        <Download /> Export
      </button>
    </header>
  );
}

function DocumentMenu({ opened }: { opened: Opened }): JSX.Element {
  const show = (index: number): void => {
    attempt(
      showDocument(() =>
        Promise.resolve({ ...opened, document: opened.documents[index] ?? opened.document }),
      ),
    );
  };
  return (
    <select
      aria-label="Document"
      value={opened.document.id}
      onChange={({ target }) => show(target.selectedIndex)}
    >
      {opened.documents.map(({ id, name, to }) => (
        <option key={id} value={id}>
          {name} ({to.tag})
        </option>
      ))}
    </select>
  );
}

function Progress(): JSX.Element {
  const segments = useWork((work) => work.segments).filter(({ source }) => !isBlank(source));
  const confirmed = segments.filter(({ status }) => status === "confirmed").length;
  const drafted = segments.filter(({ status }) => status === "machine" || status === "edited").length;
  return (
    <div className="progress">
      <span className="hint">
        {confirmed === segments.length ? "All confirmed" : `${confirmed} of ${segments.length} confirmed`}
      </span>
      <Meter label="Confirmed" solid={confirmed / segments.length} lighter={drafted / segments.length} />
    </div>
  );
}
