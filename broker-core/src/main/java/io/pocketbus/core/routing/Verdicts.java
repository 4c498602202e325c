package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.inspect.Verdict;
import io.pocketbus.core.rules.RuleTrial;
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
        RuleTrial trial = RuleTrial.of(
                rule.compiled(),
                publication,
                (name, present, value) -> readings.add(new Verdict.Reading(name, present, value)));
        Verdict.Outcome outcome = trial.matched() ? Verdict.Outcome.MATCH : Verdict.Outcome.NO_MATCH;
        return new Verdict(
                rule.properties(),
                trial.failure() == null ? outcome : Verdict.Outcome.FAILED,
                trial.failure(),
                readings);
    }

    Publication publication() {
        return publication;
    }
}
