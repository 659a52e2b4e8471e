// The menu of a right click. The web view's own, with its Reload and Back, never shows.

import { EditorView } from "@codemirror/view";

import { t } from "../messages";
import { notify } from "../state/notices";
import { findEditor } from "./handle";

interface Item {
  label: string;
  keys: string;
  isEnabled: boolean;
  run: () => void;
}

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Has the web view do to the focused text what its own menu would. Returns whether it could. */
function edit(command: "cut" | "copy" | "paste" | "insertText", text?: string): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing newer edits a field and keeps its undo.
  return document.execCommand(command, false, text);
}

async function paste(editor: EditorView | null): Promise<void> {
  if (edit("paste")) return;
  const text = await navigator.clipboard.readText();
  if (!editor) {
    edit("insertText", text);
    return;
  }
  const { state } = editor;
  const filtered = state
    .facet(EditorView.clipboardInputFilter)
    .reduce((all, filter) => filter(all, state), text);
  editor.dispatch(state.replaceSelection(filtered), { userEvent: "input.paste" });
}

function isTextField(element: Element): element is TextField {
  return (
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) &&
    element.selectionStart !== null
  );
}

/** The items for a click on an element. There are none where nothing can be copied or pasted. */
function itemsFor(clicked: Element): Item[] {
  const editor = clicked.closest(".editor") ? findEditor() : null;
  const field = isTextField(clicked) ? clicked : null;
  (editor ?? field)?.focus();
  const hasSelection = field
    ? field.selectionStart !== field.selectionEnd
    : getSelection()?.isCollapsed === false;
  const copy = {
    label: t("Copy"),
    keys: "Ctrl+C",
    isEnabled: hasSelection,
    run: () => edit("copy"),
  };
  const isEditable = editor ? !editor.state.readOnly : field !== null && !field.readOnly && !field.disabled;
  if (!isEditable) return hasSelection ? [copy] : [];
  const refused = (): void =>
    notify("warning", t("The system keeps the clipboard from this menu. Press Ctrl+V to paste."));
  return [
    { label: t("Cut"), keys: "Ctrl+X", isEnabled: hasSelection, run: () => edit("cut") },
    copy,
    { label: t("Paste"), keys: "Ctrl+V", isEnabled: true, run: () => void paste(editor).catch(refused) },
  ];
}

function closeMenu(): void {
  document.querySelector(".context-menu")?.remove();
}

function buttonFor({ label, keys, isEnabled, run }: Item): HTMLElement {
  const button = Object.assign(document.createElement("button"), { role: "menuitem", disabled: !isEnabled });
  button.append(
    label,
    Object.assign(document.createElement("span"), { className: "hint", textContent: keys }),
  );
  button.addEventListener("click", () => {
    closeMenu();
    run();
  });
  return button;
}

function openMenu({ target, clientX, clientY }: MouseEvent): void {
  if (!(target instanceof Element)) return;
  const items = itemsFor(target);
  if (items.length === 0) return;
  const menu = Object.assign(document.createElement("div"), {
    className: "word-menu context-menu",
    role: "menu",
  });
  menu.append(...items.map(buttonFor));
  // The text keeps the focus, and with it its selection.
  menu.addEventListener("mousedown", (event) => event.preventDefault());
  // Nothing outside a modal dialog can be clicked.
  (target.closest("dialog") ?? document.body).append(menu);
  menu.style.left = `${Math.min(clientX, innerWidth - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(clientY, innerHeight - menu.offsetHeight)}px`;
}

export function replaceContextMenu(): void {
  const early = { capture: true };
  const onContextMenu = (event: MouseEvent): void => {
    event.preventDefault();
    closeMenu();
    openMenu(event);
  };
  const onKey = (event: KeyboardEvent): void => {
    // Escape closes the menu, and not the dialog under it.
    if (event.key === "Escape" && document.querySelector(".context-menu")) event.preventDefault();
    closeMenu();
  };
  const onPress = ({ target }: Event): void => {
    if (!(target instanceof Element && target.closest(".context-menu"))) closeMenu();
  };
  addEventListener("contextmenu", onContextMenu, early);
  addEventListener("keydown", onKey, early);
  addEventListener("mousedown", onPress, early);
  addEventListener("wheel", closeMenu, early);
  addEventListener("blur", closeMenu);
}
