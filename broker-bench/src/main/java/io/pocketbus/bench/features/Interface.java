package io.pocketbus.bench.features;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.scale.Fixture;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The ways in which a program reaches a namespace. */
public enum Interface {
    BLOCKING("Blocking"),
    ASYNC("Asynchronous"),
    ITERATOR("Iterator") {
        @Override
        Supplier<ServiceBusReceivedMessage> messagesOf(ServiceBusReceiver receiver) {
            Iterator<ServiceBusReceivedMessage> iterator = receiver.iterator();
            return iterator::next;
        }
    },
    PROCESSOR("Processor") {
        @Override
        void deliver(ServiceBusClient client, Source source, int count, Handler handler) {
            CompletableFuture<Void> done = new CompletableFuture<>();
            AtomicInteger handled = new AtomicInteger();
            try (ServiceBusProcessor processor = source.processor(
                    client,
                    context -> {
                        handler.accept(context.receiver(), context.message());
                        int soFar = handled.incrementAndGet();
                        if (source.options().usesSession() && soFar % Source.MESSAGES_IN_A_SESSION == 0) {
                            context.releaseSession();
                        }
                        if (soFar == count) {
                            done.complete(null);
                        }
                    },
                    context -> done.completeExceptionally(context.exception()))) {
                processor.start();
                done.orTimeout(Consumer.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
            }
        }
    },
    /** Blocking calls, on a namespace as the JUnit extension makes it, checked by the kit's assertions. */
    KIT("Test kit"),
    /** Blocking calls that reach an endpoint on loopback through the official SDK. */
    WIRE("Wire");

    /** Does with a delivery what a feature needs. */
    @FunctionalInterface
    interface Handler extends BiConsumer<ServiceBusReceiver, ServiceBusReceivedMessage> {}

    private final String title;

    Interface(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** How long all the features together take to be up to speed. */
    public Duration warmUp() {
        return Duration.ofSeconds(this == WIRE ? 15 : 4);
    }

    /** The number of messages at the smaller size. */
    int messages() {
        return this == WIRE ? 50 : 5_000;
    }

    Calls calls() {
        return this == ASYNC ? Calls.ASYNCHRONOUS : Calls.BLOCKING;
    }

    /** Hands exactly so many deliveries to the handler, one at a time. */
    void deliver(ServiceBusClient client, Source source, int count, Handler handler) {
        int forEachReceiver = source.options().usesSession() ? Source.MESSAGES_IN_A_SESSION : count;
        for (int delivered = 0; delivered < count; delivered += forEachReceiver) {
            try (ServiceBusReceiver receiver = source.receiver(client)) {
                Supplier<ServiceBusReceivedMessage> messages = messagesOf(receiver);
                for (int i = 0; i < forEachReceiver; i++) {
                    handler.accept(receiver, messages.get());
                }
            }
        }
    }

    Supplier<ServiceBusReceivedMessage> messagesOf(ServiceBusReceiver receiver) {
        Calls calls = calls();
        return () -> Fixture.only(calls.receive(receiver));
    }
}
