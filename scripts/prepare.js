// Builds dist for `npm pack` and for an install from a git URL, but not for a plain install in the checkout.
import { execSync } from "node:child_process";

const { INIT_CWD, npm_command: command } = process.env;
if (INIT_CWD !== process.cwd() || !["install", "ci", "uninstall", "update"].includes(command)) {
    execSync("npm run build", { stdio: ["ignore", 2, 2] });
}
