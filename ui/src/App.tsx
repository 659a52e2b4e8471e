import type { JSX } from "react";

import { ModelsPage } from "./models/ModelsPage";
import { Notices } from "./parts/Notices";
import { Problem } from "./parts/Problem";
import { ScoresDialog } from "./scores/ScoresDialog";
import { FileDialog, SettingsDialog } from "./setup/dialogs";
import { StartPage } from "./start/StartPage";
import { useApp } from "./state/app";
import { useWork } from "./state/work";
import { ShortcutsDialog } from "./workspace/ShortcutsDialog";
import { Workspace } from "./workspace/Workspace";

export function App(): JSX.Element | null {
  const { startup, failure, dialog } = useApp();
  const opened = useWork((work) => work.opened);
  if (failure !== null) return <Problem message={`Tarjuman cannot start. ${failure}`} />;
  if (!startup) return null;
  return (
    <>
      {opened ? <Workspace key={`${opened.path} ${opened.document.id}`} opened={opened} /> : <StartPage />}
      {dialog?.kind === "file" && <FileDialog key={dialog.path} path={dialog.path} />}
      {dialog?.kind === "settings" && opened && <SettingsDialog document={opened.document} />}
      {dialog?.kind === "scores" && opened && <ScoresDialog document={opened.document} />}
      {dialog?.kind === "shortcuts" && <ShortcutsDialog />}
      {dialog?.kind === "models" && <ModelsPage />}
      <Notices />
    </>
  );
}
