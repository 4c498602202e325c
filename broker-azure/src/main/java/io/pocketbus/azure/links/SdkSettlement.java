package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import com.azure.messaging.servicebus.ServiceBusTransactionContext;
import com.azure.messaging.servicebus.models.AbandonOptions;
import com.azure.messaging.servicebus.models.CompleteOptions;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import com.azure.messaging.servicebus.models.DeferOptions;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.azure.messages.Values;
import io.pocketbus.spi.Settlement;
import java.util.Map;
import org.apache.qpid.proton.amqp.DescribedType;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One settlement in the SDK's terms, for either of its receiving clients, which share no interface. */
record SdkSettlement(
        ServiceBusReceivedMessage message,
        Settlement settlement,
        @Nullable ServiceBusTransactionContext transaction) {
    /** How the SDK refuses, by itself, a second settlement of one message. */
    private static final String SETTLED_BEFORE = "already settled";

    /**
     * On a link the SDK takes a refused dead-lettering for a success, so that goes by request where it can. It cannot if
     * the request would name the message's session without its link, or hold a value that the SDK cannot size.
     */
    boolean isBetterAsRequest() {
        return settlement.outcome() == Settlement.Outcome.DEAD_LETTER
                && transaction == null
                && message.getSessionId() == null
                && properties().values().stream().noneMatch(DescribedType.class::isInstance);
    }

    Mono<Void> through(ServiceBusReceiverAsyncClient client) {
        Mono<Void> call = switch (settlement.outcome()) {
            case COMPLETE -> client.complete(message, complete());
            case ABANDON -> client.abandon(message, abandon());
            case DEFER -> client.defer(message, defer());
            case DEAD_LETTER -> client.deadLetter(message, deadLetter());
        };
        return call.onErrorMap(SdkSettlement::isSettledBefore, SdkSettlement::lockLost);
    }

    /** Blocks the thread that subscribes. */
    Mono<Void> through(ServiceBusReceiverClient client) {
        return Mono.fromRunnable(() -> {
            switch (settlement.outcome()) {
                case COMPLETE -> client.complete(message, complete());
                case ABANDON -> client.abandon(message, abandon());
                case DEFER -> client.defer(message, defer());
                case DEAD_LETTER -> client.deadLetter(message, deadLetter());
            }
        });
    }

    private CompleteOptions complete() {
        return new CompleteOptions().setTransactionContext(transaction);
    }

    private AbandonOptions abandon() {
        return new AbandonOptions().setPropertiesToModify(properties()).setTransactionContext(transaction);
    }

    private DeferOptions defer() {
        return new DeferOptions().setPropertiesToModify(properties()).setTransactionContext(transaction);
    }

    private DeadLetterOptions deadLetter() {
        return new DeadLetterOptions()
                .setDeadLetterReason(settlement.deadLetterReason())
                .setDeadLetterErrorDescription(settlement.deadLetterDescription())
                .setPropertiesToModify(properties())
                .setTransactionContext(transaction);
    }

    private Map<String, @Nullable Object> properties() {
        return Values.toModify(settlement.propertiesToModify());
    }

    private static boolean isSettledBefore(Throwable failure) {
        return failure instanceof IllegalArgumentException
                && String.valueOf(failure.getMessage()).contains(SETTLED_BEFORE);
    }

    private static Throwable lockLost(Throwable cause) {
        return new MessageLockLostException(
                "The lock supplied is invalid. Microsoft's Java SDK settles a message only once, even if that was in a"
                        + " commit that failed. Such a message comes again when its lock ends.",
                cause);
    }
}
