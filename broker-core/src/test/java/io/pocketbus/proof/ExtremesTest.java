package io.pocketbus.proof;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.ClientOptions;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every test runs under the Turkish locale, where I and i are not each other's cases, with Arabic digits. */
@Isolated
class ExtremesTest {
    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59.9999999Z");
    private static final Duration CENTURIES = Duration.ofDays(280 * 365);
    private static final String FOREIGN = "İıßΣς订单\uD83D\uDE8C\u0000";

    private final Locale original = Locale.getDefault();
    private final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private Pocketbus bus;
    private ServiceBusAdministrationClient admin;
    private ServiceBusClient client;

    static Stream<Duration> longest() {
        return Stream.of(
                Duration.ofNanos(Long.MAX_VALUE - 1),
                Duration.ofNanos(Long.MAX_VALUE).plusNanos(1),
                EntityOptions.UNLIMITED.minusDays(1),
                Duration.ofMillis(Long.MAX_VALUE),
                ChronoUnit.FOREVER.getDuration());
    }

    static Stream<Instant> latest() {
        return Stream.of(
                Instant.parse("2400-01-01T00:00:00Z"), NEVER, Instant.ofEpochMilli(Long.MAX_VALUE), Instant.MAX);
    }

    static Stream<Instant> earliest() {
        return Stream.of(Instant.parse("1700-01-01T00:00:00Z"), Instant.ofEpochMilli(Long.MIN_VALUE), Instant.MIN);
    }

    @BeforeEach
    void open() {
        Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
        bus = Pocketbus.builder().time(time).trace(true).build();
        admin = bus.admin();
        client = bus.client();
        admin.createQueue("items");
        admin.createQueue(
                "sessions", QueueOptions.builder().requiresSession(true).build());
        admin.createTopic("topic");
    }

    @AfterEach
    void close() {
        bus.close();
        Locale.setDefault(original);
    }

    @ParameterizedTest
    @MethodSource("longest")
    void theLongestLifetimesOutlastCenturies(Duration longest, @TempDir Path directory) {
        admin.updateTopic(
                "topic",
                TopicOptions.builder()
                        .defaultMessageTimeToLive(longest)
                        .autoDeleteOnIdle(longest)
                        .build());
        admin.createSubscription(
                "topic",
                "s",
                SubscriptionOptions.builder()
                        .defaultMessageTimeToLive(longest)
                        .autoDeleteOnIdle(longest)
                        .forwardTo("items")
                        .build());
        send("topic", message().timeToLive(longest));

        time.advance(CENTURIES);

        assertThat(bus.explain("id").toString()).contains("items");
        assertThat(receive("items"))
                .singleElement()
                .satisfies(got -> assertThat(got.expiresAt()).isBetween(time.now(), NEVER));
        assertSurvivesTheConfigFile(directory);
    }

    @ParameterizedTest
    @MethodSource("longest")
    void theLongestWaitsAndRenewalsGoOn(Duration longest) {
        time.blockedHandlerWait(longest);
        var renewing = ReceiverOptions.builder().maxWaitTime(longest).autoLockRenewer(new AutoLockRenewer(longest));
        ServiceBusReceiver receiver = client.getQueueReceiver("items", renewing.build());
        var first = receiver.receiveMessagesAsync(1);
        var second = receiver.receiveMessagesAsync(Integer.MAX_VALUE, longest);
        var accepted = client.getQueueReceiverAsync(
                "sessions", renewing.nextAvailableSession().build());

        time.advance(CENTURIES);
        send("items", message());
        send("items", message());
        send("sessions", message().sessionId("s"));
        time.advance(Duration.ofHours(1));

        receiver.completeMessage(first.join().get(0));
        receiver.completeMessage(second.join().get(0));
        assertThat(accepted.join().receiveMessages(Integer.MAX_VALUE, longest)).hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("longest")
    void aProcessorTakesTheLongestDurations(Duration longest) {
        List<Object> seen = Collections.synchronizedList(new ArrayList<>());
        client.getQueueSessionProcessor(
                        "sessions",
                        SessionProcessorOptions.builder()
                                .maxAutoLockRenewalDuration(longest)
                                .sessionIdleTimeout(longest)
                                .onMessage(context -> seen.add(context.message().messageId()))
                                .onError(context -> seen.add(context.exception()))
                                .build())
                .start();

        for (int i = 0; i < 2; i++) {
            send("sessions", message().sessionId("s"));
            time.advance(Duration.ofHours(1));
        }

        assertThat(seen).containsExactly("id", "id");
    }

    @ParameterizedTest
    @MethodSource("longest")
    void theLongestWaitWorksOnRealTime(Duration longest) {
        try (Pocketbus real = Pocketbus.create()) {
            real.admin().createQueue("items");
            var waiting = real.client().getQueueReceiver("items").receiveMessagesAsync(1, longest);
            real.client()
                    .getQueueSender("items")
                    .scheduleMessage(
                            message().timeToLive(longest).build(), Instant.now().plusMillis(5));

            assertThat(waiting.join()).hasSize(1);
        }
    }

    @ParameterizedTest
    @MethodSource("longest")
    void aDurationThatIsTooLongOrAsNegativeIsRefusedAsAnArgument(Duration longest) {
        Duration negative = longest.negated();
        List<Consumer<Duration>> bounded = List.of(
                time::advance,
                QueueOptions.builder()::lockDuration,
                QueueOptions.builder()::duplicateDetectionHistoryTimeWindow);
        List<Consumer<Duration>> unbounded = List.of(
                time::blockedHandlerWait,
                message()::timeToLive,
                QueueOptions.builder()::defaultMessageTimeToLive,
                QueueOptions.builder()::autoDeleteOnIdle,
                ReceiverOptions.builder()::maxWaitTime,
                AutoLockRenewer::new,
                ProcessorOptions.builder()::maxAutoLockRenewalDuration,
                SessionProcessorOptions.builder()::sessionIdleTimeout,
                ClientOptions.builder()::tryTimeout,
                ClientOptions.builder()::retryBackoffFactor,
                ClientOptions.builder()::retryBackoffMax,
                wait -> client.getQueueReceiver("items").receiveMessages(1, wait));

        bounded.forEach(call -> assertThatIllegalArgumentException().isThrownBy(() -> call.accept(longest)));
        Stream.concat(bounded.stream(), unbounded.stream())
                .forEach(call -> assertThatIllegalArgumentException().isThrownBy(() -> call.accept(negative)));
    }

    @ParameterizedTest
    @MethodSource("latest")
    void aMessageForTheLatestInstantWaitsAndCanBeCancelled(Instant latest) {
        ServiceBusSender sender = client.getQueueSender("items");
        long number = sender.scheduleMessage(
                message().timeToLive(ChronoUnit.FOREVER.getDuration()).build(), latest);

        time.advance(CENTURIES);

        assertThat(receive("items")).isEmpty();
        assertThat(client.getQueueReceiver("items")
                        .peekMessages(Integer.MAX_VALUE)
                        .get(0)
                        .expiresAt())
                .isEqualTo(NEVER);
        assertThat(bus.explain("id").toString()).contains("items");
        sender.cancelScheduledMessage(number);
        assertThat(bus.inspect("items")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("earliest")
    void aMessageForTheEarliestInstantIsThereAtOnce(Instant earliest) {
        client.getQueueSender("items")
                .scheduleMessage(message().timeToLive(Duration.ofSeconds(1)).build(), earliest);

        assertThat(receive("items").get(0).expiresAt()).isEqualTo(time.now().plusSeconds(1));
    }

    @Test
    void sessionsCanBeListedSinceAnyInstant() {
        client.getQueueReceiver(
                        "sessions", ReceiverOptions.builder().sessionId("s").build())
                .session()
                .setState(new byte[0]);

        earliest()
                .forEach(since ->
                        assertThat(client.listQueueSessions("sessions", since)).containsExactly("s"));
        latest().forEach(since ->
                assertThat(client.listQueueSessions("sessions", since)).isEmpty());
    }

    @ParameterizedTest
    @MethodSource({"latest", "earliest", "longest"})
    void extremeValuesPassThroughPropertiesAndRules(Object value, @TempDir Path directory) {
        Map<String, Object> parameter = Map.of("@v", value);
        subscribe(
                "equal",
                CorrelationRuleFilter.builder().applicationProperty("v", value).build(),
                null);
        subscribe("sql", new SqlRuleFilter("v >= @v", parameter), null);
        for (String property : List.of("TimeToLive", "ScheduledEnqueueTimeUtc")) {
            subscribe(property, new TrueRuleFilter(), new SqlRuleAction("SET sys." + property + " = @v", parameter));
        }
        subscribe(
                "sum",
                new TrueRuleFilter(),
                new SqlRuleAction("SET a = v - sys.TimeToLive; SET b = v + sys.TimeToLive; SET c = v - v"));

        send("topic", message().applicationProperty("v", value));

        // An action may fail on such a value, which dead-letters its copy.
        assertThat(admin.listSubscriptionsRuntimeProperties("topic"))
                .allMatch(counts -> counts.totalMessageCount() == 1);
        assertThat(receive("topic/Subscriptions/equal").get(0).applicationProperties())
                .containsEntry("v", value);
        assertThat(receive("topic/Subscriptions/sql")).hasSize(1);
        assertThat(bus.explain("id").toString()).contains("TimeToLive");
        assertSurvivesTheConfigFile(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0001-01-01T00:00:00Z", "9700-01-01T00:00:00Z"})
    void virtualTimeWorksToTheEndOfItsRange(Instant start) {
        VirtualTime far = VirtualTime.startingAt(start);
        try (Pocketbus other = Pocketbus.builder().time(far).build()) {
            far.advance(Duration.ofDays(290 * 365));
            other.admin()
                    .createQueue(
                            "items",
                            QueueOptions.builder()
                                    .lockDuration(Duration.ofNanos(1))
                                    .maxDeliveryCount(Integer.MAX_VALUE)
                                    .build());
            other.client().getQueueSender("items").sendMessage(message().build());
            ServiceBusReceiver receiver = other.client().getQueueReceiver("items");

            assertThat(receiver.receiveMessages().get(0).lockedUntil())
                    .isEqualTo(far.now().plusNanos(1));
            far.advance(Duration.ofNanos(1));
            assertThat(receiver.receiveMessages().get(0).deliveryCount()).isOne();
            assertThat(receiver.peekMessages(1, Long.MAX_VALUE)).isEmpty();
        }
    }

    @Test
    void namesAndKeywordsIgnoreCaseAsInEnglish(@TempDir Path directory) {
        subscribe(
                "first",
                new SqlRuleFilter("ID in (1) and sys.MESSAGEID like 'i%' and missing is null and exists(id)"),
                new SqlRuleAction("set sys.TIMETOLIVE = '00:01:30'"));
        admin.updateQueue(
                "ITEMS",
                QueueOptions.builder()
                        .status(EntityStatus.fromAzureName("RECEIVEDISABLED"))
                        .build());

        ServiceBusClient.fromConnectionString(bus.connectionString().replace("Endpoint", "ENDPOINT"))
                .getTopicSender("TOPIC")
                .sendMessage(message().applicationProperty("id", 1).build());

        assertThat(receive("TOPIC/SUBSCRIPTIONS/FIRST").get(0).timeToLive()).hasSeconds(90);
        assertThat(bus.configJson() + bus.diagram() + bus.history()).doesNotContainPattern("[ıİ\\u0660-\\u0669]");
        assertSurvivesTheConfigFile(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ıtems", "İtems", "itemſ", "订单"})
    void aNonAsciiEntityNameIsRefusedAndNamesNoOtherEntity(String name) {
        assertThatIllegalArgumentException().isThrownBy(() -> admin.createQueue(name));
        assertThatIllegalArgumentException().isThrownBy(() -> admin.createSubscription("topic", name));
        assertThatThrownBy(() -> send(name, message())).isInstanceOf(MessagingEntityNotFoundException.class);
    }

    @Test
    void aPathThatWasPutInLowerCaseInThisLocaleNamesNothing() {
        admin.createSubscription("topic", "first");

        for (String path : List.of("topic/SUBSCRIPTIONS/first", "topic/subscriptions/FIRST")) {
            assertThatThrownBy(() -> receive(path.toLowerCase(Locale.getDefault())))
                    .isInstanceOf(MessagingEntityNotFoundException.class);
        }
        assertThat(admin.ruleExists("topic", "first", "$DEFAULT")).isTrue();
    }

    @Test
    void nonAsciiValuesArriveUnchangedAndAreFilteredOn(@TempDir Path directory) {
        admin.updateQueue("items", QueueOptions.builder().userMetadata(FOREIGN).build());
        admin.createSubscription(
                "topic",
                "s",
                SubscriptionOptions.builder().forwardTo("sessions").build(),
                "r",
                new SqlRuleFilter("[größe] = '" + FOREIGN + "' AND sys.Label LIKE '%订_\uD83D\uDE8C%'"),
                null);
        send(
                "topic",
                message()
                        .messageId(FOREIGN)
                        .body(FOREIGN)
                        .subject(FOREIGN)
                        .sessionId(FOREIGN)
                        .applicationProperty("GRÖßE", FOREIGN));

        ServiceBusReceiver holder = client.getQueueReceiver(
                "sessions", ReceiverOptions.builder().sessionId(FOREIGN).build());
        holder.deadLetterMessage(holder.receiveMessages(1, ZERO).get(0), FOREIGN, FOREIGN);

        ServiceBusReceivedMessage dead = receive("sessions/$DeadLetterQueue").get(0);
        assertThat(List.of(
                        dead.messageId(),
                        dead.bodyAsString(),
                        dead.subject(),
                        dead.sessionId(),
                        dead.deadLetterReason(),
                        dead.applicationProperties().get("größe")))
                .containsOnly(FOREIGN);
        assertSurvivesTheConfigFile(directory);
    }

    @Test
    void sizeLimitsCountBytesAndNotCharacters() {
        send("items", message().applicationProperty("p", "x".repeat(12_000)));

        assertThatThrownBy(() -> send("items", message().applicationProperty("p", "订".repeat(12_000))))
                .isInstanceOf(MessageSizeExceededException.class);
    }

    private void assertSurvivesTheConfigFile(Path directory) {
        Path file = directory.resolve("Config.json");
        bus.writeConfig(file);
        try (Pocketbus copy = Pocketbus.builder().config(file).build()) {
            assertThat(copy.configJson()).isEqualTo(bus.configJson());
            assertThat(copy.admin().listQueues()).isEqualTo(admin.listQueues());
        }
    }

    private void subscribe(String name, RuleFilter filter, SqlRuleAction action) {
        admin.createSubscription(
                "topic",
                name,
                SubscriptionOptions.builder()
                        .deadLetteringOnFilterEvaluationExceptions(true)
                        .build(),
                "r",
                filter,
                action);
    }

    private static ServiceBusMessage.Builder message() {
        return ServiceBusMessage.builder().messageId("id");
    }

    private void send(String path, ServiceBusMessage.Builder message) {
        client.getQueueSender(path).sendMessage(message.build());
    }

    private List<ServiceBusReceivedMessage> receive(String path) {
        return client.getQueueReceiver(path).receiveMessages(10, ZERO);
    }
}
