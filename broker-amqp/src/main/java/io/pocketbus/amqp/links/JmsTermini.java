package io.pocketbus.amqp.links;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.Fields;
import io.pocketbus.core.jms.ConsumerRequest;
import io.pocketbus.core.jms.JmsDestination;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.jspecify.annotations.Nullable;

/** Reads what a JMS client means by its links' names, sources and targets. */
final class JmsTermini {
    private static final Symbol SELECTOR = Symbol.valueOf("jms-selector");
    private static final Symbol NO_LOCAL = Symbol.valueOf("no-local");
    private static final Symbol COPY = Symbol.valueOf("copy");
    private static final Symbol MOVE = Symbol.valueOf("move");

    private JmsTermini() {}

    static JmsDestination destination(@Nullable Target target, Address address) {
        return new JmsDestination(address.entity(), target != null && isTopic(target.getCapabilities()));
    }

    static boolean isTopic(Symbol @Nullable [] capabilities) {
        return has(capabilities, "topic") || has(capabilities, "temporary-topic");
    }

    static boolean has(Symbol @Nullable [] capabilities, String capability) {
        return capabilities != null && Arrays.asList(capabilities).contains(Symbol.valueOf(capability));
    }

    /** Qpid adds {@code |} and a suffix to a subscription's name, to keep its links' names apart. */
    static String subscriptionName(String linkName) {
        int bar = linkName.indexOf('|');
        return bar < 0 ? linkName : linkName.substring(0, bar);
    }

    /** A durable subscriber asks for copies too. On a queue that means browsing, though it looks like receive-and-delete. */
    static ConsumerRequest request(String linkName, Source source, Address address, ServiceBusReceiveMode mode) {
        Map<Symbol, Object> filters = filtersOf(source);
        Symbol distribution = Objects.requireNonNullElse(source.getDistributionMode(), MOVE);
        Object selector = filters.remove(SELECTOR);
        boolean noLocal = filters.remove(NO_LOCAL) != null;
        if (!filters.isEmpty() || !(distribution.equals(MOVE) || distribution.equals(COPY))) {
            throw Failure.notImplemented("A JMS consumer can have the filters jms-selector and no-local, and the"
                    + " distribution mode move or copy. This one also asks for "
                    + (filters.isEmpty() ? distribution : filters.keySet()) + ".");
        }
        Symbol[] capabilities = source.getCapabilities();
        boolean topic = isTopic(capabilities);
        boolean durable = source.getDurable() != TerminusDurability.NONE;
        boolean shared = has(capabilities, "shared");
        String text = Fields.text(
                "A selector", selector instanceof DescribedType described ? described.getDescribed() : selector);
        return new ConsumerRequest(
                new JmsDestination(address.entity(), topic),
                mode,
                !topic && distribution.equals(COPY),
                text == null ? "" : text.strip(),
                noLocal,
                topic && (durable || shared)
                        ? new ConsumerRequest.Subscription(
                                subscriptionName(linkName), durable, shared, has(capabilities, "global"))
                        : null);
    }

    /** Returns the source to answer with. It leaves out {@code no-local}, which is not applied. */
    static Source inForce(Source asked) {
        Map<Symbol, Object> filters = filtersOf(asked);
        filters.remove(NO_LOCAL);
        return asked.copy().setFilter(filters.isEmpty() ? null : filters);
    }

    private static Map<Symbol, Object> filtersOf(Source source) {
        return new HashMap<>(Objects.requireNonNullElse(source.getFilter(), Map.of()));
    }
}
