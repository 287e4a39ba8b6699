/** The browser must have begun to read a file before its address is withdrawn. */
const START_MILLIS = 60_000;

/**
 * Has the browser save some data as a file.
 * @param {string} name
 * @param {Blob} data
 */
export function saveFile(name, data) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(data);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), START_MILLIS);
}
