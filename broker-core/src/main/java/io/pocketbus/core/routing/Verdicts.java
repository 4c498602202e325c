package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.inspect.Verdict;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.Copy;
import io.pocketbus.core.rules.RuleIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** What rules make of a message that no topic is routing just now. */
public final class Verdicts {
    private final Publication publication;

    /** Stamps the message as the topic does when it takes it in at that time. */
    public Verdicts(Topic topic, ServiceBusMessage message, long sequenceNumber, long at) {
        Duration ceiling = topic.options().defaultMessageTimeToLive();
        Duration timeToLive =
                Collections.min(List.of(ceiling, Objects.requireNonNullElse(message.timeToLive(), ceiling)));
        publication =
                new Publication(message, sequenceNumber, topic.context().clock().timeline(), at, timeToLive, null);
    }

    public List<Verdict> of(Subscription subscription) {
        return subscription.rules().stream().map(this::of).toList();
    }

    public Verdict of(Rule rule) {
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
