package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** An entity is full, or another quota of the namespace is used up. */
public final class ServiceBusQuotaExceededException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Whether it was an in-process namespace's memory budget that ran out. */
    private final boolean memoryBudget;

    /** Creates the exception. */
    public ServiceBusQuotaExceededException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public ServiceBusQuotaExceededException(String message, @Nullable Throwable cause) {
        this(message, cause, false);
    }

    private ServiceBusQuotaExceededException(String message, @Nullable Throwable cause, boolean memoryBudget) {
        super(message, cause, "amqp:resource-limit-exceeded", false);
        this.memoryBudget = memoryBudget;
    }

    /** Returns the exception for a memory budget that is spent. */
    public static ServiceBusQuotaExceededException ofMemoryBudget(String message) {
        return new ServiceBusQuotaExceededException(message, null, true);
    }

    /** Tells whether it was an in-process namespace's memory budget that ran out, and not a quota that Azure has. */
    public boolean isMemoryBudget() {
        return memoryBudget;
    }
}
