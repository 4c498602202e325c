package io.pocketbus.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Declares a topic with settings, as {@link WithQueue} does a queue. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(WithTopic.Several.class)
public @interface WithTopic {
    /** Returns the topic's name. */
    String name();

    /** Returns the default and ceiling of a message's time to live. */
    String defaultMessageTimeToLive() default "";

    /** Returns whether a message with a recently seen id is dropped. */
    boolean requiresDuplicateDetection() default false;

    /** Returns how long an id is remembered. */
    String duplicateDetectionHistoryTimeWindow() default "";

    /** Returns whether the topic is partitioned. */
    boolean enablePartitioning() default false;

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD})
    @interface Several {
        /** Returns them. */
        WithTopic[] value();
    }
}
