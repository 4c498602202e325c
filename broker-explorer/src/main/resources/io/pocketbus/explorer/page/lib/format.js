const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const timeOfDay = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

/** @param {number} number */
export const count = (number) => whole.format(number);

/** @param {number} number */
export const shortCount = (number) => (number < 10_000 ? whole : compact).format(number);

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return `${size} B`;
  return size < 1024 ** 2 ? `${(size / 1024).toFixed(1)} KB` : `${(size / 1024 ** 2).toFixed(1)} MB`;
}

/** @param {string} instant */
export const clockTime = (instant) => timeOfDay.format(new Date(instant));

/** @param {string} instant */
export const date = (instant) => day.format(new Date(instant));

/**
 * A length of time in its two largest units.
 * @param {number} millis
 */
export function span(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  const seconds = Math.round(millis / 1000);
  const largest = UNITS.findIndex(([, size]) => seconds >= size);
  let rest = seconds;
  return UNITS.slice(largest, largest + 2)
    .flatMap(([unit, size]) => {
      const amount = Math.floor(rest / size);
      rest %= size;
      return amount > 0 ? [`${amount} ${unit}`] : [];
    })
    .join(" ");
}

/**
 * How far an instant is from the namespace's present.
 * @param {string} instant
 * @param {string} now
 */
export function relative(instant, now) {
  const millis = Date.parse(instant) - Date.parse(now);
  if (Math.abs(millis) < 1000) return "now";
  return millis > 0 ? `in ${span(millis)}` : `${span(-millis)} ago`;
}

/**
 * Turns "1 h 30 min" into ISO 8601. Any other text is left for the server to judge.
 * @param {string} text
 */
export function isoDuration(text) {
  const match = /^(?:(\d+) *d)? *(?:(\d+) *h)? *(?:(\d+) *m(?:in)?)? *(?:([\d.]+) *s)?$/i.exec(text.trim());
  if (!match?.[0]) return text.trim();
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = match;
  return `P${days}DT${hours}H${minutes}M${seconds}S`;
}

/**
 * The reverse of {@link isoDuration}.
 * @param {string} iso
 */
export function plainDuration(iso) {
  const match = /^P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(iso);
  return match ? UNITS.flatMap(([unit], i) => (match[i + 1] ? [`${match[i + 1]} ${unit}`] : [])).join(" ") : iso;
}

/**
 * "maxDeliveryCount" becomes "Max delivery count".
 * @param {string} name
 */
export function words(name) {
  const spaced = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/**
 * An entity's path without the words that every such path has.
 * @param {string} path
 */
export const shortPath = (path) =>
  path
    .replace(/\/subscriptions\//i, " › ")
    .replace(/\/\$transfer\/\$deadletterqueue$/i, " › transfer dead letters")
    .replace(/\/\$deadletterqueue$/i, " › dead letters");

/** @param {string} path */
export const isDeadLetterPath = (path) => /\/\$deadletterqueue$/i.test(path);

/**
 * The queue, topic or subscription that a path is part of.
 * @param {string} path
 */
export const ownerOf = (path) => path.replace(/(\/\$transfer)?\/\$deadletterqueue$/i, "");
