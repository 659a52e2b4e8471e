import { Globe } from "lucide-react";
import type { JSX } from "react";

import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { showDialog } from "../state/app";

/** Its English name stays beside the translated one, for a user who cannot read the window's language. */
export function languageCommandName(): string {
  const english = "Language of the window";
  const translated = t("Language of the window");
  return translated === english ? english : `${translated} · ${english}`;
}

export function LanguageButton(): JSX.Element {
  return (
    <IconButton icon={Globe} label={languageCommandName()} onClick={() => showDialog({ kind: "language" })} />
  );
}
