import {
  CodeActionKind,
  type Connection,
  createConnection,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  type ServerCapabilities,
  ShowMessageNotification,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { VERSION } from "../platform/build-info.js";
import { RequestError, SetupError, type Warn } from "../platform/errors.js";
import { completionsAt } from "./completion.js";
import { type Cursor, cursorAt } from "./cursor.js";
import { hoverAt } from "./hover.js";
import { definitionsAt, referencesAt } from "./navigation.js";
import { Publisher } from "./publisher.js";
import { quickFixesAt } from "./quick-fixes.js";
import { editsForRenames } from "./rename.js";
import { diskPathOf, Workspace } from "./workspace.js";

interface EditorOptions {
  /** Without one, the brain is the editor's workspace. */
  readonly folder?: string | undefined;
  readonly poll?: boolean | undefined;
}

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  // A colon is no trigger, or pressing Enter after `view:` would accept the first suggestion.
  completionProvider: { triggerCharacters: [..."[{#.(/ "] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  workspace: { fileOperations: { willRename: { filters: [{ scheme: "file", pattern: { glob: "**" } }] } } },
};

/** Serves one editor. Returns a function that closes the brain. */
export function serveEditor(
  [input, output]: [NodeJS.ReadableStream, NodeJS.WritableStream],
  { folder, poll }: EditorOptions,
): () => Promise<void> {
  const connection = createConnection(input, output);
  const warn: Warn = (message) =>
    void connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message: `pagetools: ${message}`,
    });
  let close = async (): Promise<void> => undefined;
  connection.onInitialize(({ workspaceFolders, rootUri }) => {
    const root = folder ?? diskPathOf(workspaceFolders?.[0]?.uri ?? rootUri ?? "") ?? ".";
    try {
      close = answer(connection, new Workspace(root, { poll, warn }), warn);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      return new ResponseError(LSPErrorCodes.RequestFailed, error.message, { retry: false });
    }
    return { capabilities: CAPABILITIES, serverInfo: { name: "pagetools", version: VERSION } };
  });
  connection.onShutdown(() => close());
  connection.listen();
  return () => close();
}

function answer(connection: Connection, workspace: Workspace, warn: Warn): () => Promise<void> {
  const publisher = new Publisher(workspace, connection, warn);
  connection.onDidOpenTextDocument(({ textDocument }) => {
    workspace.keep(textDocument);
    publisher.opened(textDocument.uri);
  });
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }) => {
    const change = contentChanges.at(-1);
    if (change) workspace.keep({ ...textDocument, text: change.text });
    publisher.changed(textDocument.uri);
  });
  connection.onDidCloseTextDocument(({ textDocument }) => {
    workspace.forget(textDocument.uri);
    publisher.closed(textDocument.uri);
  });

  const atCursor = async <T>(
    { textDocument, position }: TextDocumentPositionParams,
    respond: (cursor: Cursor) => T | Promise<T>,
  ): Promise<T | null> => {
    try {
      const cursor = await cursorAt(workspace, textDocument.uri, position);
      return cursor ? await respond(cursor) : null;
    } catch (error) {
      throw error instanceof RequestError
        ? new ResponseError(LSPErrorCodes.RequestFailed, error.forPeople)
        : error;
    }
  };
  connection.onCompletion((params) => atCursor(params, completionsAt));
  connection.onHover((params) => atCursor(params, hoverAt));
  connection.onDefinition((params) => atCursor(params, definitionsAt));
  connection.onReferences((params) =>
    atCursor(params, (cursor) => referencesAt(cursor, params.context.includeDeclaration)),
  );
  connection.onCodeAction(({ textDocument, range }) =>
    atCursor({ textDocument, position: range.start }, (cursor) => quickFixesAt(cursor, range)),
  );
  connection.workspace.onWillRenameFiles(({ files }) => editsForRenames(workspace, files, warn));
  return () => {
    publisher.stop();
    return workspace.brain.close();
  };
}
