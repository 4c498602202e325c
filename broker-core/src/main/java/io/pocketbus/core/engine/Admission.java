package io.pocketbus.core.engine;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Sizes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every reason to refuse a send. All is checked before anything is stored, so a list goes in whole or not (SND-5). */
final class Admission {
    private Admission() {}

    /** Checks messages that come straight from a sender. */
    static void checkSend(Destination to, List<ServiceBusMessage> messages) {
        to.requireNot(EntityStatus.SEND_DISABLED);
        long bytes = checkContent(to, messages);
        checkSessionIds(to, messages);
        checkQuota(to, bytes);
        checkMemory(to, messages);
    }

    /** Checks a message that another entity forwards. */
    static void checkTransfer(Destination to, ServiceBusMessage message) {
        to.requireNot(EntityStatus.SEND_DISABLED);
        // The keys were checked at the send. If they differ now, a rule's action did that (ACT-8, ACT-9).
        checkSize(to, message, maxMessageBytes(to));
        checkQuota(to, message.sizeInBytes());
        // Moving a message to a queue takes no more memory, but a topic multiplies it.
        if (to instanceof Topic && !to.hasMemoryFor(List.of(message), Storage.copyWeight(message))) {
            throw outOfMemory(to.broker);
        }
    }

    static SenderLink.Limits limits(Destination to) {
        return new SenderLink.Limits(maxMessageBytes(to), to.broker.limits.batchBytes(), TierLimits.MAX_BATCH_COUNT);
    }

    /** Checks what depends on the messages alone, and returns their size. */
    static long checkContent(Destination to, List<ServiceBusMessage> messages) {
        int maxMessageBytes = maxMessageBytes(to);
        long bytes = 0;
        for (int i = 0; i < messages.size(); i++) {
            checkSize(to, messages.get(i), maxMessageBytes);
            checkKeys(messages.get(i));
            bytes += messages.get(i).sizeInBytes();
        }
        if (messages.size() > 1) {
            checkBatch(to, messages, bytes);
        }
        return bytes;
    }

    /** SCH-7 */
    static void checkSchedulable(List<ServiceBusMessage> messages) {
        for (ServiceBusMessage message : messages) {
            if (message.sizeInBytes() > TierLimits.MB) {
                throw new MessageSizeExceededException("A message of " + message.sizeInBytes() + " bytes is over the 1"
                        + " MB that scheduleMessages takes. Set its scheduledEnqueueTime and send it instead.");
            }
        }
    }

    /** Says how the properties break their limits, if they do (MSG-7). */
    static @Nullable String oversizedProperties(ServiceBusMessage message) {
        int size = Plumbing.propertiesSize(message);
        if (size <= TierLimits.MAX_PROPERTY_BYTES) {
            return null;
        }
        if (size > TierLimits.MAX_PROPERTIES_BYTES) {
            return "The properties take " + size + " bytes together, over the limit of 64 KB.";
        }
        for (Map.Entry<String, @Nullable Object> property :
                message.applicationProperties().entrySet()) {
            if (Sizes.ofProperty(property.getKey(), property.getValue()) > TierLimits.MAX_PROPERTY_BYTES) {
                return "The property '" + Names.shorten(property.getKey()) + "' is over the limit of 32 KB.";
            }
        }
        for (String field : new @Nullable String[] {
            message.subject(), message.correlationId(), message.contentType(), message.to(), message.replyTo()
        }) {
            if (Sizes.ofField(field) > TierLimits.MAX_PROPERTY_BYTES) {
                return "A system property is over the limit of 32 KB.";
            }
        }
        return null;
    }

    /** ENT-12 */
    static void checkQuota(Destination at, long bytes) {
        long megabytes = at.options().maxSizeInMegabytes();
        if (at.storage.committedBytes() + bytes > megabytes * TierLimits.MB) {
            throw new ServiceBusQuotaExceededException("'" + at.name + "' is full: it holds " + at.storage.bytes()
                    + " bytes of its " + megabytes + " MB. Receive messages, dead letters included, or raise"
                    + " maxSizeInMegabytes.");
        }
    }

    static void checkMemory(Destination to, List<ServiceBusMessage> messages) {
        long weight = weight(to, messages);
        if (!to.hasMemoryFor(messages, weight)) {
            freeExpired(to.broker);
            if (!to.hasMemoryFor(messages, weight)) {
                throw outOfMemory(to.broker);
            }
        }
    }

    /** Checks that the memory budget has room for something other than messages. */
    static void checkMemory(Broker broker, long weight) {
        if (!broker.memory.hasRoomFor(weight)) {
            freeExpired(broker);
            if (!broker.memory.hasRoomFor(weight)) {
                throw outOfMemory(broker);
            }
        }
    }

    static long weight(Destination to, List<ServiceBusMessage> messages) {
        int extra = (to.duplicates == null ? 0 : DuplicateHistory.GREATEST_WEIGHT)
                + (to.requiresSession() ? Storage.SESSION_WEIGHT : 0);
        long weight = 0;
        for (int i = 0; i < messages.size(); i++) {
            weight += Storage.weight(messages.get(i)) + extra;
        }
        return weight;
    }

    private static int maxMessageBytes(Destination to) {
        Integer kilobytes = to.options().maxMessageSizeInKilobytes();
        return kilobytes == null ? to.broker.limits.batchBytes() : kilobytes * TierLimits.KB;
    }

    /** MSG-6, MSG-7 */
    private static void checkSize(Destination to, ServiceBusMessage message, int maxBytes) {
        if (message.sizeInBytes() > maxBytes) {
            throw new MessageSizeExceededException("The message takes " + message.sizeInBytes() + " bytes with its"
                    + " properties, but '" + to.name + "' takes at most " + maxBytes + ". Send a reference to the"
                    + " data instead, or on the Premium tier raise maxMessageSizeInKilobytes.");
        }
        String oversized = oversizedProperties(message);
        if (oversized != null) {
            throw new MessageSizeExceededException(oversized + " Move large values to the body.");
        }
    }

    /** PAR-4 */
    private static void checkKeys(ServiceBusMessage message) {
        String sessionId = message.sessionId();
        String partitionKey = message.partitionKey();
        if (sessionId != null && partitionKey != null && !sessionId.equals(partitionKey)) {
            throw ServiceBusException.notAllowed("The sessionId '" + sessionId + "' and the partitionKey '"
                    + partitionKey + "' differ. A session is its own partition key, so leave partitionKey unset.");
        }
    }

    /** SND-6, SND-7, PAR-6 */
    private static void checkBatch(Destination to, List<ServiceBusMessage> messages, long bytes) {
        int maxBytes = to.broker.limits.batchBytes();
        if (bytes > maxBytes || messages.size() > TierLimits.MAX_BATCH_COUNT) {
            throw new MessageSizeExceededException(messages.size() + " messages of " + bytes + " bytes do not fit one"
                    + " batch, which holds " + TierLimits.MAX_BATCH_COUNT + " messages and " + maxBytes + " bytes."
                    + " Split them with createMessageBatch() and tryAddMessage().");
        }
        boolean premium = to.broker.limits.namespacePartitions() > 1;
        if (to.isPartitioned() && (premium || to.requiresSession() || to.duplicates != null)) {
            String key = to.partitionKey(messages.get(0));
            for (ServiceBusMessage message : messages) {
                if (!Objects.equals(key, to.partitionKey(message))) {
                    throw ServiceBusException.notAllowed("'" + to.name + "' is partitioned and "
                            + (premium ? "on the Premium tier" : "has sessions or duplicate detection")
                            + ", so all messages of a batch need the same sessionId or"
                            + " partitionKey. Send one batch for each key.");
                }
            }
        }
    }

    /** SES-1 */
    private static void checkSessionIds(Destination to, List<ServiceBusMessage> messages) {
        if (to.broker.dialect.refusesMissingSessionId() && to.requiresSession()) {
            for (ServiceBusMessage message : messages) {
                if (message.sessionId() == null) {
                    to.broker.dialect.noteMissingSessionId(to, message);
                    throw ServiceBusException.notAllowed("The SessionId was not set on a message, and '" + to.name
                            + "' requires sessions. Set sessionId on every message.");
                }
            }
        }
    }

    private static void freeExpired(Broker broker) {
        broker.freeExpired();
        broker.memory.freeElsewhere();
    }

    private static ServiceBusQuotaExceededException outOfMemory(Broker broker) {
        return new ServiceBusQuotaExceededException("The memory budget of " + broker.memory.limit() + " bytes is spent;"
                + " the namespace '" + broker.name + "' holds " + broker.memory.used() + ". Receive messages, dead"
                + " letters included, close unused namespaces, or raise -Xmx or Pocketbus.builder().memoryBudget().");
    }
}
