package io.pocketbus.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EntitySettingTest {
    @ParameterizedTest
    @EnumSource
    void theTableListsExactlyTheSettingsThatTheOptionsHave(EntityKind kind) {
        Stream<String> getters = Stream.of(kind.builder().build().getClass().getMethods())
                .filter(method ->
                        method.getDeclaringClass() != Object.class && !Modifier.isStatic(method.getModifiers()))
                .map(Method::getName)
                .filter(name ->
                        !List.of("equals", "hashCode", "toString", "toBuilder").contains(name));

        assertThat(getters)
                .containsExactlyInAnyOrderElementsOf(
                        kind.settings().stream().map(EntitySetting::name).toList());
    }

    @Test
    void aValueIsSetAndReadAsText() {
        QueueOptions.Builder builder = QueueOptions.builder();

        EntitySetting.AUTO_DELETE_ON_IDLE.setText(builder, "PT49H");
        EntitySetting.STATUS.setText(builder, "senddisabled");

        assertThat(EntitySetting.AUTO_DELETE_ON_IDLE.textIn(builder.build())).isEqualTo("P2DT1H");
        assertThat(EntitySetting.STATUS.textIn(builder.build())).isEqualTo("SendDisabled");
        assertThat(EntitySetting.FORWARD_TO.textIn(builder.build())).isNull();
    }

    @Test
    void aSettingOfAnotherKindIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EntitySetting.REQUIRES_SESSION.set(TopicOptions.builder(), true))
                .withMessage("A topic has no requiresSession.");
    }
}
