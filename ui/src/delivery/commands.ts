// The commands that concern a whole job, from its quote to its delivery.

import type { Command } from "../commands";
import { showDialog } from "../state/app";

export const JOB_COMMANDS: Command[] = [
  { does: "Suggest terms for this job", run: () => showDialog({ kind: "term-suggestions" }) },
  { does: "Align a document with its old translation", run: () => showDialog({ kind: "alignment" }) },
];
