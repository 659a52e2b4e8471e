import { Fragment, type JSX } from "react";

import { COMMAND_GROUPS } from "../commands";
import { t } from "../messages";
import { Modal } from "../parts/Modal";

export function ShortcutsDialog(): JSX.Element {
  return (
    <Modal title={t("Keys")} isWide>
      <div className="body key-groups" tabIndex={0}>
        <KeyList />
      </div>
    </Modal>
  );
}

export function KeyList(): JSX.Element {
  return (
    <>
      {COMMAND_GROUPS.map(([group, commands]) => (
        <section key={group}>
          <h3>{group}</h3>
          <dl className="shortcuts">
            {commands
              .filter(({ keys }) => keys)
              .map(({ keys, does }) => (
                <Fragment key={keys}>
                  <dt>
                    <kbd>{keys}</kbd>
                  </dt>
                  <dd>{does}</dd>
                </Fragment>
              ))}
          </dl>
        </section>
      ))}
    </>
  );
}
