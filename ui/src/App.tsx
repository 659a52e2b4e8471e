import type { JSX } from "react";

import { AlignmentDialog } from "./alignment/AlignmentDialog";
import { TermSuggestionsDialog } from "./alignment/TermSuggestionsDialog";
import { AnnotationView } from "./annotation/AnnotationView";
import { JobDialog } from "./delivery/JobDialog";
import { QuoteDialog } from "./delivery/QuoteDialog";
import { PrivacyDialog } from "./guards/PrivacyDialog";
import { SafetyDialog } from "./guards/SafetyDialog";
import { GuideDialog } from "./guide/GuideDialog";
import { CommentDialog } from "./inspector/Comments";
import { LanguageDialog } from "./language/LanguageDialog";
import { NoteDialog } from "./linguist/NoteDialog";
import { NotesDialog } from "./linguist/NotesDialog";
import { t } from "./messages";
import { ModelsPage } from "./models/ModelsPage";
import { Notices } from "./parts/Notices";
import { Problem } from "./parts/Problem";
import { EntriesDialog } from "./resources/EntriesDialog";
import { ResourcesDialog } from "./resources/ResourcesDialog";
import { TermDialog } from "./resources/TermDialog";
import { ScoresDialog } from "./scores/ScoresDialog";
import { FileDialog } from "./setup/FileDialog";
import { SettingsDialog } from "./setup/SettingsDialog";
import { BackupsDialog } from "./start/BackupsDialog";
import { StartPage } from "./start/StartPage";
import { useApp } from "./state/app";
import { useWorkspace } from "./state/workspace";
import { TrainingDialog } from "./training/TrainingDialog";
import { Palette } from "./workspace/Palette";
import { ShortcutsDialog } from "./workspace/ShortcutsDialog";
import { SplitDialog } from "./workspace/SplitDialog";
import { StatisticsDialog } from "./workspace/StatisticsDialog";
import { Workspace } from "./workspace/Workspace";

export function App(): JSX.Element | null {
  const { startup, failure, dialog, sheet } = useApp();
  const opened = useWorkspace((workspace) => workspace.opened);
  const openings = useWorkspace((workspace) => workspace.openings);
  if (failure !== null) return <Problem message={t("Tarjuman cannot start. {failure}", { failure })} />;
  if (!startup) return null;
  if (sheet)
    return (
      <>
        <AnnotationView
          key={JSON.stringify(sheet)}
          sheet={sheet}
          document={"document" in sheet ? opened?.document : undefined}
        />
        <GuideDialog />
        <Notices />
      </>
    );
  return (
    <>
      {opened ? <Workspace key={openings} opened={opened} /> : <StartPage />}
      {dialog?.kind === "file" && <FileDialog key={dialog.paths.join()} {...dialog} />}
      {dialog?.kind === "backups" && <BackupsDialog {...dialog} />}
      {dialog?.kind === "resources" && opened && <ResourcesDialog document={opened.document} />}
      {dialog?.kind === "term" && opened && (
        <TermDialog document={opened.document} source={dialog.source} target={dialog.target} />
      )}
      {dialog?.kind === "notes" && opened && <NotesDialog document={opened.document} />}
      {dialog?.kind === "note" && opened && <NoteDialog document={opened.document} {...dialog} />}
      {dialog?.kind === "privacy" && opened && <PrivacyDialog document={opened.document} {...dialog} />}
      {dialog?.kind === "safety" && opened && <SafetyDialog document={opened.document} />}
      {dialog?.kind === "training" && opened && <TrainingDialog document={opened.document} />}
      {dialog?.kind === "statistics" && opened && <StatisticsDialog document={opened.document} />}
      {dialog?.kind === "split" && opened && <SplitDialog language={opened.document.from} />}
      {dialog?.kind === "comments" && <CommentDialog />}
      {dialog?.kind === "alignment" && <AlignmentDialog />}
      {dialog?.kind === "term-suggestions" && opened && <TermSuggestionsDialog />}
      {dialog?.kind === "job" && opened && <JobDialog opened={opened} />}
      {dialog?.kind === "quote" && opened && <QuoteDialog />}
      {dialog?.kind === "entries" && opened && (
        <EntriesDialog document={opened.document} resource={dialog.resource} />
      )}
      {dialog?.kind === "palette" && <Palette />}
      {dialog?.kind === "settings" && opened && <SettingsDialog document={opened.document} />}
      {dialog?.kind === "scores" && opened && <ScoresDialog document={opened.document} />}
      {dialog?.kind === "shortcuts" && <ShortcutsDialog />}
      {dialog?.kind === "language" && <LanguageDialog />}
      {dialog?.kind === "models" && <ModelsPage />}
      <GuideDialog />
      <Notices />
    </>
  );
}
