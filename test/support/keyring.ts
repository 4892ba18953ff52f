import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

export const hasKeyring = ["dbus-run-session", "gnome-keyring-daemon"].every(
  (name) => !spawnSync(name, ["--version"]).error,
);

/** A session bus with an unlocked keyring, which ends when its input does. Gives the bus's address. */
export async function startKeyring(home) {
  const script = `printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null; do
      kill -0 $! || exit 1; sleep 0.1
    done
    echo "$DBUS_SESSION_BUS_ADDRESS"; read -r _; kill $!; wait`;
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home };
  const session = spawn("dbus-run-session", ["--", "sh", "-c", script], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const ended = once(session, "exit");
  onTestFinished(async () => {
    session.stdin.end();
    await ended;
  });
  return (await once(createInterface(session.stdout), "line"))[0];
}
