import { X } from "lucide-react";
import { type JSX, type ReactNode, useLayoutEffect, useRef } from "react";

import { t } from "../messages";
import { showDialog } from "../state/app";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  isWide?: boolean;
  /** Closes a dialog that is not the app's current one. */
  onClose?: () => void;
  children: ReactNode;
}

export function Modal({
  title,
  isWide = false,
  onClose = () => showDialog(null),
  children,
}: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    (element?.querySelector<HTMLElement>("[data-first]") ?? element)?.focus();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={isWide ? "wide" : undefined}
      tabIndex={-1}
      aria-label={title}
      onCancel={onClose}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label={t("Close")} keys="Esc" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}
