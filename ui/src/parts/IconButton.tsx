import type { LucideIcon } from "lucide-react";
import type { JSX } from "react";

interface Props {
  icon: LucideIcon;
  label: string;
  keys?: string;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, keys, onClick }: Props): JSX.Element {
  return (
    <button
      type="button"
      className="icon"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}
