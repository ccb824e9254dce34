// Starts and stops `errkb lsp`.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export class Server {
  private readonly output = vscode.window.createOutputChannel("errkb", { log: true });
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  /** Undefined where the server does not start; the user has then been told why. */
  running(): Promise<LanguageClient | undefined> {
    this.client = this.client.then((client) => (client?.isRunning() ? client : this.start(client)));
    return this.client;
  }

  async restart(): Promise<void> {
    this.client = this.client.then((client) => this.start(client));
    await this.client;
  }

  async dispose(): Promise<void> {
    await stop(await this.client);
    this.output.dispose();
  }

  private async start(previous?: LanguageClient): Promise<LanguageClient | undefined> {
    await stop(previous);
    // Both settings have the scope "machine", so a workspace cannot choose what runs.
    const settings = vscode.workspace.getConfiguration("errkb");
    const command = settings.get("path", "errkb").replace(/^~(?=\/)/, homedir);
    const args = ["lsp", ...settings.get<string[]>("arguments", [])];
    // Nor can it by holding a file that a relative path names.
    const options = { cwd: homedir() };
    try {
      // A missing program gets one clear message here, in place of the client's several.
      await promisify(execFile)(command, ["--version"], options);
    } catch (error) {
      void offerSettings(command, error);
      return undefined;
    }
    const client = new LanguageClient(
      "errkb",
      { command, args, options },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "log" })),
        outputChannel: this.output,
      },
    );
    // The client itself shows why a start failed.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }
}

async function stop(client?: LanguageClient): Promise<void> {
  // A server that has crashed cannot be stopped, and need not be.
  await client?.dispose().catch(() => undefined);
}

async function offerSettings(command: string, error: unknown): Promise<void> {
  const cause = error instanceof Error ? error.message : String(error);
  const chosen = await vscode.window.showErrorMessage(
    vscode.l10n.t('errkb could not start "{0}": {1}', command, cause),
    vscode.l10n.t("Open Settings"),
  );
  if (chosen !== undefined) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "errkb.path");
  }
}
