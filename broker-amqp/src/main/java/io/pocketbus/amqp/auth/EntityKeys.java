package io.pocketbus.amqp.auth;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the authorization rules that queues and topics have of their own. */
record EntityKeys(ServiceBusAdministrationClient admin) {
    private static final int LONGEST_NAME = 260;

    /** Returns the rules of each queue or topic at or above the path, nearest first. Their names may hold slashes. */
    Map<String, List<AuthorizationRule>> over(String path) {
        Map<String, List<AuthorizationRule>> rules = new LinkedHashMap<>();
        for (int end = Math.min(path.length(), LONGEST_NAME); end > 0; end--) {
            if (end == path.length() || path.charAt(end) == '/') {
                String name = path.substring(0, end);
                rules.put(name, of(name));
            }
        }
        return rules;
    }

    Map<String, List<AuthorizationRule>> byEntity() {
        Map<String, List<AuthorizationRule>> all = new HashMap<>();
        admin.listQueues()
                .forEach(queue -> all.put(queue.name(), queue.options().authorizationRules()));
        admin.listTopics()
                .forEach(topic -> all.put(topic.name(), topic.options().authorizationRules()));
        return all;
    }

    private List<AuthorizationRule> of(String name) {
        try {
            if (admin.queueExists(name)) {
                return admin.getQueue(name).options().authorizationRules();
            }
            return admin.topicExists(name) ? admin.getTopic(name).options().authorizationRules() : List.of();
        } catch (MessagingEntityNotFoundException | IllegalArgumentException noSuchEntity) {
            return List.of();
        }
    }
}
