package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Bus.named;
import static io.pocketbus.proof.model.Refusal.NOT_ALLOWED;
import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.core.Dialect;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * The reference model: the rules of docs/semantics on plain lists, with no index, timer or cache. Where the rules leave
 * a choice, such as which of two faults a call reports, it makes the engine's.
 */
final class ModelBus implements Bus {
    final Namespace namespace;
    private final Map<List<?>, Entity> senders = new HashMap<>();

    ModelBus(Dialect dialect, Consumer<String> notes) {
        namespace = new Namespace(dialect, notes);
    }

    @Override
    public void create(EntityPath path, EntityOptions options) {
        namespace.create(path, options);
    }

    @Override
    public void update(EntityPath path, EntityOptions options) {
        namespace.update(path, options);
    }

    @Override
    public void delete(EntityPath path) {
        namespace.delete(namespace.find(path));
    }

    @Override
    public void createRule(EntityPath subscription, Rule rule) {
        Entity owner = namespace.find(subscription);
        require(
                owner.rules.stream().noneMatch(other -> other.name().equals(rule.name())),
                MessagingEntityAlreadyExistsException.class); // RUL-3
        owner.addRule(rule);
    }

    @Override
    public void updateRule(EntityPath subscription, Rule rule) {
        Map<String, Instant> createdAt = namespace.find(subscription).rulesCreatedAt;
        Instant first = createdAt.get(rule.name());
        deleteRule(subscription, rule.name());
        createRule(subscription, rule);
        createdAt.put(rule.name(), first);
    }

    @Override
    public void deleteRule(EntityPath subscription, String name) {
        namespace.find(subscription).removeRule(name);
    }

    @Override
    public void send(int client, EntityPath path, List<Draft> drafts, int transaction) {
        submit(client, path, Draft.toMessages(drafts, namespace.now), false, transaction);
    }

    @Override
    public List<Long> schedule(int client, EntityPath path, List<Draft> drafts, Duration delay, int transaction) {
        List<ServiceBusMessage> timed = Draft.toMessages(drafts, namespace.now).stream()
                .map(message -> message.toBuilder()
                        .scheduledEnqueueTime(namespace.now.plus(delay))
                        .build())
                .toList();
        return submit(client, path, timed, true, transaction);
    }

    @Override
    public void cancelScheduled(int client, EntityPath path, List<Long> numbers, int transaction) {
        Transaction within = usable(find(transaction), client);
        Entity at = destination(client, path);
        at.checkEnabled();
        if (within == null) {
            at.checkScheduled(numbers);
            at.cancelScheduled(numbers);
        } else {
            within.cancelScheduled(at, numbers);
        }
    }

    @Override
    public void openReceiver(int receiver, int client, EntityPath path, ServiceBusReceiveMode mode) {
        namespace.receivers.put(receiver, new Link(namespace, client, path, mode));
    }

    @Override
    public void acceptSession(
            int receiver, int client, EntityPath path, ServiceBusReceiveMode mode, String id, Duration wait) {
        Link link = new Link(namespace, client, path, mode);
        Function<Store.Session, String> hold = session -> {
            link.store.hold(session, link);
            namespace.receivers.put(receiver, link);
            return session.id;
        };
        Supplier<Optional<?>> attempt = id == null
                ? () -> link.store.acceptable.stream().findFirst().map(hold)
                : () -> Optional.of(hold.apply(link.store.sessions.computeIfAbsent(id, Store.Session::new)));
        start(
                new Namespace.Call(receiver, link, attempt, namespace.now.plus(wait), OperationTimeoutException.class),
                true); // SES-9
    }

    @Override
    public void closeReceiver(int receiver) {
        receiver(receiver).close();
    }

    @Override
    public List<Seen> receive(int receiver, int maxCount) {
        Link link = receiver(receiver);
        link.beginReceiving(link.session != null);
        if (link.store.available(link.session).isEmpty()) {
            // What this receive has expired may be forwarded back to it.
            namespace.finishConsequences();
        }
        return link.take(maxCount);
    }

    @Override
    public void startReceive(int call, int receiver, int maxCount, Duration wait) {
        Link link = receiver(receiver);
        link.checkOpen();
        Supplier<Optional<?>> attempt = () -> Optional.of(link.take(maxCount)).filter(taken -> !taken.isEmpty());
        start(
                new Namespace.Call(call, link, attempt, namespace.now.plus(wait), List.of()),
                link.session != null); // RCV-5
    }

    @Override
    public void cancelCall(int call) {
        namespace.end(
                namespace.calls.stream()
                        .filter(each -> each.number() == call)
                        .findFirst()
                        .orElseThrow(),
                CancellationException.class);
    }

    @Override
    public List<Seen> receiveDeferred(int receiver, List<Long> numbers) {
        return receiver(receiver).takeDeferred(numbers);
    }

    @Override
    public List<Seen> peek(int receiver, int maxCount, Long from) {
        return receiver(receiver).peek(maxCount, from);
    }

    @Override
    public void settle(int receiver, int place, Outcome outcome, String tag, int transaction) {
        Link link = receiver(receiver);
        Link.Receipt receipt = named(link.receipts, place);
        Transaction within = find(transaction);
        receipt.checkUnsettled();
        usable(within, link.client);
        Runnable checkLock = () -> {
            link.resolve();
            receipt.checkHeld();
        };
        if (within == null) {
            checkLock.run();
        } else {
            within.requireLock(checkLock);
        }
        require(!receipt.settledInOpenTransaction, NOT_ALLOWED);
        require(outcome != Outcome.DEAD_LETTER || link.store.subQueue == null, NOT_ALLOWED); // DLQ-3
        Runnable settlement = () -> {
            receipt.settled = true;
            link.store.settle(receipt.message, outcome, tag);
        };
        if (within == null) {
            settlement.run();
        } else {
            within.settle(receipt, settlement);
        }
    }

    @Override
    public Instant renewLock(int receiver, int place) {
        Link link = receiver(receiver);
        Link.Receipt receipt = named(link.receipts, place);
        require(link.session == null, IllegalStateException.class); // SES-12
        receipt.checkUnsettled();
        link.resolve();
        receipt.checkHeld();
        receipt.until = namespace.now.plus(link.store.options().lockDuration()); // LCK-6
        return receipt.until;
    }

    @Override
    public Instant renewSession(int receiver) {
        Link link = receiver(receiver);
        link.resolve();
        link.store.renew(link.session);
        return link.session.until;
    }

    @Override
    public String getState(int receiver) {
        receiver(receiver).resolve();
        return receiver(receiver).session.state;
    }

    @Override
    public void setState(int receiver, String state, int transaction) {
        Link link = receiver(receiver);
        Transaction within = find(transaction);
        link.checkOpen();
        usable(within, link.client);
        link.resolve();
        if (within == null) {
            link.session.state = state;
        } else {
            within.setState(link, state);
        }
    }

    @Override
    public List<String> listSessions(EntityPath path) {
        Store store = namespace.find(path).store(path.subQueue());
        require(store.hasSessions(), NOT_ALLOWED);
        return store.sessions.values().stream()
                .filter(session -> session.state != null || !store.of(session).isEmpty())
                .map(session -> session.id)
                .toList();
    }

    @Override
    public void begin(int transaction, int client) {
        namespace.transactions.put(transaction, new Transaction(namespace, client));
    }

    @Override
    public void commit(int transaction) {
        named(namespace.transactions, transaction).commit();
    }

    @Override
    public void rollBack(int transaction) {
        named(namespace.transactions, transaction).rollBack();
    }

    /** LCK-8 */
    @Override
    public void dropConnection(int client) {
        namespace.transactions.values().stream()
                .filter(each -> each.client == client)
                .forEach(Transaction::abort);
        namespace.failCalls(link -> link.client == client, ServiceBusConnectionException.class);
        namespace.stores().forEach(store -> store.loseLocks(link -> link.client == client));
    }

    @Override
    public long purge(EntityPath path) {
        Entity entity = namespace.find(path);
        long count = path.subQueue() == null ? entity.clearScheduled() : 0;
        for (Entity member : entity.family()) {
            count += member.isTopic() ? 0 : member.store(path.subQueue()).purge();
        }
        return count;
    }

    /** DLQ-14 */
    @Override
    public long resubmit(EntityPath path) {
        Entity entity = namespace.find(path);
        Store store = entity.store(Objects.requireNonNullElse(path.subQueue(), ServiceBusSubQueue.DEAD_LETTER));
        long count = 0;
        for (Message dead : store.of(null)) {
            if (dead.lock == null && store.messages.contains(dead) && resubmit(store, dead)) {
                count++;
            }
        }
        return count;
    }

    private boolean resubmit(Store store, Message dead) {
        Entity entity = store.entity;
        Forwarding forwarding = namespace.forwarding;
        ServiceBusMessage content = dead.content.toBuilder()
                .removeApplicationProperty(Delivery.DEAD_LETTER_REASON)
                .build();
        if (dead.undeliveredTo != null) {
            if (!forwarding.wouldTake(dead.undeliveredTo.path.name(), content)) {
                return false;
            }
            store.remove(dead);
            forwarding.sendVia(entity, dead.undeliveredTo, content, Entity.NO_NUMBER);
            return true;
        }
        List<ServiceBusMessage> copies = entity.afterFailedRules(dead, content);
        String target = entity.store(null).forwardsTo();
        if (copies.isEmpty()
                || copies.stream().anyMatch(copy -> entity.requiresSession() && copy.sessionId() == null)
                || copies.stream().anyMatch(copy -> target != null && !forwarding.wouldTake(target, copy))) {
            return false;
        }
        store.remove(dead);
        for (ServiceBusMessage copy : copies) {
            String key = entity.root.keyOf(copy);
            long number = entity.nextNumber(key == null ? dead.partition() : entity.root.partitionOf(key));
            entity.enqueue(Message.sent(copy, 0)
                    .limitedBy(entity.root)
                    .limitedBy(entity)
                    .stamp(number, namespace.now));
            forwarding.drain(entity.store(null));
        }
        return true;
    }

    /** Acts out closing a namespace with storage, and opening it again at once. */
    void restart() {
        senders.clear();
        namespace.restart();
    }

    @Override
    public void reset() {
        namespace.transactions.values().forEach(Transaction::abort);
        for (Entity entity : namespace.entities.values()) {
            entity.clearScheduled();
            entity.seenIds.clear();
            entity.stores.forEach(Store::clear);
        }
    }

    @Override
    public void advance(Duration duration) {
        namespace.finishConsequences();
        namespace.advanceTo(namespace.now.plus(duration));
    }

    @Override
    public Map<Integer, Object> endedCalls() {
        Map<Integer, Object> ended = new TreeMap<>(namespace.endedCalls);
        namespace.endedCalls.clear();
        return ended;
    }

    /** ADM-1 to ADM-6 */
    @Override
    public Map<String, List<?>> contents() {
        Map<String, List<?>> contents = new TreeMap<>();
        for (Entity entity : namespace.entities.values()) {
            long scheduled = entity.scheduled.size();
            List<Message> held = new ArrayList<>(entity.scheduled);
            List<Object> counters = new ArrayList<>();
            if (entity.isTopic()) {
                counters.add(entity.family().size() - 1L);
            } else {
                Store main = entity.store(null);
                long[] sizes = entity.stores.stream()
                        .mapToLong(store -> store.messages.size())
                        .toArray();
                long transfers =
                        main.forwardsTo() == null ? 0 : main.available(null).size();
                counters.addAll(List.of(
                        LongStream.of(sizes).sum() + scheduled, sizes[0] - transfers, sizes[1], transfers, sizes[2]));
                held.addAll(main.messages);
                entity.stores.forEach(store ->
                        contents.put(entity.path.withSubQueue(store.subQueue).toString(), inspected(store.messages)));
            }
            counters.addAll(List.of(scheduled, entity.updatedAt, entity.accessedAt));
            contents.put(entity.path.toString(), inspected(held));
            contents.put(entity.path + " counters", counters);
        }
        return contents;
    }

    private static List<Seen> inspected(List<Message> messages) {
        return messages.stream()
                .map(Message::inspected)
                .sorted(Comparator.comparingLong(Seen::number))
                .toList();
    }

    private List<Long> submit(
            int client, EntityPath path, List<ServiceBusMessage> messages, boolean numbered, int transaction) {
        Transaction within = usable(find(transaction), client);
        Entity to = destination(client, path);
        if (within != null) {
            return within.send(to, messages, numbered);
        }
        to.checkSend(messages); // SND-5
        List<Long> numbers = new ArrayList<>();
        for (ServiceBusMessage message : messages) {
            long number = numbered ? to.nextNumber(message) : Entity.NO_NUMBER; // DUP-6
            numbers.add(number);
            to.accept(Message.sent(message, 0), number);
        }
        return numbers;
    }

    private Entity destination(int client, EntityPath path) {
        Entity entity = namespace.find(path);
        require(path.subscription() == null && path.subQueue() == null, NOT_ALLOWED); // ENT-1, DLQ-3
        if (!entity.equals(senders.put(List.of(client, path), entity))) {
            namespace.use(client, entity);
        }
        return entity;
    }

    private void start(Namespace.Call call, boolean withSession) {
        try {
            call.link().beginReceiving(withSession);
            call.attempt()
                    .get()
                    .ifPresentOrElse(outcome -> namespace.end(call, outcome), () -> namespace.calls.add(call));
        } catch (Refusal refusal) {
            namespace.endedCalls.put(call.number(), refusal.type);
        }
    }

    private Link receiver(int number) {
        return named(namespace.receivers, number);
    }

    private Transaction find(int transaction) {
        return transaction == NONE ? null : named(namespace.transactions, transaction);
    }

    private static Transaction usable(Transaction transaction, int client) {
        if (transaction != null) {
            transaction.checkUsableBy(client);
        }
        return transaction;
    }
}
