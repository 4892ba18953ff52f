import { findGitFolders, gitFolderAbove, headSignature } from "../history/head.js";

const POLL_MILLISECONDS = 500;

/** Calls `listener` after a commit, which touches no file that the brain watches. Returns a way to stop. */
export async function watchHead(folder: string, listener: () => void): Promise<() => void> {
  const folders = gitFolderAbove(folder) && (await findGitFolders(folder).catch(() => undefined));
  // Until there is a repository that git can read, any change to a `.git` folder counts.
  const current = (): unknown => (folders ? headSignature(folders) : gitFolderAbove(folder)?.mtimeMs);
  let last = current();
  const timer = setInterval(() => {
    const before = last;
    last = current();
    if (last !== before) listener();
  }, POLL_MILLISECONDS).unref();
  return () => clearInterval(timer);
}
