import { useEffect, useState } from "preact/hooks";

const TYPING_PAUSE_MILLISECONDS = 120;

/** What was typed, as of the last pause in the typing. */
export function useSettled(typed: string): string {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const pause = setTimeout(() => setSettled(typed), TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(pause);
  }, [typed]);
  return settled;
}
