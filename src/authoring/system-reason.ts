import { errorCode } from "../platform/errors.js";

const REASONS: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the system allows no file that large",
  EROFS: "the folder is read-only",
  EACCES: "the file or its folder is read-only",
  EPERM: "another program holds the file, or it is protected",
  EBUSY: "another program holds the file",
  ENAMETOOLONG: "the name is too long",
  ENOTDIR: "a file stands where its folder would be",
  EEXIST: "a file stands in the way",
  ELOCKED: "another write or a sync does not end",
};

/** A system error in words that show no path of the machine. Nothing for any other error. */
export function systemReason(error: unknown): string | undefined {
  const code = errorCode(error);
  return code && `${REASONS[code] ?? "the system refused"} (${code})`;
}
