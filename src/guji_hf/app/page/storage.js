// What the browser keeps. Small things go to localStorage, which has them at once; the file and its translation go to
// IndexedDB, which has room. The name holds the format's version. The page works without either.

const STORE = "guji-reader-1";

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`${STORE}/${key}`));
  } catch {
    return null;
  }
}

// Returns whether the browser took it.
function keep(key, value) {
  try {
    localStorage.setItem(`${STORE}/${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const settled = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

let database;
async function inDatabase(mode, work) {
  try {
    database ??= settled(Object.assign(indexedDB.open(STORE), { onupgradeneeded: ({ target }) => target.result.createObjectStore("page") }));
    return await settled(work((await database).transaction("page", mode).objectStore("page")));
  } catch {
    return undefined;
  }
}
const recallShown = () => inDatabase("readonly", (store) => store.get("shown"));
const keepShown = (value) => inDatabase("readwrite", (store) => store.put(value, "shown"));

async function forgetAll() {
  await inDatabase("readwrite", (store) => store.clear());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(`${STORE}/`)) localStorage.removeItem(key);
  } catch {} // then it has kept nothing
}
