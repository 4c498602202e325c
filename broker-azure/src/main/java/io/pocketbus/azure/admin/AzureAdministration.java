package io.pocketbus.azure.admin;

import static java.util.Objects.requireNonNullElse;

import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import com.azure.messaging.servicebus.administration.models.AccessRights;
import com.azure.messaging.servicebus.administration.models.CreateQueueOptions;
import com.azure.messaging.servicebus.administration.models.CreateRuleOptions;
import com.azure.messaging.servicebus.administration.models.CreateSubscriptionOptions;
import com.azure.messaging.servicebus.administration.models.CreateTopicOptions;
import com.azure.messaging.servicebus.administration.models.SharedAccessAuthorizationRule;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.NamespaceProperties;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.atom.XmlElement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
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
        return Answers.queue(entry(name, xml -> sdk.getQueueWithResponse(name, xml.expecting(EntityKind.QUEUE, name))));
    }

    @Override
    public QueueRuntimeProperties getQueueRuntimeProperties(String name) {
        return call(xml -> RuntimeProperties.of(
                sdk.getQueueRuntimePropertiesWithResponse(name, xml.expecting(EntityKind.QUEUE, name))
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
        return list(xml -> sdk.listQueues(xml.context()), Answers::queue, QueueProperties::name);
    }

    @Override
    public TopicProperties createTopic(String name, TopicOptions options) {
        return putTopic(CREATE, name, options);
    }

    @Override
    public TopicProperties getTopic(String name) {
        return Answers.topic(entry(name, xml -> sdk.getTopicWithResponse(name, xml.expecting(EntityKind.TOPIC, name))));
    }

    @Override
    public TopicRuntimeProperties getTopicRuntimeProperties(String name) {
        return call(xml -> RuntimeProperties.of(
                sdk.getTopicRuntimePropertiesWithResponse(
                                name, xml.withFilterCounts().expecting(EntityKind.TOPIC, name))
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
        return list(xml -> sdk.listTopics(xml.context()), Answers::topic, TopicProperties::name);
    }

    @Override
    public SubscriptionProperties createSubscription(
            String topic,
            String name,
            SubscriptionOptions options,
            String ruleName,
            RuleFilter filter,
            @Nullable SqlRuleAction action) {
        return Answers.subscription(
                topic,
                entry(
                        name,
                        xml -> sdk.createSubscriptionWithResponse(
                                topic, name, forwards(options), xml.sending(options, ruleName, filter, action))));
    }

    @Override
    public SubscriptionProperties getSubscription(String topic, String name) {
        return Answers.subscription(
                topic, entry(name, xml -> sdk.getSubscriptionWithResponse(topic, name, xml.context())));
    }

    @Override
    public SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name) {
        return call(xml -> RuntimeProperties.of(sdk.getSubscriptionRuntimeProperties(topic, name)));
    }

    @Override
    public SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options) {
        return Answers.subscription(
                topic,
                entry(
                        name,
                        xml -> sdk.createSubscriptionWithResponse(
                                topic,
                                name,
                                forwards(options),
                                xml.asUpdate(UPDATE).sending(options))));
    }

    @Override
    public void deleteSubscription(String topic, String name) {
        call(xml -> sdk.deleteSubscriptionWithResponse(topic, name, null));
    }

    @Override
    public List<SubscriptionProperties> listSubscriptions(String topic) {
        return list(
                xml -> sdk.listSubscriptions(topic, xml.context()),
                entry -> Answers.subscription(topic, entry),
                SubscriptionProperties::name);
    }

    @Override
    public RuleProperties createRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return putRule(CREATE, topic, subscription, name, filter, action);
    }

    @Override
    public RuleProperties getRule(String topic, String subscription, String name) {
        return Answers.rule(entry(name, xml -> sdk.getRuleWithResponse(topic, subscription, name, xml.context())));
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
        return list(xml -> sdk.listRules(topic, subscription, xml.context()), Answers::rule, RuleProperties::name);
    }

    @Override
    public NamespaceProperties getNamespaceProperties() {
        return call(xml -> RuntimeProperties.namespace(sdk.getNamespaceProperties()));
    }

    private QueueProperties putQueue(boolean update, String name, QueueOptions options) {
        CreateQueueOptions forwards = new CreateQueueOptions()
                .setForwardTo(options.forwardTo())
                .setForwardDeadLetteredMessagesTo(options.forwardDeadLetteredMessagesTo());
        return Answers.queue(entry(
                name,
                xml -> sdk.createQueueWithResponse(
                        name, forwards, xml.asUpdate(update).sending(withKeys(options)))));
    }

    private TopicProperties putTopic(boolean update, String name, TopicOptions options) {
        return Answers.topic(entry(
                name,
                xml -> sdk.createTopicWithResponse(
                        name, new CreateTopicOptions(), xml.asUpdate(update).sending(withKeys(options)))));
    }

    private RuleProperties putRule(
            boolean update,
            String topic,
            String subscription,
            String name,
            RuleFilter filter,
            @Nullable SqlRuleAction action) {
        return Answers.rule(entry(
                name,
                xml -> sdk.createRuleWithResponse(
                        topic,
                        subscription,
                        name,
                        new CreateRuleOptions(),
                        xml.asUpdate(update).sending(name, filter, action))));
    }

    /** The SDK is told the destinations, since it must sign for each. The exchange writes the description itself. */
    private static CreateSubscriptionOptions forwards(SubscriptionOptions options) {
        return new CreateSubscriptionOptions()
                .setForwardTo(options.forwardTo())
                .setForwardDeadLetteredMessagesTo(options.forwardDeadLetteredMessagesTo());
    }

    /** Azure needs both keys of an authorization rule, so the SDK makes up those that are left out. */
    private static EntityOptions withKeys(SendableOptions options) {
        List<AuthorizationRule> rules = new ArrayList<>();
        for (AuthorizationRule rule : options.authorizationRules()) {
            var made = new SharedAccessAuthorizationRule(rule.keyName(), List.of(AccessRights.SEND));
            rules.add(new AuthorizationRule(
                    rule.keyName(),
                    requireNonNullElse(rule.primaryKey(), made.getPrimaryKey()),
                    requireNonNullElse(rule.secondaryKey(), made.getSecondaryKey()),
                    rule.rights()));
        }
        EntityOptions.Builder<?> builder = options.toBuilder();
        EntitySetting.AUTHORIZATION_RULES.set(builder, rules);
        return builder.build();
    }

    private static <T> T call(Function<AtomExchange, T> operation) {
        try {
            return operation.apply(new AtomExchange());
        } catch (RuntimeException failure) {
            throw Failures.translate(failure);
        }
    }

    private static XmlElement entry(String name, Consumer<AtomExchange> request) {
        return call(xml -> {
            request.accept(xml);
            return xml.entry(name);
        });
    }

    private static <T> List<T> list(
            Function<AtomExchange, Iterable<?>> request, Function<XmlElement, T> reader, Function<T, String> name) {
        return call(xml -> {
            // Going through the SDK's list makes it fetch every page.
            request.apply(xml).forEach(item -> {});
            return xml.entries().stream()
                    .map(reader)
                    .sorted(Comparator.comparing(name, String.CASE_INSENSITIVE_ORDER))
                    .toList();
        });
    }
}
