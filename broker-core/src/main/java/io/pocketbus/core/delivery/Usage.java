package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.spi.Plumbing;
import org.jspecify.annotations.Nullable;

/**
 * What a queue, or a topic with its subscriptions, takes up: in bytes, which count against its size (ENT-12), and in an
 * estimate of the heap, which counts against the memory budget.
 */
public final class Usage {
    private final MemoryBudget.Account memory;
    private long bytes;
    private long uncommittedBytes;
    private int uncommittedMessages;
    private @Nullable Runnable onRoom;

    public Usage(MemoryBudget.Account memory) {
        this.memory = memory;
    }

    public long bytes() {
        return bytes;
    }

    /** Returns the bytes that are taken, with those that open transactions have sent. */
    public long bytesWithUncommitted() {
        return bytes + uncommittedBytes;
    }

    /** Returns how many messages open transactions have sent. */
    public int uncommittedMessages() {
        return uncommittedMessages;
    }

    /** Records what an open transaction holds, or with negative numbers, has let go of. */
    public void changeUncommitted(int messages, long quotaBytes, long heapBytes) {
        uncommittedMessages += messages;
        uncommittedBytes += quotaBytes;
        changed(quotaBytes, heapBytes);
    }

    /** Runs the task, once, when next something is freed here. */
    public void whenFreed(Runnable task) {
        onRoom = task;
    }

    /** Counts a message in (+1) or out (-1). */
    public void count(ServiceBusMessage message, @Nullable SharedContent shared, int change) {
        if (shared == null) {
            change((long) change * message.sizeInBytes(), change * Weights.ofStored(message));
        } else {
            change(
                    change * (Plumbing.propertiesSize(message) + shared.countBodyBytes(this, change)),
                    change * shared.countWeight(message, change));
        }
    }

    void change(long quotaBytes, long heapBytes) {
        bytes += quotaBytes;
        changed(quotaBytes, heapBytes);
    }

    private void changed(long quotaBytes, long heapBytes) {
        memory.add(heapBytes);
        if (onRoom != null && quotaBytes < 0) {
            Runnable task = onRoom;
            onRoom = null;
            task.run();
        }
    }
}
