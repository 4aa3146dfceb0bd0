// Storage may be full, or switched off. The page then works as before, and remembers nothing.
export function readStored(storage, key) {
  try {
    return window[storage].getItem(key);
  } catch {
    return null;
  }
}

export function store(storage, key, value) {
  try {
    window[storage].setItem(key, value);
  } catch {
    // See above.
  }
}
