import { open } from "@tauri-apps/plugin-dialog";

import type { Imported } from "../backend/types";
import { t } from "../messages";
import { fileName } from "../parts/wording";
import { BATCH_EXTENSION } from "../state/annotation";

/** Asks for files, adds the labels of each, and returns what there is to say about them. */
export async function importLabelFiles(
  title: string,
  add: (path: string) => Promise<Imported>,
): Promise<string[]> {
  const messages = [];
  for (const path of (await open({ title, multiple: true })) ?? []) {
    const { added, known, warnings } = await add(path);
    messages.push(
      t("Added {added, plural, one {# label} other {# labels}} from {file}; {known} known already", {
        added,
        file: fileName(path),
        known,
      }),
      ...warnings,
    );
  }
  return messages;
}

export function withBatchExtension(path: string): string {
  return path.endsWith(`.${BATCH_EXTENSION}`) ? path : `${path}.${BATCH_EXTENSION}`;
}
