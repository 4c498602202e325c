package io.pocketbus.spring;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/**
 * Gives a test's application context a namespace of its own, on virtual time, and points the application at it.
 *
 * <pre>{@code
 * @SpringBootTest
 * @AutoConfigurePocketbus(queues = {"orders", "shipments"})
 * class ShippingTest {
 *     @Test
 *     void anOrderIsShipped(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
 *         orders.sendMessage(ServiceBusMessage.of("lamp"));
 *         assertThat(bus).queue("shipments").hasBodies("lamp");
 *     }
 * }
 * }</pre>
 *
 * <p>{@code Pocketbus}, {@code VirtualTime}, {@code Faults} and {@code AmqpEndpoint} are beans, and a test can take the
 * same parameters as under {@link io.pocketbus.test.PocketbusTest}. A {@link java.time.Clock} bean of the application
 * becomes the virtual clock. A test begins once the listeners have attached; after it, and after the handlers have
 * finished, the namespace is reset.
 *
 * <p>The application's own namespace, credential and endpoint are overridden. From the first such context on, the JVM
 * refuses any client of Microsoft's SDK that would reach another endpoint, and that fails the context or test.
 *
 * <p>{@link io.pocketbus.test.WithQueue} and its kin add entities with settings. Those on a class exist before the
 * application starts. Over superclasses and enclosing classes entities add up, and the nearest annotation that gives a
 * setting decides it. Classes that declare the same namespace can share a cached context.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
// Spring's extension comes first, so that a context that is marked dirty is replaced outside the test's turn.
@ExtendWith({SpringExtension.class, ContextNamespaceExtension.class})
public @interface AutoConfigurePocketbus {
    /** Returns the queues to create with default settings. */
    String[] queues() default {};

    /** Returns the topics to create with default settings. */
    String[] topics() default {};

    /** Returns the subscriptions to create, each as {@code topic/name}, with their topics. */
    String[] subscriptions() default {};

    /** Returns an emulator's {@code Config.json} to take entities from: a file, or {@code classpath:} and a resource. */
    String config() default "";

    /** Returns the tier. If none is given it is Standard, unless the JMS starter's pricing tier is Premium. */
    Tier[] tier() default {};

    /** Returns the dialect; {@link Dialect#OBSERVED} if none is given. */
    Dialect[] dialect() default {};

    /** Returns the instant at which virtual time starts, such as {@code 2030-01-01T09:00:00Z}; else the real now. */
    String startingAt() default "";
}
