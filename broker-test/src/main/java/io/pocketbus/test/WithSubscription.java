package io.pocketbus.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Declares a subscription with settings and rules, as {@link WithQueue} does a queue. Its topic is created too. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(WithSubscription.Several.class)
public @interface WithSubscription {
    /** Returns the topic's name. */
    String topic();

    /** Returns the subscription's name. */
    String name();

    /** Returns a SQL filter for the rule {@code $Default}, which otherwise lets everything through. */
    String filter() default "";

    /** Returns named rules. Without a {@link #filter}, they take the place of {@code $Default}. */
    Rule[] rules() default {};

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

    /** Returns the queue or topic that messages move on to. */
    String forwardTo() default "";

    /** Returns the queue or topic that dead letters move on to. */
    String forwardDeadLetteredMessagesTo() default "";

    /** A SQL rule. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface Rule {
        /** Returns the rule's name. */
        String name();

        /** Returns the SQL filter. */
        String filter();

        /** Returns the SQL action, if there is one. */
        String action() default "";
    }

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD})
    @interface Several {
        /** Returns them. */
        WithSubscription[] value();
    }
}
