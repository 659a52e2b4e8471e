import type { JSX } from "react";

import { t } from "../messages";
import { changePreferences, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";

/** The name that signs the user's work. */
export function AuthorField(): JSX.Element {
  const { author, preferences } = useStartup();
  return (
    <input
      dir="auto"
      name="author"
      aria-label={t("Your name")}
      title={t("Your name signs your translations, comments, verdicts and quotes")}
      placeholder={author || t("Your name")}
      defaultValue={preferences.author ?? ""}
      onChange={({ target }) => runInBackground(changePreferences({ author: target.value.trim() || null }))}
    />
  );
}
