package io.pocketbus.test;

import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.List;

/** Lists the places in a namespace. */
final class Entities {
    private Entities() {}

    /** Returns the path of every queue, topic, subscription and sub-queue. */
    static List<EntityPath> of(Pocketbus bus) {
        ServiceBusAdministrationClient admin = bus.admin();
        List<EntityPath> paths = new ArrayList<>();
        for (QueueProperties queue : admin.listQueues()) {
            paths.addAll(Holdings.partsOf(new EntityPath(queue.name(), null, null)));
        }
        for (TopicProperties topic : admin.listTopics()) {
            paths.add(new EntityPath(topic.name(), null, null));
            for (SubscriptionProperties subscription : admin.listSubscriptions(topic.name())) {
                paths.addAll(Holdings.partsOf(new EntityPath(topic.name(), subscription.name(), null)));
            }
        }
        return paths;
    }
}
