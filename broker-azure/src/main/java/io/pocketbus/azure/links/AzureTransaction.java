package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.ServiceBusTransactionContext;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A transaction, which is declared to the service with its first operation.
 *
 * <p>Its settlements are sent only with the commit. The SDK lets a message be settled once, even if that was rolled
 * back, so sending them sooner would leave a handler that fails unable to abandon its message.
 */
public final class AzureTransaction implements Transaction {
    private final SdkConnection sdk;
    private @Nullable CompletableFuture<ServiceBusTransactionContext> declared;
    private CompletableFuture<?> lastOperation = CompletableFuture.allOf();
    private final List<Function<@Nullable ServiceBusTransactionContext, CompletableFuture<Void>>> settlements =
            new ArrayList<>();
    private boolean finished;

    /** Begins a transaction, with no call to the service. */
    public AzureTransaction(SdkConnection sdk) {
        this.sdk = sdk;
    }

    /** Starts an operation in the transaction, or with a null context if there is none. */
    static <T> CompletableFuture<T> within(
            @Nullable Transaction transaction,
            Function<@Nullable ServiceBusTransactionContext, CompletableFuture<T>> operation) {
        return transaction == null ? operation.apply(null) : ((AzureTransaction) transaction).enlist(operation);
    }

    synchronized void settleOnCommit(
            Function<@Nullable ServiceBusTransactionContext, CompletableFuture<Void>> settlement) {
        settlements.add(settlement);
    }

    @Override
    public synchronized CompletableFuture<Void> commit() {
        CompletableFuture<Void> settled = CompletableFuture.allOf();
        for (var settlement : settlements) {
            settled = settled.thenCompose(previous -> enlist(settlement));
        }
        settlements.clear();
        return settled.exceptionallyCompose(failure -> rollback()
                        .handle((done, ignored) -> true)
                        .thenCompose(done -> CompletableFuture.failedFuture(failure)))
                .thenCompose(done -> finish(ServiceBusSenderAsyncClient::commitTransaction));
    }

    /** There is nothing to roll back if the service refused the transaction, or the connection has closed. */
    @Override
    public synchronized CompletableFuture<Void> rollback() {
        if (sdk.isClosed() || (declared != null && declared.isCompletedExceptionally())) {
            return CompletableFuture.allOf();
        }
        return finish(ServiceBusSenderAsyncClient::rollbackTransaction);
    }

    /** Operations take turns, since the first decides the transaction's entity and partition. */
    private synchronized <T> CompletableFuture<T> enlist(
            Function<@Nullable ServiceBusTransactionContext, CompletableFuture<T>> operation) {
        if (declared == null) {
            ServiceBusSenderAsyncClient coordinator = sdk.coordinator();
            declared = sdk.start(coordinator::createTransaction);
        }
        CompletableFuture<ServiceBusTransactionContext> context = declared;
        CompletableFuture<T> result = lastOperation.thenCompose(turn -> context).thenCompose(operation);
        lastOperation = result.handle((value, failure) -> true);
        return result;
    }

    private synchronized CompletableFuture<Void> finish(
            BiFunction<ServiceBusSenderAsyncClient, ServiceBusTransactionContext, Mono<Void>> discharge) {
        boolean nothingToDo = finished;
        finished = true;
        if (nothingToDo || declared == null) {
            return CompletableFuture.allOf();
        }
        ServiceBusSenderAsyncClient coordinator = sdk.coordinator();
        return enlist(context -> sdk.request(() -> discharge.apply(coordinator, context)));
    }
}
