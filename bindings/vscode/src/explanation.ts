// Explains selected text in a Markdown preview beside the editor.
import * as vscode from "vscode";
import type { Server } from "./server";

export const address = vscode.Uri.parse("errkb:errkb.md");
const markdownPreview = "vscode.markdown.preview.editor";

export class Explanation implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private markdown = "";
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(): string {
    return this.markdown;
  }

  async show(text: string): Promise<void> {
    if (text.trim() === "") {
      void vscode.window.showInformationMessage(vscode.l10n.t("Select the text of an error first."));
      return;
    }
    const client = await this.server.running();
    if (client === undefined) return;
    const answer = await client.sendRequest<{ markdown: string }>("errkb/explain", { text });
    this.markdown = answer.markdown;
    this.changes.fire(address);
    // The focus stays where it is, so the next explanation opens in the same place.
    await vscode.commands.executeCommand("vscode.openWith", address, markdownPreview, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }
}

/** With nothing selected, the cursor's line. */
export function editorSelection(): string {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) return "";
  const { document, selection } = editor;
  return selection.isEmpty ? document.lineAt(selection.active).text : document.getText(selection);
}

/** The stable API gives a terminal's selection only through the clipboard. */
export async function terminalSelection(): Promise<string> {
  if (vscode.window.activeTerminal === undefined) return "";
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  try {
    await clipboard.writeText("");
    await vscode.commands.executeCommand("workbench.action.terminal.copySelection");
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(kept);
  }
}
