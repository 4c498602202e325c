package io.pocketbus.azure.admin;

import com.azure.core.http.rest.Response;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.NamespaceProperties;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.spi.Administration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Manages a remote namespace's entities. */
public final class AzureAdministration implements Administration {
    private static final boolean CREATE = false;
    private static final boolean UPDATE = true;

    private final ServiceBusAdministrationClient sdk;

    /** Takes a builder that knows the namespace and the credential. */
    public AzureAdministration(ServiceBusAdministrationClientBuilder builder) {
        sdk = builder.addPolicy(new AtomPolicy()).buildClient();
    }

    @Override
    public QueueProperties createQueue(String name, QueueOptions options) {
        return putQueue(CREATE, name, options);
    }

    @Override
    public QueueProperties getQueue(String name) {
        return call(xml -> IncomingProperties.queue(
                sdk.getQueueWithResponse(name, xml.expecting("Queue", name)).getValue(), xml));
    }

    @Override
    public QueueRuntimeProperties getQueueRuntimeProperties(String name) {
        return call(xml ->
                IncomingProperties.runtime(sdk.getQueueRuntimePropertiesWithResponse(name, xml.expecting("Queue", name))
                        .getValue()));
    }

    @Override
    public QueueProperties updateQueue(String name, QueueOptions options) {
        return putQueue(UPDATE, name, options);
    }

    /** Looks first, as the same request would delete a topic of that name. */
    @Override
    public void deleteQueue(String name) {
        getQueue(name);
        call(xml -> sdk.deleteQueueWithResponse(name, null));
    }

    @Override
    public List<QueueProperties> listQueues() {
        return call(xml -> sorted(
                sdk.listQueues(xml.context()), queue -> IncomingProperties.queue(queue, xml), QueueProperties::name));
    }

    @Override
    public TopicProperties createTopic(String name, TopicOptions options) {
        return putTopic(CREATE, name, options);
    }

    @Override
    public TopicProperties getTopic(String name) {
        return call(xml -> IncomingProperties.topic(
                sdk.getTopicWithResponse(name, xml.expecting("Topic", name)).getValue(), xml));
    }

    @Override
    public TopicRuntimeProperties getTopicRuntimeProperties(String name) {
        return call(xml -> IncomingProperties.runtime(
                sdk.getTopicRuntimePropertiesWithResponse(name, xml.expecting("Topic", name))
                        .getValue(),
                xml));
    }

    @Override
    public TopicProperties updateTopic(String name, TopicOptions options) {
        return putTopic(UPDATE, name, options);
    }

    /** Looks first, as the same request would delete a queue of that name. */
    @Override
    public void deleteTopic(String name) {
        getTopic(name);
        call(xml -> sdk.deleteTopicWithResponse(name, null));
    }

    @Override
    public List<TopicProperties> listTopics() {
        return call(xml -> sorted(
                sdk.listTopics(xml.context()), topic -> IncomingProperties.topic(topic, xml), TopicProperties::name));
    }

    @Override
    public SubscriptionProperties createSubscription(
            String topic,
            String name,
            SubscriptionOptions options,
            String ruleName,
            RuleFilter filter,
            @Nullable SqlRuleAction action) {
        return call(xml -> IncomingProperties.subscription(sdk.createSubscriptionWithResponse(
                        topic,
                        name,
                        ruleName,
                        OutgoingOptions.subscription(options, xml),
                        Rules.toSdk(filter, action, xml),
                        xml.context())
                .getValue()));
    }

    @Override
    public SubscriptionProperties getSubscription(String topic, String name) {
        return call(xml ->
                IncomingProperties.subscription(found(sdk.getSubscriptionWithResponse(topic, name, null), name)));
    }

    @Override
    public SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name) {
        return call(xml -> IncomingProperties.runtime(sdk.getSubscriptionRuntimeProperties(topic, name)));
    }

    @Override
    public SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options) {
        return call(
                UPDATE,
                xml -> IncomingProperties.subscription(sdk.createSubscriptionWithResponse(
                                topic, name, OutgoingOptions.subscription(options, xml), xml.context())
                        .getValue()));
    }

    @Override
    public void deleteSubscription(String topic, String name) {
        call(xml -> sdk.deleteSubscriptionWithResponse(topic, name, null));
    }

    @Override
    public List<SubscriptionProperties> listSubscriptions(String topic) {
        return call(xml ->
                sorted(sdk.listSubscriptions(topic), IncomingProperties::subscription, SubscriptionProperties::name));
    }

    @Override
    public RuleProperties createRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return putRule(CREATE, topic, subscription, name, filter, action);
    }

    @Override
    public RuleProperties getRule(String topic, String subscription, String name) {
        return call(xml ->
                Rules.fromSdk(found(sdk.getRuleWithResponse(topic, subscription, name, xml.context()), name), xml));
    }

    @Override
    public RuleProperties updateRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return putRule(UPDATE, topic, subscription, name, filter, action);
    }

    @Override
    public void deleteRule(String topic, String subscription, String name) {
        call(xml -> sdk.deleteRuleWithResponse(topic, subscription, name, null));
    }

    @Override
    public List<RuleProperties> listRules(String topic, String subscription) {
        return call(xml -> sorted(
                sdk.listRules(topic, subscription, xml.context()),
                rule -> Rules.fromSdk(rule, xml),
                RuleProperties::name));
    }

    @Override
    public NamespaceProperties getNamespaceProperties() {
        return call(xml -> IncomingProperties.namespace(sdk.getNamespaceProperties()));
    }

    private QueueProperties putQueue(boolean update, String name, QueueOptions options) {
        return call(
                update,
                xml -> IncomingProperties.queue(
                        sdk.createQueueWithResponse(name, OutgoingOptions.queue(options, xml), xml.context())
                                .getValue(),
                        xml));
    }

    private TopicProperties putTopic(boolean update, String name, TopicOptions options) {
        return call(
                update,
                xml -> IncomingProperties.topic(
                        sdk.createTopicWithResponse(name, OutgoingOptions.topic(options, xml), xml.context())
                                .getValue(),
                        xml));
    }

    private RuleProperties putRule(
            boolean update,
            String topic,
            String subscription,
            String name,
            RuleFilter filter,
            @Nullable SqlRuleAction action) {
        return call(
                update,
                xml -> Rules.fromSdk(
                        sdk.createRuleWithResponse(
                                        topic, subscription, name, Rules.toSdk(filter, action, xml), xml.context())
                                .getValue(),
                        xml));
    }

    private static <T> T call(Function<AtomExchange, T> operation) {
        return call(CREATE, operation);
    }

    private static <T> T call(boolean update, Function<AtomExchange, T> operation) {
        try {
            return operation.apply(new AtomExchange(update));
        } catch (RuntimeException failure) {
            throw Failures.translate(failure);
        }
    }

    /** The service may answer for an absent entity with an empty list, which the SDK gives as null. */
    private static <T> T found(Response<T> response, String name) {
        T value = response.getValue();
        if (value == null) {
            throw new MessagingEntityNotFoundException("'" + name + "' does not exist. Check the name, or create it.");
        }
        return value;
    }

    /** Reads every page. */
    private static <S, T> List<T> sorted(Iterable<S> pages, Function<S, T> translation, Function<T, String> name) {
        List<T> all = new ArrayList<>();
        pages.forEach(item -> all.add(translation.apply(item)));
        all.sort(Comparator.comparing(name, String.CASE_INSENSITIVE_ORDER));
        return List.copyOf(all);
    }
}
