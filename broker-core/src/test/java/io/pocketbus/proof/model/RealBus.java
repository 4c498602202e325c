package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Bus.named;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ClientOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.Settlement.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** The engine, through its public API. */
final class RealBus implements Bus, AutoCloseable {
    final Pocketbus bus;
    private final VirtualTime time;
    private final ServiceBusAdministrationClient admin;
    private final List<ServiceBusClient> clients;
    private final Map<List<?>, ServiceBusSender> senders = new HashMap<>();
    private final Map<Integer, ServiceBusReceiver> receivers = new HashMap<>();
    private final Map<Integer, List<ServiceBusReceivedMessage>> received = new HashMap<>();
    private final Map<Integer, ServiceBusTransaction> transactions = new HashMap<>();
    private final Map<Integer, Call<?>> calls = new TreeMap<>();

    RealBus(Pocketbus.Builder builder, Instant now) {
        time = VirtualTime.startingAt(now).blockedHandlerWait(Duration.ofSeconds(30));
        bus = builder.time(time).build();
        admin = bus.admin();
        clients = List.of(
                bus.client(),
                bus.client(ClientOptions.builder().crossEntityTransactions(true).build()));
    }

    @Override
    public void create(EntityPath path, EntityOptions options) {
        if (options instanceof QueueOptions queue) {
            admin.createQueue(path.name(), queue);
        } else if (options instanceof TopicOptions topic) {
            admin.createTopic(path.name(), topic);
        } else {
            admin.createSubscription(path.name(), path.subscription(), (SubscriptionOptions) options);
        }
    }

    @Override
    public void update(EntityPath path, EntityOptions options) {
        if (options instanceof QueueOptions queue) {
            admin.updateQueue(path.name(), queue);
        } else if (options instanceof TopicOptions topic) {
            admin.updateTopic(path.name(), topic);
        } else {
            admin.updateSubscription(path.name(), path.subscription(), (SubscriptionOptions) options);
        }
    }

    @Override
    public void delete(EntityPath path) {
        if (path.subscription() != null) {
            admin.deleteSubscription(path.name(), path.subscription());
        } else if (admin.topicExists(path.name())) {
            admin.deleteTopic(path.name());
        } else {
            admin.deleteQueue(path.name());
        }
    }

    @Override
    public void createRule(EntityPath at, Rule rule) {
        admin.createRule(at.name(), at.subscription(), rule.name(), rule.filter().real, rule.action().real);
    }

    @Override
    public void updateRule(EntityPath at, Rule rule) {
        admin.updateRule(at.name(), at.subscription(), rule.name(), rule.filter().real, rule.action().real);
    }

    @Override
    public void deleteRule(EntityPath at, String name) {
        admin.deleteRule(at.name(), at.subscription(), name);
    }

    @Override
    public void send(int client, EntityPath path, List<Draft> drafts, int transaction) {
        List<ServiceBusMessage> messages = Draft.toMessages(drafts, time.now());
        if (transaction == NONE) {
            sender(client, path).sendMessages(messages);
        } else {
            sender(client, path).sendMessages(messages, named(transactions, transaction));
        }
    }

    @Override
    public List<Long> schedule(int client, EntityPath path, List<Draft> drafts, Duration delay, int transaction) {
        List<ServiceBusMessage> messages = Draft.toMessages(drafts, time.now());
        Instant at = time.now().plus(delay);
        return transaction == NONE
                ? sender(client, path).scheduleMessages(messages, at)
                : sender(client, path).scheduleMessages(messages, at, named(transactions, transaction));
    }

    @Override
    public void cancelScheduled(int client, EntityPath path, List<Long> numbers, int transaction) {
        if (transaction == NONE) {
            sender(client, path).cancelScheduledMessages(numbers);
        } else {
            sender(client, path).cancelScheduledMessages(numbers, named(transactions, transaction));
        }
    }

    @Override
    public void openReceiver(int receiver, int client, EntityPath path, ServiceBusReceiveMode mode) {
        ReceiverOptions options = ReceiverOptions.builder().receiveMode(mode).build();
        keep(receiver, clients.get(client).getQueueReceiver(inOtherCase(path), options));
    }

    @Override
    public void acceptSession(
            int receiver, int client, EntityPath path, ServiceBusReceiveMode mode, String id, Duration wait) {
        ReceiverOptions.Builder options =
                ReceiverOptions.builder().receiveMode(mode).maxWaitTime(wait);
        CompletableFuture<ServiceBusReceiver> accepted = clients.get(client)
                .getQueueReceiverAsync(
                        inOtherCase(path),
                        (id == null ? options.nextAvailableSession() : options.sessionId(id)).build());
        calls.put(
                receiver,
                new Call<>(accepted, opened -> keep(receiver, opened).session().sessionId()));
    }

    @Override
    public void closeReceiver(int receiver) {
        named(receivers, receiver).close();
    }

    @Override
    public List<Seen> receive(int receiver, int maxCount) {
        return keep(receiver, named(receivers, receiver).receiveMessages(maxCount, Duration.ZERO));
    }

    @Override
    public void startReceive(int call, int receiver, int maxCount, Duration wait) {
        calls.put(
                call,
                new Call<>(
                        named(receivers, receiver).receiveMessagesAsync(maxCount, wait),
                        messages -> keep(receiver, messages)));
    }

    @Override
    public void cancelCall(int call) {
        named(calls, call).future().cancel(false);
    }

    @Override
    public List<Seen> receiveDeferred(int receiver, List<Long> numbers) {
        return keep(receiver, named(receivers, receiver).receiveDeferredMessages(numbers));
    }

    @Override
    public List<Seen> peek(int receiver, int maxCount, Long from) {
        ServiceBusReceiver peeking = named(receivers, receiver);
        return seen(from == null ? peeking.peekMessages(maxCount) : peeking.peekMessages(maxCount, from));
    }

    @Override
    public void settle(int receiver, int place, Outcome outcome, String tag, int transaction) {
        ServiceBusReceiver settler = named(receivers, receiver);
        ServiceBusReceivedMessage message = named(received.get(receiver), place);
        Map<String, String> changes = tag == null ? Map.of() : Map.of("tag", tag);
        if (transaction == NONE) {
            switch (outcome) {
                case COMPLETE -> settler.completeMessage(message);
                case ABANDON -> settler.abandonMessage(message, changes);
                case DEFER -> settler.deferMessage(message, changes);
                case DEAD_LETTER -> settler.deadLetterMessage(message, "Rejected", null, changes);
            }
        } else {
            ServiceBusTransaction within = named(transactions, transaction);
            switch (outcome) {
                case COMPLETE -> settler.completeMessage(message, within);
                case ABANDON -> settler.abandonMessage(message, changes, within);
                case DEFER -> settler.deferMessage(message, changes, within);
                case DEAD_LETTER -> settler.deadLetterMessage(message, "Rejected", null, changes, within);
            }
        }
    }

    @Override
    public Instant renewLock(int receiver, int place) {
        return named(receivers, receiver).renewMessageLock(named(received.get(receiver), place));
    }

    @Override
    public Instant renewSession(int receiver) {
        return named(receivers, receiver).session().renewLock();
    }

    @Override
    public String getState(int receiver) {
        byte[] state = named(receivers, receiver).session().getState();
        return state == null ? null : new String(state, UTF_8);
    }

    @Override
    public void setState(int receiver, String state, int transaction) {
        ServiceBusSession session = named(receivers, receiver).session();
        byte[] bytes = state == null ? null : state.getBytes(UTF_8);
        if (transaction == NONE) {
            session.setState(bytes);
        } else {
            session.setState(bytes, named(transactions, transaction));
        }
    }

    @Override
    public List<String> listSessions(EntityPath path) {
        return clients.get(0).listQueueSessions(path.toString());
    }

    @Override
    public void begin(int transaction, int client) {
        transactions.put(transaction, clients.get(client).beginTransaction());
    }

    @Override
    public void commit(int transaction) {
        named(transactions, transaction).commit();
    }

    @Override
    public void rollBack(int transaction) {
        named(transactions, transaction).rollback();
    }

    @Override
    public void dropConnection(int client) {
        Plumbing.connectionOf(clients.get(client)).drop();
    }

    @Override
    public long purge(EntityPath path) {
        return bus.purge(path.toString());
    }

    @Override
    public long resubmit(EntityPath path) {
        return bus.resubmitDeadLetters(path.toString());
    }

    @Override
    public void reset() {
        bus.reset();
    }

    @Override
    public void advance(Duration duration) {
        // The first step lets the futures that the last operation ended complete.
        time.advance(Duration.ZERO);
        time.advance(duration);
    }

    @Override
    public Map<Integer, Object> endedCalls() {
        Map<Integer, Object> ended = new TreeMap<>();
        calls.forEach((number, call) -> {
            if (call.future().isDone()) {
                ended.put(number, call.outcome());
            }
        });
        calls.keySet().removeAll(ended.keySet());
        return ended;
    }

    @Override
    public Map<String, List<?>> contents() {
        Map<String, List<?>> contents = new TreeMap<>();
        for (QueueRuntimeProperties queue : admin.listQueuesRuntimeProperties()) {
            addStores(contents, new EntityPath(queue.name(), null, null));
            contents.put(
                    queue.name() + " counters",
                    List.of(
                            queue.totalMessageCount(),
                            queue.activeMessageCount(),
                            queue.deadLetterMessageCount(),
                            queue.transferMessageCount(),
                            queue.transferDeadLetterMessageCount(),
                            queue.scheduledMessageCount(),
                            queue.updatedAt(),
                            queue.accessedAt()));
        }
        for (TopicRuntimeProperties topic : admin.listTopicsRuntimeProperties()) {
            contents.put(topic.name(), held(topic.name()));
            contents.put(
                    topic.name() + " counters",
                    List.of(
                            topic.subscriptionCount(),
                            topic.scheduledMessageCount(),
                            topic.updatedAt(),
                            topic.accessedAt()));
            for (SubscriptionRuntimeProperties each : admin.listSubscriptionsRuntimeProperties(topic.name())) {
                EntityPath path = new EntityPath(topic.name(), each.name(), null);
                addStores(contents, path);
                contents.put(
                        path + " counters",
                        List.of(
                                each.totalMessageCount(),
                                each.activeMessageCount(),
                                each.deadLetterMessageCount(),
                                each.transferMessageCount(),
                                each.transferDeadLetterMessageCount(),
                                0L,
                                each.updatedAt(),
                                each.accessedAt()));
            }
        }
        return contents;
    }

    /** Deletes everything, and returns the memory that the namespace still believes it holds. */
    long memoryLeftWhenEmpty() {
        transactions.values().forEach(ServiceBusTransaction::close);
        admin.listQueues().forEach(queue -> admin.deleteQueue(queue.name()));
        admin.listTopics().forEach(topic -> admin.deleteTopic(topic.name()));
        return bus.memoryUsed();
    }

    @Override
    public void close() {
        bus.close();
    }

    private ServiceBusSender sender(int client, EntityPath path) {
        return senders.computeIfAbsent(
                List.of(client, path), key -> clients.get(client).getQueueSender(inOtherCase(path)));
    }

    /** ENT-3, DLQ-2 */
    private static String inOtherCase(EntityPath path) {
        return path.toString().toUpperCase(Locale.ROOT);
    }

    private ServiceBusReceiver keep(int number, ServiceBusReceiver receiver) {
        receivers.put(number, receiver);
        received.put(number, new ArrayList<>());
        return receiver;
    }

    private List<Seen> keep(int receiver, List<ServiceBusReceivedMessage> messages) {
        received.get(receiver).addAll(messages);
        return seen(messages);
    }

    private void addStores(Map<String, List<?>> contents, EntityPath entity) {
        contents.put(entity.toString(), held(entity.toString()));
        for (ServiceBusSubQueue subQueue : ServiceBusSubQueue.values()) {
            String path = entity.withSubQueue(subQueue).toString();
            contents.put(path, held(path));
        }
    }

    private List<Seen> held(String path) {
        return bus.inspect(path).stream()
                .map(held -> new Seen(
                        held.message().messageId(),
                        held.message().sessionId(),
                        Seen.comparable(held.message().applicationProperties()),
                        held.sequenceNumber(),
                        held.state(),
                        held.deliveryCount(),
                        held.enqueuedTime(),
                        held.expiresAt(),
                        held.lockedUntil(),
                        null))
                .toList();
    }

    private static List<Seen> seen(List<ServiceBusReceivedMessage> messages) {
        return messages.stream()
                .map(got -> new Seen(
                        got.messageId(),
                        got.sessionId(),
                        Seen.comparable(got.applicationProperties()),
                        got.sequenceNumber(),
                        got.state(),
                        got.deliveryCount(),
                        got.enqueuedTime(),
                        got.expiresAt(),
                        got.lockedUntil(),
                        Arrays.asList(got.enqueuedSequenceNumber(), got.deadLetterSource())))
                .toList();
    }

    private record Call<T>(CompletableFuture<T> future, Function<T, Object> finish) {
        Object outcome() {
            try {
                return finish.apply(future.join());
            } catch (CancellationException e) {
                return CancellationException.class;
            } catch (CompletionException e) {
                return e.getCause().getClass();
            }
        }
    }
}
