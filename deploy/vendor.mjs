// Packs the web client's libraries into one module, with their licences. It is committed so that
// installing warlog needs no Node.js; with --check, this fails if it is not what the lock file gives.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const folder = "clients/warlog_client/web/vendor";
const read = (path) => readFileSync(path, "utf8");

const licences = Object.entries(JSON.parse(read("package.json")).dependencies).map(
  ([name, version]) => `${name} ${version}\n\n${read(`node_modules/${name}/LICENSE`).trim()}`,
);
const { outputFiles } = await build({
  stdin: { contents: read(`${folder}/libraries.d.ts`), resolveDir: "." },
  banner: { js: `/* Made by \`make vendor\`.\n\n${licences.join("\n\n----\n\n")}\n*/` },
  bundle: true,
  format: "esm",
  legalComments: "none",
  minify: true,
  write: false,
});
const packed = outputFiles[0].text.replaceAll("\r\n", "\n");

if (!process.argv.includes("--check")) {
  writeFileSync(`${folder}/libraries.js`, packed);
} else if (read(`${folder}/libraries.js`) !== packed) {
  console.error(`${folder}/libraries.js is out of date: run \`make vendor\`.`);
  process.exit(1);
}
