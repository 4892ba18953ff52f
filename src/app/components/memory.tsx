import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";

/** What a person has typed, sorted and unfolded on one screen. The values are plain JSON. */
export type Memory = Record<string, unknown>;

const MemoryContext = createContext<{ memory: Memory | undefined; scope: string }>({
  memory: undefined,
  scope: "",
});

export function Remembering({ memory, children }: { memory: Memory; children: ComponentChildren }): VNode {
  const value = useMemo(() => ({ memory, scope: "" }), [memory]);
  return <MemoryContext.Provider value={value}>{children}</MemoryContext.Provider>;
}

/** Prefixes the keys under which its children remember their state. */
export function Scope({ name, children }: { name: string | number; children: ComponentChildren }): VNode {
  const { memory, scope } = useContext(MemoryContext);
  const value = useMemo(() => ({ memory, scope: `${scope}/${name}` }), [memory, scope, name]);
  return <MemoryContext.Provider value={value}>{children}</MemoryContext.Provider>;
}

/** Changes with each run that a person starts. A filter belongs to one run, and would hide the rows of the next. */
export const RunContext = createContext<string | number>(0);

/** State that outlasts its component, for as long as the screen's memory does. */
export function useRemembered<T>(name: string, initial: T): [T, (value: T) => void] {
  const { memory, scope } = useContext(MemoryContext);
  const key = `${scope}/${name}`;
  const [value, setValue] = useState(() => (memory?.[key] as T | undefined) ?? initial);
  const remember = (next: T): void => {
    if (memory) memory[key] = next;
    setValue(next);
  };
  return [value, remember];
}
