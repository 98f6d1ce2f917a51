// Written by `conch-desktop connect`. It hands this extension's input and output to the Conch on this computer.
const { spawn } = require("node:child_process");

const [PROGRAM, ...ARGUMENTS] = __COMMAND__;
const conch = spawn(PROGRAM, ARGUMENTS, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });

conch.on("error", (error) => {
  console.error(`Conch couldn't be started (${error.code}). Open Conch, and connect this assistant again.`);
  process.exit(1);
});
conch.on("close", (code) => process.stdout.write("", () => process.exit(code ?? 0)));
conch.stdin.on("error", () => {});
process.stdin.pipe(conch.stdin);
conch.stdout.pipe(process.stdout, { end: false });
