package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;

/** The properties of a message that has reached a topic's rules. */
class RuleSource implements PropertySource {
    private final RuleInput input;

    RuleSource(RuleInput input) {
        this.input = input;
    }

    final RuleInput input() {
        return input;
    }

    @Override
    public ServiceBusMessage message() {
        return input.message();
    }

    @Override
    public Object systemProperty(SystemProperty property) {
        return Values.of(property.read(input));
    }
}
