package io.pocketbus.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.ContextHierarchy;

class ContextLifeTest {
    private static final List<Pocketbus> OPEN_AT_SHUTDOWN = new CopyOnWriteArrayList<>();

    @Test
    void theNamespaceClosesWithItsContextAfterTheApplicationsBeans() {
        assertThat(Fixtures.run(Dirtying.class).values()).containsOnly(Fixtures.PASSED);

        assertThat(OPEN_AT_SHUTDOWN).hasSize(2).doesNotHaveDuplicates();
        OPEN_AT_SHUTDOWN.forEach(bus -> assertThatIllegalStateException().isThrownBy(() -> bus.inspect("orders")));
    }

    @Test
    void theContextsOfAHierarchyShareOneNamespace() {
        assertThat(Fixtures.run(Layered.class)).containsEntry("shares", Fixtures.PASSED);
    }

    @AutoConfigurePocketbus(queues = "orders")
    @ContextConfiguration(classes = SendsAtShutdown.class)
    @DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
    static class Dirtying {
        @RepeatedTest(2)
        void startsEmpty(Pocketbus bus) {
            assertThat(bus.inspect("orders")).isEmpty();
        }
    }

    @Configuration
    static class SendsAtShutdown {
        @Bean
        DisposableBean farewell(ApplicationContext context) {
            Pocketbus bus = context.getBean(Pocketbus.class);
            return () -> {
                bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("goodbye"));
                OPEN_AT_SHUTDOWN.add(bus);
            };
        }
    }

    @AutoConfigurePocketbus(queues = "orders")
    @ContextHierarchy({@ContextConfiguration(classes = Parent.class), @ContextConfiguration(classes = Child.class)})
    static class Layered {
        @Test
        void shares(Pocketbus bus, @Autowired ApplicationContext child) {
            assertThat(child.getParent().getBean(Pocketbus.class)).isSameAs(bus);
        }
    }

    @Configuration
    static class Parent {}

    @Configuration
    static class Child {}
}
