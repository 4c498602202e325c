package io.pocketbus.amqp.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusAuthenticationException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessPolicyTest {
    private static final Instant LATER = Instant.parse("2200-01-01T00:00:00Z");

    private final AccessPolicy policy = AccessPolicy.requiring("root", "secret");

    @Test
    void anOpenPolicyGrantsEverythingToAnyone() {
        assertThat(AccessPolicy.open().verify("").covers("orders")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "sb://host, orders, true",
        "sb://host:5672/, orders, true",
        "amqp://host/Orders, orders, true",
        "host/orders, orders/$DeadLetterQueue, true",
        "sb://host/orders/$management, orders, true",
        "https://host/eu%2Forders?api-version=2021-05, eu/orders, true",
        "sb://host/events, events/Subscriptions/audit, true",
        "sb://host/orders, orders2, false",
        "sb://host/orders, '', false",
        "sb://host/orders/$deadletterqueue, orders, false",
        "sb://host/events/subscriptions/audit, events, false"
    })
    void aTokenCoversItsPathAndWhatIsBelowIt(String resource, String path, boolean covered) {
        Grant grant = policy.verify(Tokens.sign(resource, "root", "secret", LATER));

        assertThat(grant.covers(path)).isEqualTo(covered);
        assertThat(grant.expiresAt()).isEqualTo(LATER);
    }

    @Test
    void aTokenOfAnotherKeyOrKeyNameIsRefused() {
        assertRefused(Tokens.sign("sb://host/", "root", "guess", LATER), "InvalidSignature");
        assertRefused(Tokens.sign("sb://host/", "other", "secret", LATER), "InvalidSignature");
    }

    @Test
    void aTokenCannotBeWidenedOrProlonged() {
        String token = Tokens.sign("sb://host/orders", "root", "secret", LATER);

        assertRefused(token.replace("orders", ""), "InvalidSignature");
        assertRefused(token.replace("&se=", "&se=1"), "InvalidSignature");
        assertThat(policy.verify(token + "&sr=sb%3A%2F%2Fhost").covers("payments"))
                .isFalse();
    }

    @Test
    void anExpiredTokenIsRefused() {
        assertRefused(Tokens.sign("sb://host/", "root", "secret", Instant.now().minusSeconds(1)), "ExpiredToken");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Bearer abc",
                "SharedAccessSignature sr=a&se=1&skn=root",
                "SharedAccessSignature sr=%&sig=AA&se=1&skn=root",
                "SharedAccessSignature sr=a&sig=AA&se=soon&skn=root"
            })
    void aMalformedTokenIsRefused(String token) {
        assertRefused(token, "MalformedToken");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a;b", "a b", "a\nb"})
    void aKeyMustFitInAConnectionString(String key) {
        assertThatIllegalArgumentException().isThrownBy(() -> AccessPolicy.requiring("root", key));
    }

    private void assertRefused(String token, String reason) {
        assertThatThrownBy(() -> policy.verify(token))
                .isInstanceOf(ServiceBusAuthenticationException.class)
                .hasMessageStartingWith(reason);
    }
}
