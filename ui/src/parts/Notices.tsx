import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-react";
import type { JSX } from "react";

import { dismiss, useNotices } from "../state/notices";
import { IconButton } from "./IconButton";

const ICONS = { success: <CircleCheck />, warning: <TriangleAlert />, error: <CircleAlert /> };

export function Notices(): JSX.Element {
  const notices = useNotices((state) => state.notices);
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ id, tone, text }) => (
        <div key={id} className="notice" data-tone={tone}>
          {ICONS[tone]}
          <p>{text}</p>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
