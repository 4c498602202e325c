package io.pocketbus.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a queue with settings, beside {@link PocketbusTest} or a registered {@link PocketbusExtension}. Durations are
 * ISO-8601, such as {@code PT30S}. What is left out has Azure's default.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(WithQueue.Several.class)
public @interface WithQueue {
    /** Returns the queue's name. */
    String name();

    /** Returns how long a receiver holds a message or session. */
    String lockDuration() default "";

    /** Returns how many deliveries a message gets before it is dead-lettered. */
    int maxDeliveryCount() default 10;

    /** Returns whether messages are received by session. */
    boolean requiresSession() default false;

    /** Returns the default and ceiling of a message's time to live. */
    String defaultMessageTimeToLive() default "";

    /** Returns whether an expired message is dead-lettered rather than dropped. */
    boolean deadLetteringOnMessageExpiration() default false;

    /** Returns whether a message with a recently seen id is dropped. */
    boolean requiresDuplicateDetection() default false;

    /** Returns how long an id is remembered. */
    String duplicateDetectionHistoryTimeWindow() default "";

    /** Returns whether the queue is partitioned. */
    boolean enablePartitioning() default false;

    /** Returns the queue or topic that messages move on to. */
    String forwardTo() default "";

    /** Returns the queue or topic that dead letters move on to. */
    String forwardDeadLetteredMessagesTo() default "";

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD})
    @interface Several {
        /** Returns them. */
        WithQueue[] value();
    }
}
