package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Draws the next operation. It looks at the model, so that most operations make sense and some do not. */
final class Operations {
    private final Dice dice;
    private final Namespace model;
    private final List<Runnable> choices = new ArrayList<>();
    private final List<Operation> drawn = new ArrayList<>();
    private final Bus bus = Operation.recorder(drawn::add);
    private int count;

    Operations(Dice dice, Namespace model) {
        this.dice = dice;
        this.model = model;
        addAdministration();
        addSending();
        addReceiving();
        addSessions();
        addTransactions();
        add(6, () -> bus.advance(dice.percent(12) ? dice.seconds(100, 600) : dice.seconds(0, 20)));
        add(5, this::advanceToADeadline);
    }

    Operation next() {
        count++;
        if (count <= Dice.ENTITIES.size()) {
            create(Dice.ENTITIES.get(count - 1));
        }
        while (drawn.isEmpty()) {
            dice.oneOf(choices).run();
        }
        return drawn.remove(0);
    }

    private void addAdministration() {
        add(4, () -> {
            EntityPath path = dice.oneOf(Dice.ENTITIES);
            if (entity(path) == null || dice.percent(5)) {
                create(path);
            }
        });
        add(4, () -> {
            EntityPath path = dice.likely(Dice.ENTITIES, each -> entity(each) != null);
            bus.update(path, dice.options(path, entity(path) == null ? null : entity(path).options));
        });
        add(2, () -> bus.createRule(dice.oneOf(Dice.SUBSCRIPTIONS), dice.rule()));
        add(1, () -> bus.updateRule(dice.oneOf(Dice.SUBSCRIPTIONS), dice.rule()));
        add(1, () -> bus.resubmit(readablePath(store -> store.subQueue != null && !store.messages.isEmpty())));
        add(
                3,
                () -> dice.<Runnable>oneOf(List.of(
                                () -> bus.delete(dice.oneOf(Dice.ENTITIES)),
                                () -> bus.deleteRule(
                                        dice.oneOf(Dice.SUBSCRIPTIONS),
                                        dice.rule().name()),
                                () -> bus.purge(anyPath()),
                                () -> bus.dropConnection(dice.below(2)),
                                () -> {
                                    if (dice.percent(20)) {
                                        bus.reset();
                                    }
                                }))
                        .run());
    }

    private void addSending() {
        add(
                20,
                () -> through((client, transaction) ->
                        bus.send(client, destination(transaction), dice.drafts(), transaction)));
        add(
                5,
                () -> through((client, transaction) -> bus.schedule(
                        client,
                        destination(transaction),
                        dice.drafts(),
                        dice.percent(25) ? dice.seconds(300, 900) : dice.seconds(-5, 90),
                        transaction)));
        add(
                3,
                () -> through((client, transaction) -> {
                    EntityPath path = dice.likely(
                            Dice.DESTINATIONS,
                            each -> entity(each) != null
                                    && !entity(each).scheduled.isEmpty());
                    bus.cancelScheduled(
                            client,
                            path,
                            numbers(entity(path) == null ? List.of() : entity(path).scheduled),
                            transaction);
                }));
    }

    private void addReceiving() {
        add(
                7,
                () -> bus.openReceiver(
                        count,
                        dice.below(2),
                        readablePath(
                                store -> !store.hasSessions() && (store.subQueue == null || !store.messages.isEmpty())),
                        dice.mode()));
        add(4, () -> withReceiver(link -> true, (number, link) -> bus.closeReceiver(number)));
        add(
                16,
                () -> withReceiver(
                        link -> link.store == null
                                || !link.store.available(link.session).isEmpty(),
                        (number, link) -> bus.receive(number, 1 + dice.below(3))));
        add(
                6,
                () -> withReceiver(
                        link -> true,
                        (number, link) -> bus.startReceive(count, number, 1 + dice.below(3), dice.patience())));
        add(
                1,
                () -> model.calls.stream()
                        .skip(dice.below(2))
                        .findFirst()
                        .ifPresent(call -> bus.cancelCall(call.number())));
        add(
                3,
                () -> withReceiver(
                        link -> true,
                        (number, link) -> bus.peek(
                                number,
                                1 + dice.below(6),
                                dice.percent(50)
                                        ? null
                                        : numbers(messagesOf(link)).get(0))));
        add(
                4,
                () -> withReceiver(
                        link -> !deferred(link).isEmpty(),
                        (number, link) -> bus.receiveDeferred(number, numbers(deferred(link)))));
        add(3, () -> withReceipt(bus::renewLock));
        add(
                20,
                () -> withReceipt((number, place) -> {
                    Outcome outcome = dice.oneOf(List.of(Outcome.values()));
                    String tag = outcome == Outcome.COMPLETE || dice.percent(70) ? null : "tag" + count;
                    bus.settle(number, place, outcome, tag, transaction(model.receivers.get(number).client));
                }));
    }

    private void addSessions() {
        add(
                6,
                () -> bus.acceptSession(
                        count,
                        dice.below(2),
                        readablePath(Store::hasSessions),
                        dice.mode(),
                        dice.percent(50) ? dice.key() : null,
                        dice.patience()));
        add(1, () -> bus.listSessions(readablePath(Store::hasSessions)));
        add(1, () -> withSession((number, link) -> bus.renewSession(number)));
        add(1, () -> withSession((number, link) -> bus.getState(number)));
        add(
                2,
                () -> withSession((number, link) ->
                        bus.setState(number, dice.percent(20) ? null : "state" + count, transaction(link.client))));
    }

    private void addTransactions() {
        add(5, () -> {
            if (model.transactions.values().stream()
                            .filter(each -> !each.finished)
                            .count()
                    < 3) {
                bus.begin(count, dice.below(2));
            }
        });
        add(
                4,
                () -> pick(model.transactions, each -> !each.finished && each.root != null)
                        .ifPresent(bus::commit));
        add(
                2,
                () -> pick(model.transactions, each -> !each.finished && each.root != null)
                        .ifPresent(bus::rollBack));
    }

    /** Stops on a deadline or a nanosecond short of it, where the next operation then takes place. */
    private void advanceToADeadline() {
        Instant deadline = model.nextDeadline();
        if (deadline.isBefore(model.now.plusSeconds(60))) {
            bus.advance(Duration.between(model.now, deadline).minusNanos(dice.below(2)));
        }
    }

    private void add(int weight, Runnable choice) {
        choices.addAll(Collections.nCopies(weight, choice));
    }

    private void create(EntityPath path) {
        bus.create(path, dice.options(path, null));
    }

    private Entity entity(EntityPath path) {
        return model.entities.get(path.toString());
    }

    private EntityPath anyPath() {
        return dice.oneOf(Dice.ENTITIES)
                .withSubQueue(dice.percent(70) ? null : dice.oneOf(List.of(ServiceBusSubQueue.values())));
    }

    private EntityPath readablePath(Predicate<Store> suits) {
        if (model.stores().isEmpty() || dice.percent(4)) {
            return anyPath();
        }
        Store store = dice.likely(model.stores(), suits.and(each -> each.forwardsTo() == null));
        return store.entity.path.withSubQueue(store.subQueue);
    }

    private EntityPath destination(int transaction) {
        Transaction within = model.transactions.get(transaction);
        if (within != null && within.root != null && dice.percent(within.client == Bus.CROSS_ENTITY ? 30 : 80)) {
            return within.root.path;
        }
        return dice.percent(3) ? anyPath() : dice.likely(Dice.DESTINATIONS, each -> entity(each) != null);
    }

    private void through(BiConsumer<Integer, Integer> clientAndTransaction) {
        int client = dice.below(2);
        clientAndTransaction.accept(client, transaction(client));
    }

    private int transaction(int client) {
        return dice.percent(30)
                ? pick(model.transactions, each -> !each.finished && each.client == client)
                        .orElse(Bus.NONE)
                : Bus.NONE;
    }

    private void withReceiver(Predicate<Link> suits, BiConsumer<Integer, Link> use) {
        pick(model.receivers, suits.and(link -> !link.closed && (link.session == null || link.holdsSession())))
                .ifPresent(number -> use.accept(number, model.receivers.get(number)));
    }

    private void withSession(BiConsumer<Integer, Link> use) {
        withReceiver(Link::holdsSession, (number, link) -> {
            if (link.session != null) {
                use.accept(number, link);
            }
        });
    }

    private void withReceipt(BiConsumer<Integer, Integer> receiverAndPlace) {
        withReceiver(link -> link.receipts.stream().anyMatch(Link.Receipt::isHeld), (number, link) -> {
            if (!link.receipts.isEmpty()) {
                receiverAndPlace.accept(
                        number, link.receipts.indexOf(dice.likely(link.receipts, Link.Receipt::isHeld)));
            }
        });
    }

    /** Returns the number of a handle that suits, if there is one, and now and then of any. */
    private <T> Optional<Integer> pick(Map<Integer, T> handles, Predicate<T> suits) {
        boolean any = dice.percent(8);
        List<Integer> numbers = handles.keySet().stream()
                .filter(number -> any || suits.test(handles.get(number)))
                .toList();
        return numbers.isEmpty() ? Optional.empty() : Optional.of(dice.oneOf(numbers));
    }

    private List<Long> numbers(List<Message> messages) {
        return Stream.generate(
                        () -> messages.isEmpty() || dice.percent(8) ? 1L + dice.below(20) : dice.oneOf(messages).number)
                .limit(1L + dice.below(2))
                .toList();
    }

    private static List<Message> messagesOf(Link link) {
        return link.store == null ? List.of() : link.store.of(link.session);
    }

    private static List<Message> deferred(Link link) {
        return messagesOf(link).stream()
                .filter(message -> message.state == ServiceBusMessageState.DEFERRED)
                .toList();
    }
}
