package io.pocketbus.bench.scale;

import static io.pocketbus.bench.measure.Tally.expect;
import static io.pocketbus.bench.scale.Fixture.QUEUE;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Things that happen to all of a queue's items at once. The messages are tiny, so that a million are quick to send. */
public enum BigJob {
    EXPIRY {
        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size, i -> message().timeToLive(LIFETIME));
            ServiceBusReceiver receiver = queue.receiver();
            return later(queue, () -> queue.receiveUntilAllHaveExpired(receiver));
        }
    },
    /** A receiver waits in an empty session, while another session's messages expire. */
    EXPIRY_WHILE_WAITING {
        @Override
        QueueOptions.Builder options() {
            return super.options().requiresSession(true).lockDuration(LONGER);
        }

        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size, i -> message().sessionId("full").timeToLive(LIFETIME));
            var waiting = accept(queue, "empty").receiveMessagesAsync(1, LONGER);
            return later(queue, () -> {
                expect(0, queue.counts().totalMessageCount(), "the number of messages left alive");
                expect(1, waiting.cancel(false) ? 1 : 0, "the number of receives still waiting");
            });
        }
    },
    ACTIVATION {
        @Override
        Runnable prepare(Fixture queue, int size) {
            Instant due = queue.time.now().plus(LIFETIME);
            fill(queue, size, i -> message().scheduledEnqueueTime(due));
            return later(queue, () -> expect(size, queue.counts().activeMessageCount(), "the active count"));
        }
    },
    LOCK_EXPIRY {
        @Override
        Runnable prepare(Fixture queue, int size) {
            ServiceBusReceiver receiver = receiveAll(queue, size, (from, message) -> {});
            return later(queue, () -> {
                expect(1, Fixture.next(receiver).sequenceNumber(), "the first message to come back");
                expect(size, queue.bus.count(BrokerEvent.Kind.LOCK_EXPIRED), "the number of locks that expired");
            });
        }
    },
    SESSION_LOCK_EXPIRY {
        @Override
        QueueOptions.Builder options() {
            return super.options().requiresSession(true);
        }

        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size, i -> message().sessionId(id(i)));
            for (int i = 0; i < size; i++) {
                Fixture.next(accept(queue, id(i)));
            }
            return later(
                    queue,
                    () -> expect(size, Fixture.next(accept(queue, id(size - 1))).sequenceNumber(), "the last message"));
        }
    },
    DUPLICATE_HISTORY {
        @Override
        QueueOptions.Builder options() {
            return super.options().requiresDuplicateDetection(true).duplicateDetectionHistoryTimeWindow(LIFETIME);
        }

        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size, i -> message().messageId(id(i)));
            return later(queue, () -> {
                queue.sender.sendMessage(message().messageId(id(size - 1)).build());
                expect(size + 1L, queue.counts().activeMessageCount(), "the count with a forgotten id sent again");
            });
        }
    },
    PURGE {
        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size);
            return () -> expect(size, queue.bus.purge(QUEUE), "the number of messages purged");
        }
    },
    DELETION {
        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size);
            int queues = queue.bus.admin().listQueues().size();
            return () -> {
                queue.bus.admin().deleteQueue(QUEUE);
                expect(queues - 1L, queue.bus.admin().listQueues().size(), "the number of queues left");
                expect(size, queue.bus.count(BrokerEvent.Kind.PURGED), "the number of messages that went with it");
            };
        }
    },
    /** Any update takes the locks away. */
    UPDATE {
        @Override
        Runnable prepare(Fixture queue, int size) {
            ServiceBusReceiver receiver = receiveAll(queue, size, (from, message) -> {});
            return () -> {
                queue.bus
                        .admin()
                        .updateQueue(QUEUE, options().maxDeliveryCount(5).build());
                expect(1, Fixture.next(receiver).sequenceNumber(), "the first message to come back");
            };
        }
    },
    FORWARDING {
        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size);
            var admin = queue.bus.admin();
            admin.createQueue("target");
            return () -> {
                admin.updateQueue(QUEUE, options().forwardTo("target").build());
                expect(size, admin.getQueueRuntimeProperties("target").activeMessageCount(), "the number forwarded");
            };
        }
    },
    RESUBMISSION {
        @Override
        Runnable prepare(Fixture queue, int size) {
            receiveAll(queue, size, ServiceBusReceiver::deadLetterMessage);
            return () -> expect(size, queue.bus.resubmitDeadLetters(QUEUE), "the number resubmitted");
        }
    },
    SESSION_LISTING {
        @Override
        QueueOptions.Builder options() {
            return super.options().requiresSession(true);
        }

        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size, i -> message().sessionId(id(i)));
            return () -> expect(size, queue.client.listQueueSessions(QUEUE).size(), "the number of sessions");
        }
    },
    /** One batch to a topic, whose size is the number of copies. */
    WIDE_BATCH {
        private static final int SUBSCRIPTIONS = 2_000;

        @Override
        Runnable prepare(Fixture queue, int size) {
            queue.bus.admin().createTopic("news");
            for (int i = 0; i < SUBSCRIPTIONS; i++) {
                queue.bus.admin().createSubscription("news", id(i));
            }
            List<ServiceBusMessage> batch =
                    Collections.nCopies(size / SUBSCRIPTIONS, message().build());
            return () -> {
                queue.client.getTopicSender("news").sendMessages(batch);
                expect(size, queue.bus.count(BrokerEvent.Kind.COPIED), "the number of copies");
            };
        }
    },
    /** What the test kit's assertions on an entity call. */
    INSPECTION {
        @Override
        Runnable prepare(Fixture queue, int size) {
            fill(queue, size);
            return () -> expect(size, queue.bus.inspect(QUEUE).size(), "the number of messages seen");
        }
    };

    /** Outlasts the time that a job lets pass. */
    static final Duration LONGER = Duration.ofMinutes(5);

    private static final Duration LIFETIME = Duration.ofMinutes(1);

    QueueOptions.Builder options() {
        return QueueOptions.builder().lockDuration(LIFETIME);
    }

    /** Fills the queue, and returns the job, which checks its own result. */
    abstract Runnable prepare(Fixture queue, int size);

    private static ServiceBusMessage.Builder message() {
        return ServiceBusMessage.builder().body("x");
    }

    private static String id(int number) {
        return Integer.toString(number);
    }

    private static void fill(Fixture queue, int size) {
        fill(queue, size, i -> message());
    }

    private static void fill(Fixture queue, int size, IntFunction<ServiceBusMessage.Builder> messages) {
        for (int i = 0; i < size; i++) {
            queue.sender.sendMessage(messages.apply(i).build());
        }
    }

    private static ServiceBusReceiver receiveAll(
            Fixture queue, int size, BiConsumer<ServiceBusReceiver, ServiceBusReceivedMessage> handler) {
        fill(queue, size);
        ServiceBusReceiver receiver = queue.receiver();
        for (int i = 0; i < size; i++) {
            handler.accept(receiver, Fixture.next(receiver));
        }
        return receiver;
    }

    private static ServiceBusReceiver accept(Fixture queue, String sessionId) {
        return queue.client.getQueueReceiver(
                QUEUE, ReceiverOptions.builder().sessionId(sessionId).build());
    }

    /** A deadline that nobody waits for is applied by the next call, so the check is part of the job. */
    private static Runnable later(Fixture queue, Runnable check) {
        return () -> {
            queue.time.advance(LIFETIME.plusSeconds(1));
            check.run();
        };
    }
}
