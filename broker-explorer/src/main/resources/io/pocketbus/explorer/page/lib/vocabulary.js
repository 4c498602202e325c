// What the page calls each state and event, and in which tone it shows it.
import { words } from "./format.js";

/** @type {Record<string, [string, Tone]>} */
const TERMS = {
  available: ["Waiting", "quiet"],
  accepted: ["Accepted", "busy"],
  stored: ["Stored", "good"],
  published: ["Published", "busy"],
  copied: ["Copied", "busy"],
  activated: ["Activated", "busy"],
  forwarded: ["Forwarded", "busy"],
  resubmitted: ["Resubmitted", "busy"],
  locked: ["Locked", "busy"],
  scheduled: ["Scheduled", "later"],
  deferred: ["Deferred", "later"],
  completed: ["Completed", "good"],
  receivedAndDeleted: ["Received", "good"],
  abandoned: ["Abandoned", "warning"],
  lockExpired: ["Lock expired", "warning"],
  lockLost: ["Lock lost", "warning"],
  timeToLiveCut: ["Time to live cut", "warning"],
  deadLettered: ["Dead-lettered", "warning"],
  refused: ["Refused", "warning"],
  purged: ["Removed", "quiet"],
  duplicateDropped: ["Dropped as a duplicate", "bad"],
  unrouted: ["No subscription matched", "bad"],
  expired: ["Expired and dropped", "bad"],
  ruleFailed: ["Rule failed", "bad"],
  match: ["Match", "good"],
  noMatch: ["No match", "quiet"],
  failed: ["Fails", "bad"],
};

/**
 * @param {string} name a state, an outcome or a kind of event, as the API names it
 * @returns {{ label: string, tone: Tone }}
 */
export function term(name) {
  const [label, tone] = TERMS[name] ?? [words(name), "quiet"];
  return { label, tone };
}
