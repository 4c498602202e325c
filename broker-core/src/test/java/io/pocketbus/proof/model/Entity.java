package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Refusal.NOT_ALLOWED;
import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The model's queue, topic or subscription, with the way in for messages. */
final class Entity {
    static final long NO_NUMBER = 0;

    final Namespace namespace;
    final EntityPath path;
    final Entity root;

    /** The messages, the dead letters and the transfer dead letters; a topic has none of them. */
    final List<Store> stores = new ArrayList<>();

    final List<Message> scheduled = new ArrayList<>();
    final Map<List<String>, Instant> seenIds = new HashMap<>();
    final List<Rule> rules = new ArrayList<>();

    /** A topic's subscriptions that have rules, in the order that they get their copies. */
    final List<Entity> routes = new ArrayList<>();

    final Map<String, Instant> rulesCreatedAt = new HashMap<>();

    EntityOptions options;
    boolean deleted;
    Instant updatedAt;
    Instant accessedAt;
    Instant activeAt;
    private final long[] lastNumbers = new long[16];
    private int keylessSent;

    Entity(Namespace namespace, EntityPath path, Entity topic, EntityOptions options) {
        this.namespace = namespace;
        this.path = path;
        this.root = topic == null ? this : topic;
        this.options = options;
        updatedAt = namespace.now;
        if (!isTopic()) {
            stores.add(new Store(this, null));
            stores.add(new Store(this, ServiceBusSubQueue.DEAD_LETTER));
            stores.add(new Store(this, ServiceBusSubQueue.TRANSFER_DEAD_LETTER));
        }
        accessed();
    }

    boolean isTopic() {
        return options instanceof TopicOptions;
    }

    boolean isPartitioned() {
        return ((SendableOptions) root.options).enablePartitioning();
    }

    boolean requiresSession() {
        return options instanceof ReceivableOptions receivable && receivable.requiresSession();
    }

    boolean detectsDuplicates() {
        return options instanceof SendableOptions sendable && sendable.requiresDuplicateDetection();
    }

    Store store(ServiceBusSubQueue subQueue) {
        require(!isTopic(), namespace.isObserved() ? MessagingEntityNotFoundException.class : NOT_ALLOWED); // ENT-1
        return stores.stream()
                .filter(store -> store.subQueue == subQueue)
                .findFirst()
                .orElseThrow();
    }

    /** Returns this entity, and a topic's subscriptions. */
    List<Entity> family() {
        return namespace.entities.values().stream()
                .filter(other -> other.equals(this) || other.root.equals(this))
                .toList();
    }

    void accessed() {
        accessedAt = namespace.now;
        keepAlive();
    }

    void keepAlive() {
        activeAt = namespace.now;
        root.activeAt = namespace.now;
    }

    /** ENT-17 */
    boolean isBusy() {
        return !scheduled.isEmpty()
                || (!isTopic() && store(null).forwardsTo() != null)
                || namespace.calls.stream().anyMatch(call -> family().contains(call.link().store.entity));
    }

    /** ENT-13 to ENT-15 */
    boolean is(EntityStatus partlyDisabled) {
        return options.status() == partlyDisabled || options.status() == EntityStatus.DISABLED;
    }

    /** PAR-2 */
    String keyOf(ServiceBusMessage message) {
        return Stream.of(message.sessionId(), message.partitionKey(), detectsDuplicates() ? message.messageId() : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** PAR-3. Which partition a key has, and which way round the keyless go, is the engine's choice. */
    int partitionOf(String key) {
        return isPartitioned() ? Math.floorMod(key == null ? - ++keylessSent : -key.hashCode(), 16) : 0;
    }

    long nextNumber(int partition) {
        return ((long) partition << 48) + ++lastNumbers[partition];
    }

    long nextNumber(ServiceBusMessage message) {
        return nextNumber(partitionOf(keyOf(message)));
    }

    void checkEnabled() {
        require(!is(EntityStatus.SEND_DISABLED), MessagingEntityDisabledException.class);
    }

    /** MSG-6, PAR-4, PAR-6 */
    void checkContent(List<ServiceBusMessage> messages) {
        for (ServiceBusMessage message : messages) {
            require(message.body().length < 256 * 1024, MessageSizeExceededException.class);
            require(
                    message.sessionId() == null
                            || message.partitionKey() == null
                            || message.sessionId().equals(message.partitionKey()),
                    NOT_ALLOWED);
        }
        if (isPartitioned() && (requiresSession() || detectsDuplicates())) {
            require(messages.stream().map(this::keyOf).distinct().count() == 1, NOT_ALLOWED);
        }
    }

    void checkSend(List<ServiceBusMessage> messages) {
        checkEnabled();
        checkContent(messages);
        if (namespace.isObserved() && requiresSession()) {
            require(messages.stream().allMatch(message -> message.sessionId() != null), NOT_ALLOWED); // SES-1
        }
    }

    /** Takes in a message, which has a number already if it was given to scheduleMessages (SCH-2). */
    void accept(Message message, long promised) {
        accessed();
        ServiceBusMessage content = message.content;
        if (detectsDuplicates()) {
            forgetOldIds();
            List<String> id = List.of(content.messageId(), isPartitioned() ? keyOf(content) : ""); // DUP-2
            if (seenIds.putIfAbsent(id, namespace.now) != null) {
                namespace.note("duplicate dropped");
                return;
            }
        }
        boolean later = content.scheduledEnqueueTime() != null
                && content.scheduledEnqueueTime().isAfter(namespace.now);
        boolean overtaken = lastNumbers[(int) (promised >> 48)] > promised % (1L << 48);
        message.limitedBy(this)
                .stamp(promised == NO_NUMBER || (overtaken && !later) ? nextNumber(content) : promised, namespace.now);
        if (later) {
            message.state = ServiceBusMessageState.SCHEDULED;
            scheduled.add(message);
        } else {
            enqueue(message);
        }
    }

    void forgetOldIds() {
        if (options instanceof SendableOptions sendable) {
            seenIds.values()
                    .removeIf(seen -> namespace.hasCome(seen.plus(sendable.duplicateDetectionHistoryTimeWindow())));
        }
    }

    /** Returns the scheduled messages that can be activated, the first due first (SCH-6, SCH-8). */
    Stream<Message> activatable() {
        return isTopic() && options.status() == EntityStatus.DISABLED
                ? Stream.of()
                : scheduled.stream().sorted(Comparator.comparing(message -> message.content.scheduledEnqueueTime()));
    }

    /** SCH-3, TTL-8 */
    void activateDue() {
        for (Message message : activatable().toList()) {
            if (namespace.hasCome(message.content.scheduledEnqueueTime())) {
                namespace.note("activation");
                scheduled.remove(message);
                keepAlive();
                message.state = ServiceBusMessageState.ACTIVE;
                enqueue(message.stamp(nextNumber(message.partition()), message.content.scheduledEnqueueTime()));
            }
        }
    }

    /** SCH-5 */
    void checkScheduled(List<Long> numbers) {
        require(
                scheduled.stream().map(message -> message.number).toList().containsAll(numbers),
                MessageNotFoundException.class);
    }

    void cancelScheduled(List<Long> numbers) {
        scheduled.removeIf(message -> numbers.contains(message.number));
        accessed();
    }

    int clearScheduled() {
        int count = scheduled.size();
        if (count > 0) {
            scheduled.clear();
            keepAlive();
        }
        return count;
    }

    void enqueue(Message message) {
        if (isTopic()) {
            routes.forEach(subscription -> subscription.takeCopiesOf(message));
        } else if (requiresSession() && message.content.sessionId() == null) {
            deadLetter(message, namespace.isObserved() ? "Session id is null." : "Session ID is null"); // SES-1, SES-2
        } else {
            store(null).add(message);
        }
    }

    void deadLetter(Message message, String reason) {
        store(ServiceBusSubQueue.DEAD_LETTER).addDeadLetter(message, reason);
    }

    /** Orders that no rule promises start afresh, by name or number. That is the engine's choice. */
    void restart() {
        keylessSent = 0;
        rules.sort(Comparator.comparing(Rule::name));
        routes.sort(Comparator.comparing(subscription -> subscription.path.toString()));
        scheduled.sort(Comparator.comparingLong(message -> message.number));
    }

    void addRule(Rule rule) {
        if (rules.isEmpty()) {
            root.routes.add(this);
        }
        rules.add(rule);
        rulesCreatedAt.put(rule.name(), namespace.now);
        keepAlive();
    }

    /** RUL-2 */
    void removeRule(String name) {
        require(rules.removeIf(rule -> rule.name().equals(name)), MessagingEntityNotFoundException.class);
        if (rules.isEmpty()) {
            root.routes.remove(this);
        }
    }

    /** Returns what the rule that failed on a dead letter, or else the rules created since, make of it now (DLQ-14). */
    List<ServiceBusMessage> afterFailedRules(Message dead, ServiceBusMessage content) {
        if (dead.failedRule == null) {
            return List.of(content);
        }
        boolean stillThere = rules.stream().anyMatch(rule -> rule.name().equals(dead.failedRule));
        List<Rule> rerun = rules.stream()
                .filter(rule -> stillThere
                        ? rule.name().equals(dead.failedRule)
                        : !rulesCreatedAt.get(rule.name()).isBefore(dead.enqueuedTime))
                .sorted(Comparator.comparing(Rule::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
        return apply(rerun, content).stream()
                .filter(copy -> copy.failure() == null)
                .map(Copy::content)
                .toList();
    }

    /** RUL-10 */
    private void takeCopiesOf(Message original) {
        Boolean wanted = ((SubscriptionOptions) options).deadLetteringOnFilterEvaluationExceptions();
        for (Copy made : apply(rules, original.content)) {
            if (made.failure() == null) {
                enqueue(copy(original, made.content()));
            } else if (Objects.requireNonNullElse(wanted, namespace.isObserved())) {
                Message failed = copy(original, made.content());
                failed.deadLetterSource = "FilteringEngine";
                failed.failedRule = made.rule();
                deadLetter(failed, made.failure());
            }
        }
    }

    /** RUL-8, RUL-9 */
    private static List<Copy> apply(List<Rule> rules, ServiceBusMessage original) {
        List<Copy> copies = new ArrayList<>();
        boolean hasPlainCopy = false;
        for (Rule rule : rules) {
            String failure = "FilterException";
            ServiceBusMessage content = original;
            try {
                if (!rule.filter().model.test(original)) {
                    continue;
                }
                failure = "RuleActionException";
                if (rule.action() != Rule.Action.NONE) {
                    content = content.toBuilder()
                            .applicationProperty("RuleName", rule.name())
                            .build();
                    copies.add(new Copy(rule.action().model.apply(content).build(), rule.name(), null));
                } else if (!hasPlainCopy) {
                    hasPlainCopy = true;
                    copies.add(new Copy(original, rule.name(), null));
                }
            } catch (ArithmeticException e) {
                copies.add(new Copy(content, rule.name(), failure));
            }
        }
        return copies;
    }

    private record Copy(ServiceBusMessage content, String rule, String failure) {}

    /** SND-3 */
    private Message copy(Message original, ServiceBusMessage content) {
        Message copy = new Message(content, original.hops, original.timeToLive, original.deadLetterSource);
        copy.limitedBy(this).stamp(nextNumber(original.partition()), original.enqueuedTime);
        copy.enqueuedNumber = original.number;
        return copy;
    }
}
