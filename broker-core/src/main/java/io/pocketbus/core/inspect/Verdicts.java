package io.pocketbus.core.inspect;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.routing.Publication;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.Copy;
import io.pocketbus.core.rules.RuleIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What rules make of a message that no topic is routing just now. */
final class Verdicts {
    private final Topic topic;
    private final Publication publication;

    /** Stamps the message as the topic does when it takes it in at that time. */
    Verdicts(Topic topic, ServiceBusMessage message, long sequenceNumber, long at) {
        this.topic = topic;
        Duration ceiling = topic.options().defaultMessageTimeToLive();
        publication = Publication.stamped(
                message, sequenceNumber, topic.context().clock().timeline(), at, ceiling);
    }

    Map<String, List<Verdict>> bySubscription() {
        Map<String, List<Verdict>> all = new LinkedHashMap<>();
        topic.subscriptions().forEach(each -> all.put(each.path(), of(each)));
        return all;
    }

    List<Verdict> of(Subscription subscription) {
        return subscription.rules().stream().map(this::of).toList();
    }

    Verdict of(Rule rule) {
        List<Verdict.Reading> readings = new ArrayList<>();
        CompiledRule compiled = rule.compiled();
        compiled.reportReadings(
                publication, (name, present, value) -> readings.add(new Verdict.Reading(name, present, value)));
        Copy<?> copy = RuleIndex.copyBy(compiled, publication);
        if (copy == null) {
            return new Verdict(rule.properties(), Verdict.Outcome.NO_MATCH, null, readings);
        }
        Verdict.Outcome outcome = copy.failed() ? Verdict.Outcome.FAILED : Verdict.Outcome.MATCH;
        return new Verdict(rule.properties(), outcome, copy.failureDescription(), readings);
    }

    Publication publication() {
        return publication;
    }
}
