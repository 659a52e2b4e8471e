// Sets the window's language, and only then loads the rest, whose modules have text at their top level.

import "./styles/index.css";

import { backend } from "./backend/commands";
import { setMessages } from "./messages";

/** Returns what is wrong with the stored translation, if anything is. The window is then in English. */
async function loadLanguage(): Promise<string | null> {
  try {
    const chosen = await backend.interfaceTranslation();
    if (chosen) {
      const { tag, direction } = chosen.language;
      setMessages(tag, chosen.messages, direction);
      Object.assign(document.documentElement, { lang: tag, dir: direction });
    }
    return null;
  } catch (error) {
    return String(error);
  }
}

void loadLanguage().then(async (problem) => (await import("./launch")).launchWindow(problem));
