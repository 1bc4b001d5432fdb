// Runs `playchart lsp` for .chart files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;
/** Starts and stops take turns, so that two restarts never leave two servers. */
let turn = Promise.resolve();

async function start() {
  /** @type {string} */
  const command = vscode.workspace.getConfiguration("playchart").get("path") || "playchart";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "playchart" }));
  client = new LanguageClient("playchart", "playchart", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot run "${command} lsp". Install the playchart command, or put its full path in the setting playchart.path.`,
    );
  }
}

async function stop() {
  const old = client;
  client = undefined;
  // This fails for a server that never started or has died, which needs no stopping.
  await old?.dispose().catch(() => {});
}

function restart() {
  turn = turn.then(stop).then(start);
  return turn;
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("playchart.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("playchart.path") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
