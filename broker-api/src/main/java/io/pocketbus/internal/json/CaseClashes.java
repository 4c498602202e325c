package io.pocketbus.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps names case-sensitive in a type whose own fields differ only in case, where one would be read into the other. */
final class CaseClashes extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonFormat.@Nullable Value findFormat(Annotated annotated) {
        JsonFormat.Value format = super.findFormat(annotated);
        if (annotated instanceof AnnotatedClass type && hasClash(type)) {
            return (format == null ? JsonFormat.Value.empty() : format)
                    .withoutFeature(JsonFormat.Feature.ACCEPT_CASE_INSENSITIVE_PROPERTIES);
        }
        return format;
    }

    private static boolean hasClash(AnnotatedClass type) {
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (AnnotatedField field : type.fields()) {
            JsonProperty renamed = field.getAnnotation(JsonProperty.class);
            String name = renamed == null || renamed.value().isEmpty() ? field.getName() : renamed.value();
            if (!name.equals(spellings.computeIfAbsent(name, first -> first))) {
                return true;
            }
        }
        return false;
    }
}
