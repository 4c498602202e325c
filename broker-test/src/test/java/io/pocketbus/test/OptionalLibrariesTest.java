package io.pocketbus.test;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.test.setup.Blueprint;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The test kit works without broker-amqp, Microsoft's SDK and Reactor. */
class OptionalLibrariesTest {
    @Test
    void onlyTheEndpointNeedsThem() throws ReflectiveOperationException {
        Class<?> isolated = new WithoutThem().loadClass(Scenario.class.getName());
        ((Runnable) isolated.getConstructor().newInstance()).run();
    }

    public static final class Scenario implements Runnable {
        @Override
        public void run() {
            TestRun run = TestRun.owning(new Blueprint());
            run.namespace().bus().admin().createQueue("orders");
            run.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("lamp"));
            run.namespace().time().advance(Duration.ofMinutes(1));
            assertThat(run.namespace().bus()).queue("orders").hasBodies("lamp");

            assertThatIllegalStateException()
                    .isThrownBy(run.namespace()::amqpConnectionString)
                    .withMessageContaining("broker-amqp");
            run.end(null);
        }
    }

    /** Loads the test kit anew. */
    private static final class WithoutThem extends ClassLoader {
        WithoutThem() {
            super(OptionalLibrariesTest.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.matches("(io\\.pocketbus\\.amqp|com\\.azure|reactor|org\\.reactivestreams)\\..*")) {
                throw new ClassNotFoundException(name);
            }
            if (!name.startsWith("io.pocketbus.test.")) {
                return super.loadClass(name, resolve);
            }
            return Objects.requireNonNullElseGet(findLoadedClass(name), () -> define(name));
        }

        private Class<?> define(String name) {
            try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }
    }
}
