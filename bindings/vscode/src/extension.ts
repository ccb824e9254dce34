import * as vscode from "vscode";
import { address, editorSelection, Explanation, terminalSelection } from "./explanation";
import { Server } from "./server";

let active: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (active = new Server());
  const explanation = new Explanation(server);
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(address.scheme, explanation),
    vscode.commands.registerCommand("errkb.explainSelection", () =>
      explanation.show(editorSelection()),
    ),
    vscode.commands.registerCommand("errkb.explainTerminalSelection", async () =>
      explanation.show(await terminalSelection()),
    ),
    vscode.commands.registerCommand("errkb.restart", () => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("errkb")) await server.restart();
    }),
  );
  await server.running();
}

export async function deactivate(): Promise<void> {
  await active?.dispose();
}
