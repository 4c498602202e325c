package io.pocketbus.bench.features;

import static io.pocketbus.bench.contender.PocketbusBroker.order;
import static io.pocketbus.bench.features.Source.ORDERS;
import static io.pocketbus.bench.measure.Tally.expect;
import static java.util.Objects.requireNonNull;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.PocketbusBroker;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A feature of the broker: the entities that it needs, its messages, and what is done with them. */
@SuppressWarnings("ImmutableEnumChecker") // The scripts hold no state.
public enum Feature {
    PLAIN("Send, receive, complete"),
    RECEIVE_AND_DELETE("Receive and delete", Scripts::withoutSettling) {
        @Override
        Source source() {
            return Source.queue(ReceiverOptions.builder().receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE));
        }
    },
    ABANDON("Abandoned once, then completed", Scripts::abandonOnce),
    DEAD_LETTER("Dead-lettered, then completed there", Scripts::deadLetter),
    DEFER("Deferred, then fetched by number", Scripts::defer),
    SCHEDULE("Scheduled for one instant", Scripts::schedule),
    TIME_TO_LIVE("With a time to live; half expire", Scripts::outliveSome) {
        @Override
        ServiceBusMessage.Builder message(long number) {
            return order(number).timeToLive(survives(number) ? Duration.ofHours(1) : Scripts.A_WHILE);
        }

        @Override
        boolean survives(long number) {
            return number % 2 == 1;
        }
    },
    LOCK_RENEWAL("Lock renewed once", Scripts::renewLock),
    PEEK("Peeked first", Scripts::peekFirst),
    SESSIONS("Sessions of 10; state read and written", Scripts::keepState) {
        @Override
        void declare(ServiceBusAdministrationClient admin) {
            admin.createQueue(
                    ORDERS, QueueOptions.builder().requiresSession(true).build());
        }

        @Override
        ServiceBusMessage.Builder message(long number) {
            return order(number).sessionId(Long.toString(number / Source.MESSAGES_IN_A_SESSION));
        }

        @Override
        Source source() {
            return Source.queue(ReceiverOptions.builder().nextAvailableSession());
        }
    },
    DUPLICATES("Sent twice, with duplicate detection", Scripts::sendTwice) {
        @Override
        void declare(ServiceBusAdministrationClient admin) {
            admin.createQueue(
                    ORDERS,
                    QueueOptions.builder()
                            .requiresDuplicateDetection(true)
                            .duplicateDetectionHistoryTimeWindow(Scripts.A_WHILE)
                            .build());
        }

        @Override
        ServiceBusMessage.Builder message(long number) {
            return order(number).messageId(Long.toString(number));
        }
    },
    TRANSACTIONS("Sent in one transaction, completed in another", Scripts::transact),
    FORWARDING("Forwarded once") {
        @Override
        void declare(ServiceBusAdministrationClient admin) {
            super.declare(admin);
            admin.createQueue("intake", QueueOptions.builder().forwardTo(ORDERS).build());
        }

        @Override
        ServiceBusSender sender(ServiceBusClient client) {
            return client.getQueueSender("intake");
        }
    },
    PARTITIONING("Partitioned by 200 keys") {
        @Override
        void declare(ServiceBusAdministrationClient admin) {
            admin.createQueue(
                    ORDERS, QueueOptions.builder().enablePartitioning(true).build());
        }

        @Override
        ServiceBusMessage.Builder message(long number) {
            return order(number).partitionKey(Order.region(number));
        }
    },
    CORRELATION("One of 10 correlation filters") {
        @Override
        void declare(ServiceBusAdministrationClient admin) {
            declareTopic(
                    admin,
                    subject -> CorrelationRuleFilter.builder().subject(subject).build(),
                    null);
        }

        @Override
        ServiceBusMessage.Builder message(long number) {
            return order(number).subject("book");
        }
    },
    SQL("One of 10 SQL filters, with an action") {
        @Override
        void declare(ServiceBusAdministrationClient admin) {
            declareTopic(
                    admin,
                    kind -> new SqlRuleFilter("amount >= 0 AND product LIKE '" + kind + "-%'"),
                    new SqlRuleAction("SET doubled = amount * 2"));
        }

        @Override
        long numberOf(ServiceBusReceivedMessage message) {
            long number = super.numberOf(message);
            Number doubled =
                    (Number) requireNonNull(message.applicationProperties().get("doubled"));
            expect(2L * Order.amount(number), doubled.longValue(), "what the action set");
            return number;
        }
    },
    PREFETCH("Prefetch of 100") {
        @Override
        Source source() {
            return Source.queue(ReceiverOptions.builder().prefetchCount(100));
        }
    },
    EMPTY_BODY("Empty body") {
        @Override
        ServiceBusMessage.Builder message(long number) {
            return withBody(number, 0);
        }

        @Override
        long numberOf(ServiceBusReceivedMessage message) {
            return numberWithBody(message, 0);
        }
    },
    LARGE_BODY("Body of 256 KB") {
        private static final int BYTES = 256_000;

        @Override
        ServiceBusMessage.Builder message(long number) {
            return withBody(number, BYTES);
        }

        @Override
        long numberOf(ServiceBusReceivedMessage message) {
            return numberWithBody(message, BYTES);
        }

        /** Ten times as many must fit the heap. */
        @Override
        int messages(Interface through) {
            return through == Interface.WIRE ? 10 : 100;
        }
    },
    PROPERTIES("50 properties") {
        @Override
        ServiceBusMessage.Builder message(long number) {
            ServiceBusMessage.Builder message = order(number);
            MORE_PROPERTIES.forEach(name -> message.applicationProperty(name, Order.region(number)));
            return message;
        }

        @Override
        long numberOf(ServiceBusReceivedMessage message) {
            expect(50, message.applicationProperties().size(), "the number of properties");
            return super.numberOf(message);
        }
    },
    TRACE("Trace on");

    /** Beside an order's own three. */
    private static final List<String> MORE_PROPERTIES =
            IntStream.range(3, 50).mapToObj(i -> "property" + i).toList();

    private final String title;
    private final Consumer<Cell> script;

    Feature(String title) {
        this(title, Scripts::plain);
    }

    Feature(String title, Consumer<Cell> script) {
        this.title = title;
        this.script = script;
    }

    /** Its name on the command line. */
    public String id() {
        return "feature-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String title() {
        return title;
    }

    /** An iterator or a processor cannot peek, and the test kit's trace is always on. */
    public boolean appliesTo(Interface through) {
        return switch (through) {
            case ITERATOR, PROCESSOR -> this != PEEK;
            case KIT -> this != TRACE;
            case BLOCKING, ASYNC, WIRE -> true;
        };
    }

    /** Such a feature runs on virtual time through every interface. */
    boolean movesTime() {
        return this == SCHEDULE || this == TIME_TO_LIVE || this == DUPLICATES;
    }

    /** The number of messages at the smaller size. */
    int messages(Interface through) {
        return through.messages();
    }

    void declare(ServiceBusAdministrationClient admin) {
        admin.createQueue(ORDERS);
    }

    ServiceBusSender sender(ServiceBusClient client) {
        return source().subscription() ? client.getTopicSender(ORDERS) : client.getQueueSender(ORDERS);
    }

    Source source() {
        return this == CORRELATION || this == SQL ? Source.MATCHING : Source.QUEUE;
    }

    ServiceBusMessage.Builder message(long number) {
        return order(number);
    }

    /** Whether the message should reach a receiver. */
    boolean survives(long number) {
        return true;
    }

    /** Reads a message's number, and checks its content. */
    long numberOf(ServiceBusReceivedMessage message) {
        return PocketbusBroker.numberOf(message);
    }

    void run(Cell cell) {
        script.accept(cell);
    }

    /** One subscription wants books, and nine want other things. */
    private static void declareTopic(
            ServiceBusAdministrationClient admin,
            Function<String, RuleFilter> wanting,
            @Nullable SqlRuleAction action) {
        admin.createTopic(ORDERS);
        for (int i = 0; i < 10; i++) {
            String name = i == 0 ? Source.SUBSCRIPTION : "other" + i;
            admin.createSubscription(ORDERS, name);
            admin.deleteRule(ORDERS, name, "$Default");
            admin.createRule(ORDERS, name, "rule", wanting.apply(i == 0 ? "book" : name), action);
        }
    }

    private static ServiceBusMessage.Builder withBody(long number, int bytes) {
        return ServiceBusMessage.builder().body(new byte[bytes]).applicationProperty("number", number);
    }

    private static long numberWithBody(ServiceBusReceivedMessage message, int bytes) {
        expect(bytes, message.body().length, "the body's size");
        return (Long) requireNonNull(message.applicationProperties().get("number"));
    }
}
