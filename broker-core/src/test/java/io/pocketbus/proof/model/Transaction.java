package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Refusal.NOT_ALLOWED;
import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.SessionLockLostException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The model's transaction: a list of checks and a list of effects, both run at the commit (TXN-1, TXN-10). */
final class Transaction {
    final int client;
    boolean finished;
    Entity root;

    private final Namespace namespace;
    private final List<Runnable> checks = new ArrayList<>();
    private final List<Runnable> effects = new ArrayList<>();
    private final List<Link.Receipt> settling = new ArrayList<>();
    private final List<Long> scheduledHere = new ArrayList<>();
    private final Set<String> keys = new HashSet<>();
    private final Set<Integer> partitions = new HashSet<>();
    private Instant startedAt;
    private boolean aborted;
    private int sent;
    private Refusal lostLock;

    Transaction(Namespace namespace, int client) {
        this.namespace = namespace;
        this.client = client;
    }

    /** TXN-9 */
    void checkUsableBy(int user) {
        require(!finished, IllegalStateException.class);
        require(user == client, NOT_ALLOWED);
    }

    /** TXN-4 */
    Optional<Instant> timeOut() {
        return Optional.ofNullable(aborted ? null : startedAt).map(start -> start.plusSeconds(120));
    }

    /** TXN-2, TXN-5, TXN-7, PAR-7 */
    List<Long> send(Entity to, List<ServiceBusMessage> messages, boolean numbered) {
        Entity via = client == Bus.CROSS_ENTITY ? namespace.use(client, to) : to;
        boolean local = via.root.equals(to);
        boolean direct = local || via.isTopic();
        checkScope(via.root);
        Set<String> allKeys = new HashSet<>(keys);
        if (local && to.isPartitioned()) {
            messages.forEach(message -> allKeys.add(to.keyOf(message)));
            require(allKeys.size() == 1 && !allKeys.contains(null), NOT_ALLOWED);
            allKeys.forEach(key -> checkPartition(to.partitionOf(key)));
        }
        require(sent + messages.size() <= 100, ServiceBusQuotaExceededException.class);
        to.checkContent(messages);
        if (direct) {
            to.checkSend(messages);
        }
        sent += messages.size();
        keys.addAll(allKeys);
        keys.forEach(key -> partitions.add(via.root.partitionOf(key)));
        List<Long> numbers = new ArrayList<>();
        for (ServiceBusMessage message : messages) {
            long number = numbered ? to.nextNumber(message) : Entity.NO_NUMBER;
            numbers.add(number);
            checks.add(() -> require(!(direct ? to : via).deleted, MessagingEntityNotFoundException.class));
            if (direct) {
                add(via.root, to::checkEnabled, () -> to.accept(Message.sent(message, 0), number));
            } else {
                add(via.root, () -> {}, () -> namespace.forwarding.sendVia(via, to, message, number));
            }
        }
        scheduledHere.addAll(local && numbered ? numbers : List.of());
        return numbers;
    }

    void cancelScheduled(Entity at, List<Long> numbers) {
        checkScope(at);
        List<Long> earlier = numbers.stream()
                .filter(number -> !scheduledHere.contains(number))
                .toList();
        at.checkScheduled(earlier);
        add(at, () -> at.checkScheduled(earlier), () -> at.cancelScheduled(numbers));
    }

    /** TXN-3 */
    void settle(Link.Receipt receipt, Runnable settlement) {
        checkScope(receipt.link.store.entity.root);
        checkPartition(receipt.message.partition());
        partitions.add(receipt.message.partition());
        receipt.settledInOpenTransaction = true;
        settling.add(receipt);
        add(receipt.link.store.entity.root, receipt::checkHeld, settlement);
    }

    /** TXN-10 */
    void requireLock(Runnable check) {
        try {
            check.run();
        } catch (Refusal refusal) {
            if (refusal.type == MessageLockLostException.class || refusal.type == SessionLockLostException.class) {
                lostLock = refusal;
            }
            throw refusal;
        }
    }

    void setState(Link holder, String state) {
        checkScope(holder.store.entity.root);
        add(
                holder.store.entity.root,
                () -> require(holder.holdsSession(), SessionLockLostException.class),
                () -> holder.session.state = state);
    }

    void commit() {
        checkUsableBy(client);
        try {
            require(!aborted, NOT_ALLOWED);
            if (lostLock != null) {
                throw lostLock;
            }
            checks.forEach(Runnable::run);
            effects.forEach(Runnable::run);
        } finally {
            rollBack();
        }
    }

    void rollBack() {
        checkUsableBy(client);
        finished = true;
        abort();
    }

    /** Ends a transaction that has begun its work. */
    void abort() {
        aborted |= startedAt != null;
        settling.forEach(receipt -> receipt.settledInOpenTransaction = false);
        settling.clear();
    }

    /** TXN-6, TXN-7 */
    private void checkScope(Entity other) {
        require(!aborted, NOT_ALLOWED);
        require(client != Bus.CROSS_ENTITY || namespace.use(client, other).root.equals(other), NOT_ALLOWED);
        require(root == null || root.equals(other), NOT_ALLOWED);
    }

    private void checkPartition(int partition) {
        require(Set.of(partition).containsAll(partitions), NOT_ALLOWED);
    }

    private void add(Entity at, Runnable check, Runnable effect) {
        root = at;
        startedAt = Objects.requireNonNullElse(startedAt, namespace.now);
        checks.add(check);
        effects.add(effect);
    }
}
