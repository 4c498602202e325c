package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.core.rules.sql.Names;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something on a message that a correlation filter can name (COR-1). */
sealed interface Field {
    /** The name that the builders of messages and filters use. */
    String label();

    @Nullable
    Object read(ServiceBusMessage message);

    /** One of the fields that every message has. */
    record Standard(CorrelationField field) implements Field {
        static final List<Standard> ALL =
                Stream.of(CorrelationField.values()).map(Standard::new).toList();

        @Override
        public String label() {
            return field.label();
        }

        @Override
        public @Nullable String read(ServiceBusMessage message) {
            return field.valueIn(message);
        }
    }

    /** An application property. Two are equal if their names differ only in case (COR-2). */
    final class Property implements Field {
        private final String name;
        private final String folded;

        Property(String name) {
            this.name = name;
            this.folded = Names.fold(name);
        }

        @Override
        public String label() {
            return "property " + name;
        }

        @Override
        public @Nullable Object read(ServiceBusMessage message) {
            return message.applicationProperties().get(name);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Property that && folded.equals(that.folded);
        }

        @Override
        public int hashCode() {
            return folded.hashCode();
        }
    }
}
