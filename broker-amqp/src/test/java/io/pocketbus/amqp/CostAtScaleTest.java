package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** What ten times the queues, clients or rules cost, in calls to the engine. */
class CostAtScaleTest {
    @Test
    void aSendThatTheBudgetRefusesCostsTheSameHoweverManyQueuesThereAre() throws Exception {
        assertThat(growth("refuse", 50)).isLessThan(1.5);
    }

    @Test
    void closingAClientCostsTheSameHoweverManyOthersHaveOpenTransactions() throws Exception {
        assertThat(growth("close", 20)).isLessThan(10.2);
    }

    @Test
    void pagingThroughRulesCostsInProportionToTheirNumber() throws Exception {
        assertThat(growth("page", 50)).isLessThan(12);
    }

    private static double growth(String job, int size) throws Exception {
        int small = calls(job, size);
        assertThat(small).isPositive();
        return (double) calls(job, 10 * size) / small;
    }

    private static int calls(String job, int size) throws Exception {
        try (CountedJvm jvm = new CountedJvm(Jobs.class, job + " " + size)) {
            assertThat(jvm.readLine()).isEqualTo("ready");
            jvm.startCounting();
            jvm.writeLine();
            assertThat(jvm.readLine()).isEqualTo("done");
            return jvm.exitAndCount();
        }
    }

    /** Sets a job up, and does it when it is given a line. */
    public static final class Jobs {
        private static final int BUDGET = 8 << 20;
        private static final int PAGE = 10;

        public static void main(String[] args) throws Exception {
            int size = Integer.parseInt(args[1]);
            Pocketbus bus = Pocketbus.builder().memoryBudget(BUDGET).build();
            Callable<?> job = switch (args[0]) {
                case "refuse" -> refuseASend(bus, size);
                case "close" -> closeClients(bus, size);
                default -> pageRules(bus, size);
            };
            System.out.println("ready");
            System.in.read();
            job.call();
            System.out.println("done");
            System.in.readAllBytes();
            System.exit(0);
        }

        private static Callable<?> refuseASend(Pocketbus bus, int queues) {
            for (int i = 0; i < queues; i++) {
                bus.admin().createQueue("queue-" + i);
                bus.client().getQueueSender("queue-" + i).sendMessage(ServiceBusMessage.of("a"));
            }
            ServiceBusSender sender = bus.client().getQueueSender("queue-0");
            Runnable sendUntilRefused = () -> assertThatThrownBy(() -> {
                        while (true) {
                            sender.sendMessage(ServiceBusMessage.of(new byte[200_000]));
                        }
                    })
                    .isInstanceOf(ServiceBusQuotaExceededException.class);
            sendUntilRefused.run();
            return Executors.callable(sendUntilRefused);
        }

        private static Callable<?> closeClients(Pocketbus bus, int count) {
            bus.admin().createQueue("orders");
            List<ServiceBusClient> clients = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                ServiceBusClient client = bus.client(ClientOptions.builder().build());
                client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"), client.beginTransaction());
                clients.add(client);
            }
            return Executors.callable(() -> clients.forEach(ServiceBusClient::close));
        }

        private static Callable<?> pageRules(Pocketbus bus, int rules) {
            bus.admin().createTopic("events");
            bus.admin().createSubscription("events", "all");
            for (int i = 0; i < rules; i++) {
                bus.admin().createRule("events", "all", "rule-" + i, new TrueRuleFilter());
            }
            int port = AmqpEndpoint.start(bus).port();
            return () -> {
                for (int skip = 0; skip < rules; skip += PAGE) {
                    readPage(port, skip);
                }
                return rules;
            };
        }

        private static void readPage(int port, int skip) throws IOException {
            URI page = URI.create(
                    "http://localhost:" + port + "/events/subscriptions/all/rules?$top=" + PAGE + "&$skip=" + skip);
            try (var feed = page.toURL().openStream()) {
                assertThat(feed).asString(UTF_8).contains("rule-");
            }
        }
    }
}
