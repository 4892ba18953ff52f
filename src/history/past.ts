import type { Day } from "../parser/dates.js";
import type { History } from "./history.js";
import type { PageOnDisk } from "./work-tree.js";

export interface Past {
  readonly history: History;
  firstCommitAt(page: PageOnDisk): number | undefined;
  created(page: PageOnDisk): Day;
}

export function pastOf(history: History): Past {
  return {
    history,
    firstCommitAt: (page) => history.firstChange(page)?.time,
    created: (page) => (history.firstChange(page) ?? history.lastChange(page)).day,
  };
}
