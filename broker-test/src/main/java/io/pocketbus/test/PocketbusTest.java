package io.pocketbus.test;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a fresh namespace on virtual time, with the trace on, and closes it afterwards.
 *
 * <pre>{@code
 * @PocketbusTest(queues = "orders")
 * class OrdersTest {
 *     @Test
 *     void anOrderIsQueued(Pocketbus bus, @ForEntity("orders") ServiceBusSender sender) {
 *         sender.sendMessage(ServiceBusMessage.of("one lamp"));
 *         assertThat(bus).queue("orders").hasBodies("one lamp");
 *     }
 * }
 * }</pre>
 *
 * <p>Tests, constructors, {@code @BeforeEach} and {@code @AfterEach} methods can take a {@code Pocketbus}, {@code
 * ServiceBusClient}, {@code ServiceBusAdministrationClient}, {@code VirtualTime}, {@link Faults}, a sender or receiver
 * marked {@link ForEntity} and, with broker-amqp, an {@code AmqpEndpoint}. With Microsoft's SDK as well, they can take its
 * {@code ServiceBusClientBuilder} and administration clients, and its timers follow virtual time. With Qpid JMS, a
 * test can take a {@code jakarta.jms.ConnectionFactory}.
 *
 * <p>A test also fails if an assertion failed in a handler, a planned fault never struck, or a handler is still blocked
 * ten seconds after its end.
 *
 * <p>It can stand on enclosing classes, superclasses, interfaces, the class and the method at once. Their entities add
 * up, and the nearest one that gives a setting decides it. A setting is an array only so that it can be left out: write
 * {@code tier = Tier.PREMIUM}.
 *
 * @see WithQueue
 * @see WithSubscription
 * @see PocketbusExtension
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(PocketbusExtension.class)
public @interface PocketbusTest {
    /** Returns the queues to create with default settings. */
    String[] queues() default {};

    /** Returns the topics to create with default settings. */
    String[] topics() default {};

    /** Returns the subscriptions to create, each as {@code topic/name}, with their topics. */
    String[] subscriptions() default {};

    /** Returns an emulator's {@code Config.json} to take entities from: a file, or {@code classpath:} and a resource. */
    String config() default "";

    /** Returns the tier; Standard if none is given. */
    Tier[] tier() default {};

    /** Returns the dialect. A test that names none gets the documented one, and fails if it meets a case where the other
     * would have given a message another fate. */
    Dialect[] dialect() default {};

    /** Returns the instant at which virtual time starts, such as {@code 2030-01-01T09:00:00Z}; else the real now. */
    String startingAt() default "";

    /** Returns which clock the code under test reads; the virtual one if none is given. */
    ApplicationClock[] applicationClock() default {};

    /** Returns true to follow the real clock instead of a virtual time. */
    boolean[] realTime() default {};

    /**
     * Returns a name under which tests share one namespace for the life of the JVM, as a cached Spring context needs.
     * They take turns, and it is reset around each.
     *
     * @see TestNamespace#sharedBy
     */
    String shared() default "";
}
