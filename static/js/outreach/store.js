// The device's storage. Only specimen numbers are in the clear.
//
// entries: { id, sealed, specimen, hasLeft, isUnreadable }, until the site confirms each.
// sent: { specimen, at }, so that a label is still known as used once its entry has gone.

const REMEMBER_SENT_MS = 7 * 24 * 3600 * 1000;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function open() {
  const request = indexedDB.open("outreach", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("entries", { keyPath: "id", autoIncrement: true });
    request.result.createObjectStore("sent", { keyPath: "specimen" });
  };
  return result(request);
}

// All of `work` or none, whatever another tab does. "strict" waits until it is on the disk.
async function atomically(work) {
  const database = await open();
  const transaction = database.transaction(["entries", "sent"], "readwrite", { durability: "strict" });
  const written = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  database.close();
  const [value] = await Promise.all([work(transaction.objectStore("entries"), transaction.objectStore("sent")), written]);
  return value;
}

export const all = () => atomically((entries) => result(entries.getAll()));

// Returns the entry's ID.
export const add = (sealed, specimen) => atomically((entries) => result(entries.add({ sealed, specimen })));

// An entry that the site cannot open has to be taken again, with the same tube.
export const usedSpecimens = () =>
  atomically(async (entries, sent) => {
    const unsent = (await result(entries.getAll())).filter((each) => !each.isUnreadable);
    const recent = (await result(sent.getAll())).filter((each) => Date.now() - each.at < REMEMBER_SENT_MS);
    return new Set([...unsent, ...recent].map((each) => each.specimen));
  });

// The entries, for the site or a file. From now on, deleting one here would not take it back.
export const handOver = () =>
  atomically(async (entries) => {
    const every = await result(entries.getAll());
    for (const entry of every.filter((each) => !each.hasLeft)) entries.put({ ...entry, hasLeft: true });
    return every;
  });

// Returns whether it was still possible.
export const withdraw = (id) =>
  atomically(async (entries) => {
    const entry = await result(entries.get(id));
    if (!entry || entry.hasLeft) return false;
    entries.delete(id);
    return true;
  });

// What the site said of each. Only an answer that is known to mean "I have it" deletes an entry.
export const settle = (batch, fates) =>
  atomically((entries, sent) => {
    batch.forEach((entry, place) => {
      if (fates[place] === "unreadable") entries.put({ ...entry, hasLeft: true, isUnreadable: true });
      if (!["stored", "held", "repeat"].includes(fates[place])) return;
      entries.delete(entry.id);
      if (entry.specimen) sent.put({ specimen: entry.specimen, at: Date.now() });
    });
  });

export const removeUnreadable = () =>
  atomically(async (entries) => {
    for (const entry of await result(entries.getAll())) if (entry.isUnreadable) entries.delete(entry.id);
  });
