import { CircleAlert, Inbox } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { type AskSubtotals, SubtotalsContext } from "./subtotals.js";
import type { Answer } from "./use-answer.js";

export function Loading(): VNode {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({ children, icon = <Inbox /> }: { children: ComponentChildren; icon?: VNode }): VNode {
  return (
    <div class="empty">
      {icon}
      <p>{children}</p>
    </div>
  );
}

/** One of the server's messages, where backticks mark code. */
export function Message({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

/** A message beside a result. */
export function Remark({ text }: { text: string }): VNode {
  return (
    <p class="quiet">
      <Message text={text} />
    </p>
  );
}

interface SummarizedProps {
  summary: string;
  isEmpty: boolean;
  children: ComponentChildren;
}

/** A list below the server's sentence on it. With nothing to list, the sentence alone. */
export function Summarized({ summary, isEmpty, children }: SummarizedProps): VNode {
  const message = <Message text={summary} />;
  if (isEmpty) return <Empty>{message}</Empty>;
  return (
    <div class="stack tight">
      <p class="quiet" role="status">
        {message}
      </p>
      {children}
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry?: (() => void) | undefined }): VNode {
  return (
    <div class="failure" role="alert">
      <CircleAlert />
      <p>
        <Message text={message} />
      </p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

interface AwaitedProps<T> {
  answer: Answer<T> & { readonly askSubtotals?: AskSubtotals };
  children: (value: T) => ComponentChildren;
}

/** Shows an answer once it is there, and the last one while the next is on its way. */
export function Awaited<T>({ answer, children }: AwaitedProps<T>): VNode {
  const { value, error, retry, askSubtotals } = answer;
  if (error !== undefined) return <Failure message={error} retry={retry} />;
  if (value === undefined) return <Loading />;
  return <SubtotalsContext.Provider value={askSubtotals}>{children(value)}</SubtotalsContext.Provider>;
}
