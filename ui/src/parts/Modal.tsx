import { X } from "lucide-react";
import { type JSX, type ReactNode, useLayoutEffect, useRef } from "react";

import { showDialog } from "../state/app";
import { IconButton } from "./IconButton";

export function Modal({ title, children }: { title: string; children: ReactNode }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.focus();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} tabIndex={-1} aria-label={title} onCancel={() => showDialog(null)}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" keys="Esc" onClick={() => showDialog(null)} />
      </header>
      {children}
    </dialog>
  );
}
