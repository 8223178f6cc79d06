// Prints the code of each error and warning that the Khronos validator finds in a file, one a line.
const { readFile } = require("node:fs/promises");
const { dirname, join } = require("node:path");
const { validateBytes } = require("gltf-validator");

const WARNING = 1;

async function main(file) {
  const bytesOf = async (name) => new Uint8Array(await readFile(name));
  const { issues } = await validateBytes(await bytesOf(file), {
    maxIssues: 0,
    externalResourceFunction: (uri) => bytesOf(join(dirname(file), decodeURIComponent(uri))),
  });
  for (const issue of issues.messages.filter(({ severity }) => severity <= WARNING)) {
    console.log(issue.code);
  }
}

main(process.argv[2]).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
