import { X } from "lucide-react";
import type { JSX, KeyboardEvent, ReactNode } from "react";

import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { useWorkspace } from "../state/workspace";

function close(): void {
  useWorkspace.setState({ panel: null });
  focusEditor();
}

/** A list under the grid, which stays while the user edits. The arrow keys go through its buttons. */
export function Panel({
  title,
  tools,
  children,
}: {
  title: string;
  tools: ReactNode;
  children: ReactNode;
}): JSX.Element {
  const handleKey = (event: KeyboardEvent<HTMLElement>): void => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") close();
    if (by === undefined || event.target instanceof HTMLSelectElement) return;
    const lines = [...event.currentTarget.querySelectorAll<HTMLElement>(".line")];
    lines[lines.findIndex((line) => line === document.activeElement) + by]?.focus();
    event.preventDefault();
  };
  return (
    <section className="panel" aria-label={title} onKeyDown={handleKey}>
      <header>
        <h3>{title}</h3>
        {tools}
        <IconButton icon={X} label={t("Close: {title}", { title })} keys="Esc" onClick={close} />
      </header>
      <div className="lines">{children}</div>
    </section>
  );
}
