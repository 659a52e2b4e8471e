// The commands that concern a whole job, from its quote to its delivery.

import type { Command } from "../commands";
import { t } from "../messages";
import { type Dialog, showDialog } from "../state/app";
import { chooseFolder } from "../state/files";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";
import { changeShown, pretranslate, showReview, togglePreview } from "./actions";

function inProject(dialog: Dialog): () => void {
  return () => {
    if (useWorkspace.getState().opened) showDialog(dialog);
  };
}

export const JOB_COMMANDS: Command[] = [
  { does: t("Open a folder as a new job"), run: () => runInBackground(chooseFolder()) },
  {
    keys: "Ctrl+Shift+E",
    does: t("The job: its files, review and delivery"),
    run: inProject({ kind: "job" }),
  },
  { keys: "Ctrl+Shift+Q", does: t("Quote"), run: inProject({ kind: "quote" }) },
  { does: t("Suggest terms for this job"), run: inProject({ kind: "term-suggestions" }) },
  { does: t("Pre-translate from the memory"), run: () => runInBackground(pretranslate()) },
  { keys: "F5", does: t("Show or hide the preview"), run: togglePreview, isGlobal: true },
  { does: t("Confirm all segments that are shown"), run: () => runInBackground(changeShown("confirm")) },
  { does: t("Lock all segments that are shown"), run: () => runInBackground(changeShown("lock")) },
  { does: t("Unlock all segments that are shown"), run: () => runInBackground(changeShown("unlock")) },
  { keys: "Ctrl+Shift+R", does: t("The reviewer’s changes"), run: showReview },
  {
    keys: "Ctrl+Shift+M",
    does: t("Browse the memory"),
    run: inProject({ kind: "entries", resource: "memory" }),
  },
  { does: t("Browse the terms"), run: inProject({ kind: "entries", resource: "glossary" }) },
  { does: t("Align a document with its old translation"), run: () => showDialog({ kind: "alignment" }) },
];
