// The window's keys.

import { COMMANDS } from "./commands";
import { useGuide } from "./guide/state";
import { useApp } from "./state/app";

/** The keys for zooming. Many layouts have the plus sign over the equals sign, so Shift does not count for these. */
const SIGNS: Partial<Record<string, string>> = { "+": "Plus", "=": "Plus", "-": "Minus" };

/** The name of a key combination. On a Persian or Hindi layout, a letter's key is known by its place. */
export function keysOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const sign = letter === undefined ? SIGNS[key] : undefined;
  const name = /^Digit[1-9]$/.test(code) ? "1…9" : (letter ?? sign ?? key.replace("Arrow", ""));
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && !sign && "Shift", name]
    .filter(Boolean)
    .join("+");
}

export function listenForShortcuts(): void {
  const listen = (event: KeyboardEvent): void => {
    const { run, isGlobal } = COMMANDS.find(({ keys }) => keys === keysOf(event)) ?? {};
    const isInForm =
      useApp.getState().dialog !== null || (event.target instanceof HTMLInputElement && !isGlobal);
    // The annotator's desk has keys of its own.
    const isAnnotating = useApp.getState().sheet !== null && keysOf(event) !== "Ctrl+Q";
    // The guide opens from anywhere, and no key reaches the work behind it.
    const isBlocked = keysOf(event) !== "F1" && (isInForm || isAnnotating || useGuide.getState().isOpen);
    if (!run || event.isComposing || isBlocked) return;
    event.preventDefault();
    event.stopPropagation();
    run(Number(event.code.at(-1)));
  };
  addEventListener("keydown", listen, { capture: true });
}
