package io.pocketbus.spring;

import io.pocketbus.core.Dialect;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.setup.Annotations;
import io.pocketbus.test.setup.Blueprint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestContextAnnotationUtils.AnnotationDescriptor;

/** Reads a test class's annotations into the description of its context's namespace. */
final class NamespaceCustomizerFactory implements ContextCustomizerFactory {
    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        Deque<AutoConfigurePocketbus> farthestFirst = annotationsOf(testClass);
        if (farthestFirst.isEmpty()) {
            return null;
        }
        if (TestContextAnnotationUtils.hasAnnotation(testClass, PocketbusTest.class)) {
            throw new IllegalArgumentException(testClass.getName() + " has both @AutoConfigurePocketbus and"
                    + " @PocketbusTest, which would make two namespaces. Remove @PocketbusTest.");
        }
        Blueprint blueprint = new Blueprint();
        blueprint.dialect = Dialect.OBSERVED;
        farthestFirst.forEach(annotation -> Annotations.apply(asPocketbusTest(annotation), blueprint));
        Annotations.read(testClass, blueprint);
        return new NamespaceCustomizer(
                blueprint, farthestFirst.stream().anyMatch(annotation -> annotation.tier().length > 0));
    }

    private static Deque<AutoConfigurePocketbus> annotationsOf(Class<?> testClass) {
        Deque<AutoConfigurePocketbus> found = new ArrayDeque<>();
        AnnotationDescriptor<AutoConfigurePocketbus> descriptor =
                TestContextAnnotationUtils.findAnnotationDescriptor(testClass, AutoConfigurePocketbus.class);
        for (; descriptor != null; descriptor = descriptor.next()) {
            found.addFirst(descriptor.getAnnotation());
        }
        return found;
    }

    /** Each attribute has the name and meaning that it has there. */
    private static PocketbusTest asPocketbusTest(AutoConfigurePocketbus annotation) {
        return MergedAnnotation.of(PocketbusTest.class, AnnotationUtils.getAnnotationAttributes(annotation))
                .synthesize();
    }
}
