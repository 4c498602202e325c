package io.pocketbus.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.type.ArrayType;
import java.io.IOException;

/**
 * Has each numeric field read through {@link ExactNumbers}. Wrapping the body's parser alone is not enough: Jackson
 * replays from a buffer of its own what precedes a type id, and the fields of an unwrapped object.
 */
final class ExactNumberFields extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription description, JsonDeserializer<?> original) {
        Class<?> type = description.getBeanClass();
        return type.isPrimitive() || Number.class.isAssignableFrom(type) ? new Exact(original) : original;
    }

    @Override
    public JsonDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config, ArrayType type, BeanDescription description, JsonDeserializer<?> original) {
        return type.getContentType().isPrimitive() ? new Exact(original) : original;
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
