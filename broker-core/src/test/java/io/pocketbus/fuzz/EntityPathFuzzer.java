package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;

/** A path is refused or keeps its meaning when printed, and whatever can be created can be reached by its path. */
public final class EntityPathFuzzer {
    private static final String SEGMENTS =
            "a|B.c|Subscriptions|subscriptions|Rules|$DeadLetterQueue|$Transfer|$Default|~| |";

    private EntityPathFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        Choices choices = new Choices(data);
        String name = choices.several(5, "/", () -> choices.word(SEGMENTS));
        String child = choices.word(SEGMENTS);
        try (Pocketbus bus = Pocketbus.create()) {
            try {
                EntityPath path = EntityPath.parse(name);
                check(EntityPath.parse(path.toString()).equals(path), name + " changes when it is printed");
                bus.admin().createTopic(name);
                bus.admin()
                        .createSubscription(
                                name,
                                child,
                                SubscriptionOptions.builder()
                                        .maxDeliveryCount(1)
                                        .build());
            } catch (IllegalArgumentException refusal) {
                return;
            }
            bus.client().getTopicSender(name).sendMessage(ServiceBusMessage.of("a"));
            ServiceBusReceiver receiver = bus.client().getSubscriptionReceiver(name, child);
            receiver.abandonMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));
            check(
                    bus.inspect(receiver.entityPath() + "/$deadletterqueue").size() == 1,
                    receiver.entityPath() + " is out of reach");
        }
    }
}
