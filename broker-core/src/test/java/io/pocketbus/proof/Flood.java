package io.pocketbus.proof;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Ways to fill a namespace. Each gives the step that it repeats, and what an application would do to make room. */
enum Flood {
    TINY_MESSAGES,
    MANY_PROPERTIES,
    URI_PROPERTIES,
    MANY_SECTIONS,
    STRUCTURED_BODIES,
    BODIES_OF_256_KB,
    /** The G1 collector gives each of these a whole region, which is twice its size. */
    PREMIUM_BODIES_OF_HALF_A_MB,
    PREMIUM_BODIES_OF_1_MB,
    LOCKED_MESSAGES,
    LONG_DEAD_LETTER_DESCRIPTIONS,
    DEFERRALS_WITH_A_LARGE_PROPERTY,
    FAN_OUT,
    FAN_OUT_WITH_ACTIONS,
    TRACED,
    SCHEDULES,
    SCHEDULES_BEFORE_SUBSCRIPTIONS,
    SESSION_MESSAGES,
    SESSION_STATES,
    OPEN_SESSIONS,
    DUPLICATE_IDS,
    OPEN_TRANSACTIONS,
    LONG_RULES;

    /** Runs every flood on the default budget, so it needs a JVM of its own. */
    public static void main(String[] args) {
        for (Flood flood : values()) {
            VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
            Tier tier = flood.name().startsWith("PREMIUM") ? Tier.PREMIUM : Tier.STANDARD;
            try (Pocketbus bus = Pocketbus.builder()
                    .time(time)
                    .tier(tier)
                    .trace(flood == TRACED)
                    .build()) {
                System.out.println(
                        flood + " " + flood.plan(new Stage(bus, time)).run(bus));
            }
        }
    }

    private Plan plan(Stage stage) {
        return switch (this) {
            case TINY_MESSAGES, TRACED ->
                stage.sends(i -> ServiceBusMessage.builder().body("a").messageId("id-" + i));
            case MANY_PROPERTIES ->
                stage.sends(i -> {
                    ServiceBusMessage.Builder message = ServiceBusMessage.builder();
                    IntStream.range(0, 40)
                            .forEach(n ->
                                    message.applicationProperty("p" + n, n % 2 == 0 ? "v" + n : new BigDecimal(i)));
                    return message;
                });
            case URI_PROPERTIES ->
                stage.sends(i -> {
                    ServiceBusMessage.Builder message = ServiceBusMessage.builder();
                    IntStream.range(0, 500)
                            .forEach(n -> message.applicationProperty(
                                    "p" + n, URI.create("https://u@example.com/a/" + n + "?q=" + i + "#f")));
                    return message;
                });
            case MANY_SECTIONS ->
                stage.sends(i -> ServiceBusMessage.builder().dataBody(Collections.nCopies(5_000, new byte[1])));
            case STRUCTURED_BODIES ->
                stage.sends(i -> ServiceBusMessage.builder()
                        .valueBody(IntStream.range(0, 100)
                                .mapToObj(n -> Map.of("k" + n, List.of()))
                                .toList()));
            case BODIES_OF_256_KB ->
                stage.sends(i -> ServiceBusMessage.builder().body(new byte[255 * 1024]));
            case PREMIUM_BODIES_OF_HALF_A_MB ->
                stage.sends(i -> ServiceBusMessage.builder().body(new byte[513 * 1024]));
            case PREMIUM_BODIES_OF_1_MB ->
                stage.sends(i -> ServiceBusMessage.builder().body(new byte[1023 * 1024]));
            case LOCKED_MESSAGES -> stage.lockedMessages();
            case LONG_DEAD_LETTER_DESCRIPTIONS ->
                stage.settlements((receiver, message) -> receiver.deadLetterMessage(message, "Failed", text(1_000)));
            case DEFERRALS_WITH_A_LARGE_PROPERTY ->
                stage.settlements((receiver, message) -> receiver.deferMessage(message, Map.of("note", text(30_000))));
            case FAN_OUT -> stage.fanOut(null);
            case FAN_OUT_WITH_ACTIONS ->
                stage.fanOut(new SqlRuleAction("SET a = sys.MessageId + sys.MessageId; SET b = a + a"));
            case SCHEDULES ->
                stage.sends(i -> ServiceBusMessage.builder().scheduledEnqueueTime(Instant.EPOCH.plusMillis(1L + i)));
            case SCHEDULES_BEFORE_SUBSCRIPTIONS -> stage.schedulesBeforeSubscriptions();
            case SESSION_MESSAGES -> stage.sessionMessages();
            case SESSION_STATES -> stage.sessionStates();
            case OPEN_SESSIONS -> stage.openSessions();
            case DUPLICATE_IDS -> stage.duplicateIds();
            case OPEN_TRANSACTIONS -> stage.openTransactions();
            case LONG_RULES -> stage.longRules();
        };
    }

    /** Returns a string that shares nothing with the others. */
    private static String text(int length) {
        return "x".repeat(length);
    }

    private record Plan(IntConsumer step, IntConsumer relief) {
        String run(Pocketbus bus) {
            int count = 0;
            try {
                while (true) {
                    step.accept(count);
                    count++;
                }
            } catch (ServiceBusQuotaExceededException full) {
                long used = bus.memoryUsed();
                if (used < Runtime.getRuntime().maxMemory() / 3) {
                    return "was refused early: " + full.getMessage();
                }
                relief.accept(count);
                IntStream.range(0, 10).forEach(step);
                return bus.memoryUsed() < used / 3 ? "was refused and recovered" : "still holds " + bus.memoryUsed();
            }
        }
    }

    private static final class Stage {
        private final VirtualTime time;
        private final ServiceBusAdministrationClient admin;
        private final ServiceBusClient client;
        private final ServiceBusSender sender;

        Stage(Pocketbus bus, VirtualTime time) {
            this.time = time;
            admin = bus.admin();
            client = bus.client();
            sender = client.getQueueSender("e");
        }

        Plan sends(IntFunction<ServiceBusMessage.Builder> message) {
            admin.createQueue("e");
            return new Plan(i -> sender.sendMessage(message.apply(i).build()), count -> {
                time.advance(Duration.ofHours(1));
                drain("e");
            });
        }

        Plan lockedMessages() {
            Plan sends = sends(i ->
                    ServiceBusMessage.builder().timeToLive(Duration.ofDays(1).plusNanos(i)));
            ServiceBusReceiver receiver = client.getQueueReceiver("e");
            return new Plan(sends.step().andThen(i -> receiver.receiveMessages(1, Duration.ZERO)), sends.relief());
        }

        /** Fills the queue, and only then settles every message in a way that makes it grow. */
        Plan settlements(BiConsumer<ServiceBusReceiver, ServiceBusReceivedMessage> settle) {
            ServiceBusReceiver receiver = client.getQueueReceiver("e");
            return new Plan(sends(i -> ServiceBusMessage.builder().body("a")).step(), count -> {
                for (int i = 0; i < count; i++) {
                    settle.accept(
                            receiver, receiver.receiveMessages(1, Duration.ZERO).get(0));
                }
                admin.deleteQueue("e");
                admin.createQueue("e");
            });
        }

        Plan fanOut(SqlRuleAction action) {
            admin.createTopic("e");
            subscribe(100, action);
            return new Plan(i -> sender.sendMessage(ServiceBusMessage.of("a")), count -> drainSubscriptions());
        }

        Plan schedulesBeforeSubscriptions() {
            admin.createTopic("e");
            IntStream.range(0, 15_000)
                    .forEach(i -> sender.scheduleMessage(ServiceBusMessage.of("a"), Instant.EPOCH.plusSeconds(1)));
            subscribe(100, null);
            time.advance(Duration.ofSeconds(1));
            return new Plan(i -> sender.sendMessage(ServiceBusMessage.of("a")), count -> {
                while (admin.getTopicRuntimeProperties("e").sizeInBytes() > 0) {
                    drainSubscriptions();
                }
            });
        }

        Plan sessionMessages() {
            createSessionQueue();
            return new Plan(
                    i -> sender.sendMessage(
                            ServiceBusMessage.builder().sessionId("s" + i).build()),
                    count -> {
                        // All at once, as their holders have to fit too.
                        List<ServiceBusReceiver> holders =
                                IntStream.range(0, count).mapToObj(this::accept).toList();
                        for (ServiceBusReceiver holder : holders) {
                            holder.completeMessage(
                                    holder.receiveMessages(1, Duration.ZERO).get(0));
                            holder.close();
                        }
                    });
        }

        Plan sessionStates() {
            createSessionQueue();
            return new Plan(
                    i -> setState(i, new byte[i % 1000 == 0 ? 255 * 1024 : 100]),
                    count -> IntStream.range(0, count).forEach(i -> setState(i, null)));
        }

        Plan openSessions() {
            createSessionQueue();
            return new Plan(this::accept, count -> time.advance(Duration.ofMinutes(1)));
        }

        Plan duplicateIds() {
            admin.createTopic(
                    "e", TopicOptions.builder().requiresDuplicateDetection(true).build());
            return new Plan(
                    i -> sender.sendMessage(
                            ServiceBusMessage.builder().messageId("ü€" + i).build()),
                    count -> time.advance(Duration.ofMinutes(10)));
        }

        Plan openTransactions() {
            admin.createQueue("e");
            return new Plan(
                    i -> sender.sendMessage(ServiceBusMessage.of("a"), client.beginTransaction()),
                    count -> time.advance(Duration.ofMinutes(2)));
        }

        Plan longRules() {
            return new Plan(
                    i -> {
                        admin.createTopic("e" + i);
                        admin.createSubscription(
                                "e" + i,
                                "s",
                                SubscriptionOptions.defaults(),
                                "long",
                                new SqlRuleFilter("a=b OR ".repeat(145) + "a=" + i),
                                new SqlRuleAction(("SET a=" + "b+".repeat(50) + "c;").repeat(9)));
                    },
                    count -> admin.listTopics().forEach(topic -> admin.deleteTopic(topic.name())));
        }

        private void subscribe(int count, SqlRuleAction action) {
            for (int i = 0; i < count; i++) {
                admin.createSubscription(
                        "e", "s" + i, SubscriptionOptions.defaults(), "all", new TrueRuleFilter(), action);
            }
        }

        private void createSessionQueue() {
            admin.createQueue("e", QueueOptions.builder().requiresSession(true).build());
        }

        private ServiceBusReceiver accept(int session) {
            return client.getQueueReceiver(
                    "e", ReceiverOptions.builder().sessionId("s" + session).build());
        }

        private void setState(int session, byte[] state) {
            try (ServiceBusReceiver holder = accept(session)) {
                holder.session().setState(state);
            }
        }

        private void drainSubscriptions() {
            admin.listSubscriptions("e").forEach(subscription -> drain("e/Subscriptions/" + subscription.name()));
        }

        private void drain(String path) {
            ServiceBusReceiver receiver = client.getQueueReceiver(
                    path,
                    ReceiverOptions.builder()
                            .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                            .build());
            List<ServiceBusReceivedMessage> got;
            do {
                got = receiver.receiveMessages(1000, Duration.ZERO);
            } while (!got.isEmpty());
        }
    }
}
