// What the JSON API answers, for the page's JSDoc. openapi.json describes each field.

type EntityKind = "queue" | "topic" | "subscription";
type Tone = "good" | "busy" | "later" | "warning" | "bad" | "quiet";
type SettingValue = string | number | boolean | null;
type TypedValues = Record<string, TypedValue>;

interface Activity {
  arrived: number[];
  left: number[];
}

interface Namespace {
  name: string;
  tier: string;
  dialect: string;
  clock: "real" | "movable";
  now: string;
  memoryUsed: number;
  counts: Record<string, number>;
}

interface Counts {
  available: number;
  locked: number;
  deferred: number;
  scheduled: number;
  deadLettered: number;
  transferDeadLettered: number;
}

interface Entity {
  path: string;
  kind: EntityKind;
  name: string;
  topic?: string;
  status: string;
  requiresSession: boolean;
  forwardTo?: string;
  forwardDeadLetteredMessagesTo?: string;
  counts: Counts;
  ruleCount?: number;
  firstFilter?: string;
}

interface EntityDetail extends Entity {
  settings: Record<string, SettingValue>;
  activity: Activity;
  consumers: number;
  lastError?: string;
}

interface Setting {
  name: string;
  type: "flag" | "int" | "long" | "duration" | "text" | "entityName" | "status";
  fixed: boolean;
  defaultValue: SettingValue;
  choices?: string[];
}

interface TypedValue {
  type: string;
  value: string | null;
}

interface Content {
  body?: string;
  bodyBase64?: string;
  bodySize: number;
  bodyTruncated: boolean;
}

type HeaderName =
  | "messageId"
  | "subject"
  | "contentType"
  | "correlationId"
  | "sessionId"
  | "partitionKey"
  | "to"
  | "replyTo"
  | "replyToSessionId"
  | "timeToLive"
  | "scheduledEnqueueTime";

interface Message extends Content, Partial<Record<HeaderName, string>> {
  messageId: string;
  bodyType: "data" | "value" | "sequence";
  properties: TypedValues;
}

interface HeldMessage {
  entityPath: string;
  sequenceNumber: string;
  state: "available" | "locked" | "deferred" | "scheduled";
  deliveryCount: number;
  enqueuedTime: string;
  expiresAt?: string;
  lockedUntil?: string;
  expired: boolean;
  deadLetterReason?: string;
  deadLetterErrorDescription?: string;
  message: Message;
}

interface MessagePage {
  messages: HeldMessage[];
  next?: string;
}

interface SearchLine {
  hits: HeldMessage[];
  searched: number;
  done: boolean;
  next?: string;
}

interface BrokerEvent {
  number: number;
  kind: string;
  time: string;
  entityPath: string;
  sequenceNumber: string;
  deliveryCount: number;
  rule?: string;
  destination?: string;
  detail?: string;
}

interface Verdict {
  rule: string;
  filter: string;
  outcome: "match" | "noMatch" | "failed";
  error?: string;
  values: { name: string; type?: string; value?: string | null }[];
}

interface Verdicts {
  entityPath: string;
  rules: Verdict[];
}

interface Story {
  messageId: string;
  message?: Message;
  events: BrokerEvent[];
  copies: HeldMessage[];
  complete: boolean;
  verdicts: Verdicts[];
}

interface Stop extends Verdicts {
  outcome: string;
  depth: number;
  note?: string;
}

interface Fate {
  state: string;
  entityPath: string;
  copies: number;
  reason?: string;
}

interface SentMessage {
  number: number;
  time: string;
  entityPath: string;
  messageId: string;
  subject?: string;
  preview: string;
  lost: boolean;
  fates: Fate[];
}

interface Live {
  messages: SentMessage[];
  matching: number;
  skipped: number;
  droppedEvents: number;
  activity: Activity;
}

interface Frame {
  namespace?: Namespace;
  changed?: Entity[];
  removed?: string[];
  live?: Live;
}

interface Rule {
  name: string;
  filter: string;
  sql?: string;
  parameters?: TypedValues;
  correlation?: Partial<Record<HeaderName, string>> & { properties?: TypedValues };
  action?: string;
  actionParameters?: TypedValues;
}

interface RuleTrial {
  messages: { messageId: string; subject?: string; verdict: Verdict }[];
}

interface Session extends Partial<Content> {
  sessionId: string;
  messageCount: number;
  lockedUntil?: string;
  holder?: string;
}

interface Deadline {
  time: string;
  kind: string;
  entityPath: string;
  messageId?: string;
  sessionId?: string;
}

interface Problem {
  message: string;
  field?: string;
  position?: number;
}

interface Faults {
  pending: { operation: string; effect: string; path?: string; remaining: number }[];
  injected: string[];
}
