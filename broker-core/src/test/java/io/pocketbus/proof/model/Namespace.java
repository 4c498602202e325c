package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.core.Dialect;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The model's entities, waiting calls and time. It has no timers: it scans everything for the next deadline. */
final class Namespace {
    final Map<String, Entity> entities = new TreeMap<>();
    final Forwarding forwarding = new Forwarding(this);
    final Map<Integer, Link> receivers = new TreeMap<>();
    final Map<Integer, Transaction> transactions = new TreeMap<>();
    final List<Call> calls = new ArrayList<>();
    final Map<Integer, Object> endedCalls = new TreeMap<>();
    Instant now = Bus.START;

    private final Dialect dialect;
    private final Consumer<String> notes;
    private final Entity[] firstUsed = new Entity[2];

    Namespace(Dialect dialect, Consumer<String> notes) {
        this.dialect = dialect;
        this.notes = notes;
    }

    boolean isObserved() {
        return dialect == Dialect.OBSERVED;
    }

    /** Records that something happened which no single call asks for, so that a test can see that it was tried. */
    void note(String event) {
        notes.accept(event);
    }

    boolean hasCome(Instant time) {
        return !time.isAfter(now);
    }

    List<Store> stores() {
        return entities.values().stream()
                .flatMap(entity -> entity.stores.stream())
                .toList();
    }

    Entity find(EntityPath path) {
        Entity entity = entities.get(path.withSubQueue(null).toString());
        require(entity != null, MessagingEntityNotFoundException.class); // ENT-5
        return entity;
    }

    /** Notes that the client has used the entity, and returns the first that it used (TXN-7). */
    Entity use(int client, Entity entity) {
        if (firstUsed[client] == null || firstUsed[client].deleted) {
            firstUsed[client] = entity;
        }
        return firstUsed[client];
    }

    void create(EntityPath path, EntityOptions options) {
        Entity topic = path.subscription() == null ? null : find(new EntityPath(path.name(), null, null));
        checkForwarding(options, null);
        require(!entities.containsKey(path.toString()), MessagingEntityAlreadyExistsException.class); // ENT-4
        Entity entity = new Entity(this, path, topic, options);
        entities.put(path.toString(), entity);
        if (topic != null) {
            entity.addRule(Rule.DEFAULT); // RUL-1
        }
        forwarding.reviewWaitingDeadLetters();
    }

    void update(EntityPath path, EntityOptions options) {
        Entity entity = find(path);
        require(fixedSettings(options).equals(fixedSettings(entity.options)), IllegalArgumentException.class); // ENT-10
        checkForwarding(options, entity.options);
        entity.forgetOldIds();
        boolean changed = !options.equals(entity.options);
        entity.options = options;
        entity.forgetOldIds();
        for (Store store : changed ? entity.stores : List.<Store>of()) { // LCK-8
            try {
                store.checkReadable();
            } catch (Refusal refusal) {
                failCalls(link -> link.store.equals(store), refusal.type);
            }
            store.loseLocks(link -> true);
            forwarding.review(store);
        }
        entity.updatedAt = now;
        entity.keepAlive();
        entity.activateDue();
        // What a disabled topic held up may have outlived its time to live.
        List.copyOf(calls).forEach(call -> call.link().store.expireAvailable());
        forwarding.reviewWaitingDeadLetters();
    }

    /** ENT-18 */
    void delete(Entity deleted) {
        for (Entity entity : deleted.family()) {
            failCalls(link -> link.store.entity.equals(entity), MessagingEntityNotFoundException.class);
            entity.deleted = true;
            entity.scheduled.clear();
            entity.stores.forEach(Store::clear);
            entity.root.routes.remove(entity);
            entities.remove(entity.path.toString());
        }
    }

    /** What clients held is gone, each lock counts as a delivery, and expiry is applied. */
    void restart() {
        transactions.values().forEach(Transaction::abort);
        failCalls(link -> true, IllegalStateException.class);
        List.of(transactions, receivers, endedCalls).forEach(Map::clear);
        Arrays.fill(firstUsed, null);
        entities.values().forEach(Entity::restart);
        stores().forEach(Store::restart);
        stores().forEach(Store::expireAvailable);
        if (stores().stream()
                        .filter(store -> store.forwardsTo() != null && !store.messages.isEmpty())
                        .count()
                > 1) {
            throw new Unspecified("several sub-queues forward on opening");
        }
        finishConsequences();
    }

    void end(Call call, Object outcome) {
        calls.remove(call);
        call.link().store.entity.accessed();
        endedCalls.put(call.number(), outcome);
    }

    void failCalls(Predicate<Link> whose, Class<? extends RuntimeException> failure) {
        calls.stream().filter(call -> whose.test(call.link())).toList().forEach(call -> end(call, failure));
    }

    /** Forwards what has to move on, and answers the calls that can be answered, oldest first. */
    void finishConsequences() {
        forwarding.run();
        for (Call call : List.copyOf(calls)) {
            call.attempt().get().ifPresent(outcome -> end(call, outcome));
        }
    }

    void advanceTo(Instant target) {
        for (Instant next = nextDeadline(); !next.isAfter(target); next = nextDeadline()) {
            now = next;
            List<Deadline> due = deadlines().stream()
                    .filter(deadline -> hasCome(deadline.time()))
                    .toList();
            for (Deadline deadline : due) {
                note(deadline.what());
                deadline.effect().run();
                if (forwarding.run() && due.size() > 1) {
                    throw new Unspecified("deadlines of one instant forward messages");
                }
            }
            finishConsequences();
        }
        now = target;
    }

    Instant nextDeadline() {
        return deadlines().stream().map(Deadline::time).min(Instant::compareTo).orElse(Instant.MAX);
    }

    private List<Deadline> deadlines() {
        List<Deadline> all = new ArrayList<>();
        BiConsumer<Stream<Instant>, Function<Instant, Deadline>> addFirst =
                (times, deadline) -> times.min(Instant::compareTo).map(deadline).ifPresent(all::add);
        for (Entity entity : entities.values()) {
            addFirst.accept(
                    entity.activatable().map(message -> message.content.scheduledEnqueueTime()),
                    time -> new Deadline("scheduled time", time, entity::activateDue));
            if (!entity.options.autoDeleteOnIdle().equals(EntityOptions.UNLIMITED) && !entity.isBusy()) {
                all.add(new Deadline(
                        "idle deletion",
                        entity.activeAt.plus(entity.options.autoDeleteOnIdle()),
                        () -> delete(entity)));
            }
        }
        for (Store store : stores()) {
            List<Message> locked = store.messages.stream()
                    .filter(message -> message.lock != null && !store.hasSessions())
                    .toList();
            addFirst.accept(
                    locked.stream().map(message -> message.lock.until),
                    time -> new Deadline(
                            "lock expiry",
                            time,
                            () -> locked.stream()
                                    .filter(message -> hasCome(message.lock.until))
                                    .forEach(message -> store.unlock(message, true))));
            if (store.subQueue == null
                    && calls.stream().anyMatch(call -> call.link().store.equals(store))) {
                addFirst.accept(
                        store.available(null).stream().map(Message::expiresAt),
                        time -> new Deadline("expiry while a call waits", time, store::expireAvailable));
            }
        }
        for (Store store : stores()) {
            store.held.forEach(session ->
                    all.add(new Deadline("session lock expiry", session.until, () -> store.free(session, true))));
        }
        for (Transaction transaction : transactions.values()) {
            transaction
                    .timeOut()
                    .ifPresent(time -> all.add(new Deadline("transaction time-out", time, transaction::abort)));
        }
        calls.forEach(call -> all.add(new Deadline("wait time-out", call.until(), () -> end(call, call.onTimeOut()))));
        return all;
    }

    /** FWD-2, FWD-4 */
    private void checkForwarding(EntityOptions options, EntityOptions present) {
        if (options instanceof ReceivableOptions wanted) {
            require(
                    isObserved() || !wanted.requiresSession() || wanted.forwardTo() == null,
                    IllegalArgumentException.class);
            for (Function<ReceivableOptions, String> setting : List.<Function<ReceivableOptions, String>>of(
                    ReceivableOptions::forwardTo, ReceivableOptions::forwardDeadLetteredMessagesTo)) {
                String target = setting.apply(wanted);
                require(
                        target == null
                                || entities.containsKey(target)
                                || (present instanceof ReceivableOptions old && target.equals(setting.apply(old))),
                        IllegalArgumentException.class);
            }
        }
    }

    private static List<Boolean> fixedSettings(EntityOptions options) {
        return List.of(
                options instanceof ReceivableOptions receivable && receivable.requiresSession(),
                options instanceof SendableOptions sendable && sendable.requiresDuplicateDetection(),
                options instanceof SendableOptions sendable && sendable.enablePartitioning());
    }

    /** A receive or a session accept that waits until an attempt gives something. */
    record Call(int number, Link link, Supplier<Optional<?>> attempt, Instant until, Object onTimeOut) {}

    private record Deadline(String what, Instant time, Runnable effect) {}
}
