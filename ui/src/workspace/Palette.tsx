import { type JSX, type KeyboardEvent, useState } from "react";
import { flushSync } from "react-dom";

import { type Command, COMMANDS } from "../commands";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { showDialog } from "../state/app";
import { goTo } from "../state/editing";
import { useWorkspace } from "../state/workspace";

function matching(typed: string): Command[] {
  const words = typed.toLowerCase().split(" ");
  const number = Number(typed);
  if (useWorkspace.getState().outline[number - 1] !== undefined)
    return [{ does: t("Go to segment {number}", { number }), run: () => goTo(number - 1) }];
  return COMMANDS.filter(
    ({ does, run, isUnlisted }) =>
      run && !isUnlisted && words.every((word) => does.toLowerCase().includes(word)),
  );
}

function choose(command: Command | undefined): void {
  flushSync(() => showDialog(null));
  command?.run?.(1);
}

export function Palette(): JSX.Element {
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState(0);
  const commands = matching(typed);
  const handleKey = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    if (by === 0) choose(commands[chosen]);
    else setChosen((chosen + by + commands.length) % (commands.length || 1));
  };
  return (
    <Modal title={t("Commands")}>
      <div className="body palette">
        <input
          data-first
          aria-label={t("Command")}
          placeholder={t("A few letters of a command, or a segment's number")}
          value={typed}
          onKeyDown={handleKey}
          onChange={({ target }) => {
            setTyped(target.value);
            setChosen(0);
          }}
        />
        <div role="listbox" aria-label={t("Commands")}>
          {commands.map((command, index) => (
            <button
              key={command.does}
              ref={index === chosen ? (element) => element?.scrollIntoView({ block: "nearest" }) : undefined}
              role="option"
              tabIndex={-1}
              aria-selected={index === chosen}
              onClick={() => choose(command)}
            >
              {command.does}
              {command.keys && <kbd>{command.keys}</kbd>}
            </button>
          ))}
          {commands.length === 0 && <p className="hint">{t("No command has these words.")}</p>}
        </div>
      </div>
    </Modal>
  );
}
