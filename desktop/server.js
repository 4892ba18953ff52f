// A manifest can pass a switch only as `true` or `false`, so this turns it into the command's flag.
const [folder, allowWrite] = process.argv.splice(2);
process.argv.push("serve", ...(allowWrite === "true" ? ["--allow-write"] : []), "--", folder);
await import("./dist/cli.js");
