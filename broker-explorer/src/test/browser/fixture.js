// Starts the packaged server and Chromium. The page is served from its sources, so a change to it needs no build.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const CLASS_PATH = ["../../main/resources", "../../../../broker-server/target/pocketbus.jar"]
  .map((path) => fileURLToPath(new URL(path, import.meta.url)))
  .join(delimiter);

/** @param {string[]} options */
export async function startServer(...options) {
  const port = options.some((option) => option.startsWith("--port")) ? [] : ["--port=0"];
  const child = spawn("java", ["-cp", CLASS_PATH, "io.pocketbus.server.Main", ...port, ...options], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  process.once("exit", () => child.kill());
  const exited = new Promise((resolve) => child.once("exit", resolve));
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error("The server did not start. Has Maven packaged broker-server?")));
    createInterface(child.stderr).on("line", (line) => {
      const [, address] = /^The explorer is at (\S+)/.exec(line) ?? [];
      address ? resolve(address) : console.error(line);
    });
  });
  return {
    url,
    stop: () => child.kill() && exited,
    /** @type {(method: string, operation: string, body?: object) => Promise<any>} */
    async api(method, operation, body) {
      const response = await fetch(`${url}api/${operation}`, { method, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
  };
}

/** Finds the browser in the variable CHROMIUM, or on the PATH. */
export function launchBrowser() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
