package io.pocketbus.test;

import io.pocketbus.ServiceBusReceiveMode;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names the entity of a {@code ServiceBusSender} or {@code ServiceBusReceiver} parameter. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface ForEntity {
    /** Returns a path, such as {@code orders}, {@code orders/$deadletterqueue} or {@code events/subscriptions/audit}. */
    String value();

    /** Returns a receiver's mode. */
    ServiceBusReceiveMode receiveMode() default ServiceBusReceiveMode.PEEK_LOCK;

    /** Returns the session that a receiver accepts, if any. */
    String sessionId() default "";
}
