// Makes one body of many files, keeping the paths that tell nodes and ranks.

const BLOCK = 512;
const encoder = new TextEncoder();

/** @param {string} type "0" for a file, "x" for the extended header that names it */
function header(type, size) {
  const block = new Uint8Array(BLOCK);
  const put = (offset, text) => block.set(encoder.encode(text), offset);
  put(0, "file");
  put(100, "0000644");
  put(124, size.toString(8).padStart(11, "0"));
  put(148, " ".repeat(8));
  put(156, type);
  put(257, "ustar\u000000");
  const checksum = block.reduce((sum, byte) => sum + byte);
  put(148, checksum.toString(8).padStart(6, "0") + "\0");
  return block;
}

function member(type, content) {
  return [header(type, content.size), content, new Uint8Array(-content.size & (BLOCK - 1))];
}

/** A pax record begins with its own length, whose digits count too. */
function pathRecord(path) {
  const rest = new Blob([` path=${path}\n`]);
  const digits = String(rest.size + String(rest.size).length).length;
  return new Blob([String(rest.size + digits), rest]);
}

/** @param {{path: string, file: File}[]} files */
export function tarOf(files) {
  const members = files.flatMap(({ path, file }) => [
    ...member("x", pathRecord(path)),
    ...member("0", file),
  ]);
  return new Blob([...members, new Uint8Array(2 * BLOCK)]);
}

async function filesBelow(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesBelow))));
  }
}

/** The files of a drop, with all that is in its folders. Call it within the event. */
export async function droppedFiles(transfer) {
  const lists = [...transfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return entry ? filesBelow(entry) : [{ path: file.name, file }];
    });
  return (await Promise.all(lists)).flat().sort((a, b) => (a.path < b.path ? -1 : 1));
}
