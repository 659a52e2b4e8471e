import { Moon, Sun, SunMoon } from "lucide-react";
import type { JSX } from "react";

import { t } from "../messages";
import { changePreferences, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { IconButton } from "./IconButton";

const THEMES = {
  system: { icon: SunMoon, name: t("Theme: system"), next: "dark" },
  dark: { icon: Moon, name: t("Theme: dark"), next: "light" },
  light: { icon: Sun, name: t("Theme: light"), next: "system" },
} as const;

export function ThemeButton(): JSX.Element {
  const { theme } = useStartup().preferences;
  const { icon, name, next } = THEMES[theme];
  return (
    <IconButton
      icon={icon}
      label={name}
      onClick={() => runInBackground(changePreferences({ theme: next }))}
    />
  );
}
