package io.pocketbus.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.NumberDeserializers;
import com.fasterxml.jackson.databind.deser.std.PrimitiveArrayDeserializers;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.util.List;

/**
 * Has each numeric field read through {@link ExactNumbers}. Wrapping the body's parser alone is not enough: Jackson
 * replays from a buffer of its own what precedes a type id, and the fields of an unwrapped object.
 */
final class ExactNumberFields extends SimpleModule {
    private static final long serialVersionUID = 1L;

    ExactNumberFields() {
        for (Class<?> number : List.of(byte.class, short.class, int.class, long.class, float.class, double.class)) {
            Class<?> boxed = ClassUtil.wrapperType(number);
            guard(number, NumberDeserializers.find(number, number.getName()));
            guard(boxed, NumberDeserializers.find(boxed, boxed.getName()));
            guard(number.arrayType(), PrimitiveArrayDeserializers.forType(number));
        }
    }

    @SuppressWarnings("unchecked") // The type's own deserializer still makes the value.
    private void guard(Class<?> type, JsonDeserializer<?> original) {
        addDeserializer((Class<Object>) type, new Exact(original));
    }

    private static final class Exact extends DelegatingDeserializer {
        private static final long serialVersionUID = 1L;

        Exact(JsonDeserializer<?> original) {
            super(original);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> original) {
            return new Exact(original);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return super.deserialize(exact(parser), context);
        }

        @Override
        public Object deserializeWithType(JsonParser parser, DeserializationContext context, TypeDeserializer types)
                throws IOException {
            return super.deserializeWithType(exact(parser), context, types);
        }

        private static JsonParser exact(JsonParser parser) {
            return parser instanceof ExactNumbers ? parser : new ExactNumbers(parser);
        }
    }
}
