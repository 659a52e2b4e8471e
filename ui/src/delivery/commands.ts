// The commands that concern a whole job, from its quote to its delivery.

import type { Command } from "../commands";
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
  { does: "Open a folder as a new job", run: () => runInBackground(chooseFolder()) },
  { keys: "Ctrl+Shift+E", does: "The job: its files, review and delivery", run: inProject({ kind: "job" }) },
  { keys: "Ctrl+Shift+Q", does: "Quote", run: inProject({ kind: "quote" }) },
  { does: "Suggest terms for this job", run: inProject({ kind: "term-suggestions" }) },
  { does: "Pre-translate from the memory", run: () => runInBackground(pretranslate()) },
  { keys: "F5", does: "Show or hide the preview", run: togglePreview, isGlobal: true },
  { does: "Confirm all segments that are shown", run: () => runInBackground(changeShown("confirm")) },
  { does: "Lock all segments that are shown", run: () => runInBackground(changeShown("lock")) },
  { does: "Unlock all segments that are shown", run: () => runInBackground(changeShown("unlock")) },
  { keys: "Ctrl+Shift+R", does: "The reviewer’s changes", run: showReview },
  {
    keys: "Ctrl+Shift+M",
    does: "Browse the memory",
    run: inProject({ kind: "entries", resource: "memory" }),
  },
  { does: "Browse the terms", run: inProject({ kind: "entries", resource: "glossary" }) },
  { does: "Align a document with its old translation", run: () => showDialog({ kind: "alignment" }) },
];
