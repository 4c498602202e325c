package io.pocketbus.core.routing;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.DuplicateHistory;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.MessageLimits;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.spi.SenderLink;
import java.util.List;

/** Every reason to refuse a send. All is checked before anything is stored, so a list goes in whole or not (SND-5). */
public final class Admission {
    private Admission() {}

    /** Checks messages that come straight from a sender. */
    public static void checkSend(Destination to, List<ServiceBusMessage> messages) {
        to.requireNot(EntityStatus.SEND_DISABLED);
        long bytes = checkContent(to, messages);
        checkSessionIds(to, messages);
        checkQuota(to, messages.size(), bytes);
        checkMemory(to, messages);
    }

    /** Checks a message that another entity passes on. It has its memory already, and a topic's copies wait for theirs. */
    public static void checkTransfer(Destination to, ServiceBusMessage message) {
        to.requireNot(EntityStatus.SEND_DISABLED);
        // The keys were checked at the send. If they differ now, a rule's action did that (ACT-8, ACT-9).
        checkSize(to, message, maxMessageBytes(to));
        checkQuota(to, 1, message.sizeInBytes());
    }

    public static SenderLink.Limits limits(Destination to) {
        return new SenderLink.Limits(maxMessageBytes(to), to.context().tier().batchBytes(), TierLimits.MAX_BATCH_COUNT);
    }

    /** Checks what depends on the messages alone, and returns their size. */
    public static long checkContent(Destination to, List<ServiceBusMessage> messages) {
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

    /** A message over 1 MB can be scheduled only by sending it with its time set (SCH-7). */
    public static void checkSchedulable(List<ServiceBusMessage> messages) {
        for (ServiceBusMessage message : messages) {
            if (message.sizeInBytes() > TierLimits.MB) {
                throw new MessageSizeExceededException("A message of " + message.sizeInBytes() + " bytes is over the 1"
                        + " MB that scheduleMessages takes. Set its scheduledEnqueueTime and send it instead.");
            }
        }
    }

    /** A queue or topic holds no more than its size, dead letters and subscriptions' copies included (ENT-12). */
    public static void checkQuota(Destination at, int messages, long bytes) {
        if (messages > 0 && at instanceof Queue queue && !isWithinCount(queue, messages)) {
            throw new ServiceBusQuotaExceededException("'" + at.name() + "' is full: " + messages
                    + " more would pass its maxMessageCount of "
                    + queue.options().maxMessageCount() + ". Receive messages, wait for room, or raise the bound.");
        }
        if (!isWithinSize(at, bytes)) {
            throw new ServiceBusQuotaExceededException("The maximum entity size has been reached or exceeded for "
                    + (at instanceof Topic ? "Topic" : "Queue") + ": '" + at.name() + "'. It is full: it holds "
                    + at.usage().bytes()
                    + " bytes of its " + at.options().maxSizeInMegabytes()
                    + " MB. Receive messages, dead letters included, or raise maxSizeInMegabytes.");
        }
    }

    /** The budget must hold the messages and the copies of the first. If the others' copies do not fit, they wait. */
    public static void checkMemory(Destination to, List<ServiceBusMessage> messages) {
        to.context().requireMemory(weightWithCopies(to, messages));
    }

    /** Returns the room that the messages need, for a sender who will ask {@link #hasRoom} many times. */
    public static Demand demandOf(Destination to, List<ServiceBusMessage> messages) {
        return new Demand(messages.size(), checkContent(to, messages), weightWithCopies(to, messages));
    }

    /** Tells whether a send would pass {@link #checkQuota} and {@link #checkMemory}. */
    public static boolean hasRoom(Destination to, Demand demand, boolean byHandler) {
        return isWithinCount(to, demand.messages())
                && isWithinSize(to, demand.bytes())
                && to.context().hasMemoryFor(demand.weight(), byHandler);
    }

    /** Returns the most heap that the messages take in a queue or topic itself. */
    public static long weight(Destination to, List<ServiceBusMessage> messages) {
        int extra = (to.detectsDuplicates() ? DuplicateHistory.GREATEST_WEIGHT : 0)
                + (to.requiresSession() ? Weights.SESSION : 0);
        long weight = 0;
        for (int i = 0; i < messages.size(); i++) {
            weight += Weights.ofStored(messages.get(i)) + extra;
        }
        return weight;
    }

    /** A queue's own bound counts all but its dead letters, which would otherwise fill it for good. */
    static boolean isWithinCount(Destination at, int more) {
        if (!(at instanceof Queue queue)) {
            return true;
        }
        Long bound = queue.options().maxMessageCount();
        return bound == null
                || (long) more
                                + queue.subQueues().main().size()
                                + queue.scheduled().size()
                                + queue.usage().uncommittedMessages()
                        <= bound;
    }

    private static boolean isWithinSize(Destination at, long more) {
        return at.usage().bytesWithUncommitted() + more <= at.options().maxSizeInMegabytes() * TierLimits.MB;
    }

    private static long weightWithCopies(Destination to, List<ServiceBusMessage> messages) {
        return weight(to, messages) + (to instanceof Topic topic ? topic.mostWeightOfCopies(messages.get(0)) : 0);
    }

    private static int maxMessageBytes(Destination to) {
        Integer kilobytes = to.options().maxMessageSizeInKilobytes();
        return kilobytes == null ? to.context().tier().batchBytes() : kilobytes * TierLimits.KB;
    }

    /** A message's size includes its properties (MSG-6), which have limits of their own too (MSG-7). */
    private static void checkSize(Destination to, ServiceBusMessage message, int maxBytes) {
        if (message.sizeInBytes() > maxBytes) {
            throw new MessageSizeExceededException("The message takes " + message.sizeInBytes() + " bytes with its"
                    + " properties, but '" + to.name() + "' takes at most " + maxBytes + ". Send a reference to the"
                    + " data instead, or on the Premium tier raise maxMessageSizeInKilobytes.");
        }
        String oversized = MessageLimits.oversizedProperties(message);
        if (oversized != null) {
            throw new MessageSizeExceededException(oversized + " Move large values to the body.");
        }
    }

    /** A session id and a partition key must be equal, in case too (PAR-4). */
    private static void checkKeys(ServiceBusMessage message) {
        String sessionId = message.sessionId();
        String partitionKey = message.partitionKey();
        if (sessionId != null && partitionKey != null && !sessionId.equals(partitionKey)) {
            throw ServiceBusException.notAllowed("The sessionId '" + sessionId + "' and the partitionKey '"
                    + partitionKey + "' differ. A session is its own partition key, so leave partitionKey unset.");
        }
    }

    /** A batch has a size (SND-6) and a count (SND-7), and on some partitioned entities a single key (PAR-6). */
    private static void checkBatch(Destination to, List<ServiceBusMessage> messages, long bytes) {
        int maxBytes = to.context().tier().batchBytes();
        if (bytes > maxBytes || messages.size() > TierLimits.MAX_BATCH_COUNT) {
            throw new MessageSizeExceededException(messages.size() + " messages of " + bytes + " bytes do not fit one"
                    + " batch, which holds " + TierLimits.MAX_BATCH_COUNT + " messages and " + maxBytes + " bytes."
                    + " Split them with createMessageBatch() and tryAddMessage().");
        }
        boolean premium = to.context().tier().namespacePartitions() > 1;
        if (to.isPartitioned() && (premium || to.requiresSession() || to.detectsDuplicates())) {
            for (ServiceBusMessage message : messages) {
                if (!to.haveSameKey(messages.get(0), message)) {
                    throw ServiceBusException.notAllowed("'" + to.name() + "' is partitioned and "
                            + (premium ? "on the Premium tier" : "has sessions or duplicate detection")
                            + ", so all messages of a batch need the same sessionId or"
                            + " partitionKey. Send one batch for each key.");
                }
            }
        }
    }

    /** In the observed dialect, a session queue refuses a message without a session id (SES-1). */
    private static void checkSessionIds(Destination to, List<ServiceBusMessage> messages) {
        if (to.requiresSession() && to.context().dialect().refusesMissingSessionId()) {
            for (ServiceBusMessage message : messages) {
                if (message.sessionId() == null) {
                    to.context().noteDialectCase(Dialect.Case.MISSING_SESSION_ID, to, message);
                    throw ServiceBusException.notAllowed(
                            "The SessionId was not set on a message, and it cannot be sent to the entity. '" + to.name()
                                    + "' requires sessions. Set a session id on every message.");
                }
            }
        }
    }

    /** The room that a send needs: in its entity by count and by size, and in the memory budget. */
    public record Demand(int messages, long bytes, long weight) {}
}
