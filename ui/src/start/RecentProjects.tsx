import { Files, X } from "lucide-react";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { RecentProject } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { IconButton } from "../parts/IconButton";
import { Meter } from "../parts/Meter";
import { Problem } from "../parts/Problem";
import { count, fileName } from "../parts/wording";
import { openProject } from "../state/files";
import { runInBackground } from "../state/notices";

export function RecentProjects(): JSX.Element {
  const [forgotten, setForgotten] = useState(0);
  const { value: projects, error } = useQuery(backend.recentProjects, forgotten);
  const forget = (path: string): void =>
    runInBackground(backend.forgetProject(path).then(() => setForgotten(forgotten + 1)));
  return (
    <section className="recent">
      <h2>Recent projects</h2>
      {error !== undefined && <Problem message={error} />}
      {projects?.length === 0 && (
        <div className="empty">
          <Files />
          <p>Nothing here yet. Each file that you open becomes a project, which is saved as you type.</p>
        </div>
      )}
      <ul>
        {projects?.map((project) => (
          <li key={project.path}>
            <Card project={project} />
            <IconButton icon={X} label="Take off this list" onClick={() => forget(project.path)} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function Card({ project: { path, documents, client, problem } }: { project: RecentProject }): JSX.Element {
  const document = documents.at(-1);
  const sum = (field: "segments" | "translated" | "confirmed"): number =>
    documents.reduce((all, one) => all + one[field], 0);
  const others = documents.length > 1 ? ` and ${count(documents.length - 1, "other")}` : "";
  return (
    <button className="card" title={path} onClick={() => runInBackground(openProject(path))}>
      <strong>
        <bdi>{document?.name ?? fileName(path)}</bdi>
        {others}
      </strong>
      {document ? (
        <>
          <span className="hint">
            {client !== null && (
              <>
                <bdi>{client}</bdi> ·{" "}
              </>
            )}
            {document.from.name} → {document.to.name} · {sum("confirmed")} of{" "}
            {count(sum("segments"), "segment")} confirmed
          </span>
          <Meter
            label="Confirmed"
            solid={sum("confirmed") / sum("segments")}
            lighter={(sum("translated") - sum("confirmed")) / sum("segments")}
          />
        </>
      ) : (
        <span className="hint">{problem}</span>
      )}
    </button>
  );
}
