// The last game that was solved to win, kept so that another page or a reload need not wait again.

const NAME = "hotdice-lab";

const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

// A browser may refuse storage, and then the game is solved again.
async function withStore(use) {
  try {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    const database = await answer(opening);
    return await use(database.transaction(NAME, "readwrite").objectStore(NAME));
  } catch {
    return undefined;
  }
}

export const read = (key) => withStore((store) => answer(store.get(key)));

export const write = (key, solution) =>
  withStore((store) => {
    store.clear();
    store.put(solution, key);
    return answer(store.transaction);
  });
